prelude: |
  cmake_minimum_required(VERSION 3.12)
  project(demo CXX CUDA)
cases:
  the language:
    cmake: |
      cmake_minimum_required(VERSION 3.5)
      project(demo CXX CUDA) #~ warning: the CUDA language needs CMake 3.8
      add_executable(app main.cu)
  only the newest feature is named:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      set(CMAKE_CUDA_ARCHITECTURES 75) #~ warning: needs CMake 3.18, but the project accepts 3.12
      add_executable(app main.cu)
  a keyword, through a function and a variable:
    cmake: |
      set(gpus all-major) #~ warning: `all-major` needs CMake 3.23
      function(build_for target)
        set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES ${gpus})
      endfunction()
      add_executable(app main.cu)
      build_for(app)
  a generator expression:
    cmake: |
      add_executable(app main.cu)
      target_compile_options(app PRIVATE $<$<CUDA_COMPILER_ID:NVIDIA>:-lineinfo>) #~ warning: needs CMake 3.15
  a compile feature:
    cmake: |
      add_executable(app main.cu)
      target_compile_features(app PRIVATE cuda_std_14) #~ warning: `cuda_std_14` needs CMake 3.17
  exclusive branches:
    cmake: |
      if(CMAKE_VERSION VERSION_LESS 3.18)
        string(APPEND CMAKE_CUDA_FLAGS " -arch=sm_75")
      else()
        set(CMAKE_CUDA_ARCHITECTURES 75)
      endif()
      add_executable(app main.cu)
  a test for a version that is still too old:
    cmake: |
      if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.18)
        set(CMAKE_CUDA_ARCHITECTURES native) #~ warning: `native` needs CMake 3.24
      endif()
      add_executable(app main.cu)
  a higher minimum where CUDA is used:
    cmake: |
      add_subdirectory(gpu)
    files:
      gpu/CMakeLists.txt: |
        cmake_minimum_required(VERSION 3.18)
        set(CMAKE_CUDA_ARCHITECTURES 75)
        add_executable(app main.cu)
  a version test that guards something else:
    cmake: |
      if(CMAKE_VERSION VERSION_LESS 3.25)
        set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      endif()
      set(CMAKE_CUDA_ARCHITECTURES 75) #~ warning: needs CMake 3.18
      add_executable(app main.cu)
