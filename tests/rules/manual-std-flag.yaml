prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  beside another standard:
    cmake: |
      set(CMAKE_CUDA_STANDARD 17)
      string(APPEND CMAKE_CUDA_FLAGS " -std=c++14") #~ warning: conflicts
      add_executable(app main.cu)
    fixed: |
      set(CMAKE_CUDA_STANDARD 17)
      add_executable(app main.cu)
  on its own:
    cmake: |
      cmake_minimum_required(VERSION 3.22)
      project(demo CXX CUDA)
      string(APPEND CMAKE_CUDA_FLAGS " -std=c++14") #~ note
      add_executable(app main.cu)
    fixed: |
      cmake_minimum_required(VERSION 3.22)
      project(demo CXX CUDA)
      set(CMAKE_CUDA_STANDARD 14)
      add_executable(app main.cu)
  through a function and a variable:
    cmake: |
      set(standard -std=c++17) #~ note
      function(tune name)
        target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${standard}>)
      endfunction()
      add_executable(app main.cu)
      tune(app)
  for C++ alone, or in another branch:
    cmake: |
      if(WIN32)
        string(APPEND CMAKE_CUDA_FLAGS " -std=c++14")
      else()
        add_executable(app main.cu)
        target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-std=c++14>)
      endif()
  beside a standard that CMake may leave to nvcc:
    cmake: |
      cmake_minimum_required(VERSION 3.22)
      project(demo CXX CUDA)
      set(CMAKE_CUDA_STANDARD 17)
      string(APPEND CMAKE_CUDA_FLAGS " -std=c++14") #~ warning: conflicts
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.22)
      project(demo CXX CUDA)
      set(CMAKE_CUDA_STANDARD 17)
      add_executable(app main.cu)
  set for the caller of a function, which a setting beside it would not reach:
    cmake: |
      function(choose_flags)
        set(CMAKE_CUDA_FLAGS -std=c++14 PARENT_SCOPE) #~ note
      endfunction()
      choose_flags()
      add_executable(app main.cu)
  replaced in a subdirectory, which a setting would reach:
    cmake: |
      set(CMAKE_CUDA_FLAGS -std=c++14) #~ note
      add_executable(app main.cu)
      add_subdirectory(tool)
    files:
      tool/CMakeLists.txt: |
        set(CMAKE_CUDA_FLAGS -lineinfo)
        add_executable(tool main.cu)
