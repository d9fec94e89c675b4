prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX)
files:
  kernels.cu: |
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); }
  main.cpp: |
    void run();
    int main() { run(); }
cases:
  the only source:
    cmake: |
      add_executable(app main.cu) #~ error: `main.cu` is not compiled
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX CUDA)
      add_executable(app main.cu)
    build: fails
  a function that the program calls, through a function and a variable:
    cmake: |
      function(add_program name)
        add_executable(${name} ${sources}) #~ error
      endfunction()
      set(CMAKE_CUDA_ARCHITECTURES 80)
      set(sources main.cpp kernels.cu)
      add_program(app)
    fixed-unsafely: |
      function(add_program name)
        add_executable(${name} ${sources})
      endfunction()
      set(CMAKE_CUDA_ARCHITECTURES 80)
      set(sources main.cpp kernels.cu)
      enable_language(CUDA)
      add_program(app)
    build: fails
  behind an option:
    cmake: |
      option(USE_GPU "" OFF)
      if(USE_GPU)
        add_library(kernels kernels.cu) #~ warning: when `USE_GPU` is on
      endif()
    fixed-unsafely: |
      option(USE_GPU "" OFF)
      if(USE_GPU)
        enable_language(CUDA)
        add_library(kernels kernels.cu)
      endif()
  nothing uses it:
    cmake: |
      add_executable(app main.c.cpp kernels.cu) #~ note
    files:
      main.c.cpp: |
        int main() {}
    build: works
  beside FindCUDA:
    cmake: |
      find_package(CUDA REQUIRED)
      add_executable(app main.cpp kernels.cu) #~ error
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX CUDA)
      find_package(CUDA REQUIRED)
      add_executable(app main.cpp kernels.cu)
    build: fails
  FindCUDA compiles it:
    cmake: |
      find_package(CUDA REQUIRED)
      cuda_compile(objects kernels.cu)
      add_executable(app main.cpp kernels.cu ${objects})
      target_link_libraries(app ${CUDA_LIBRARIES})
    build: works
  enabled later, in a macro:
    cmake: |
      macro(use_cuda)
        enable_language(CUDA)
      endmacro()
      add_executable(app main.cpp kernels.cu)
      use_cuda()
      set_target_properties(app PROPERTIES CUDA_ARCHITECTURES 80)
    build: works
  it has another language:
    cmake: |
      set_source_files_properties(kernels.cu PROPERTIES LANGUAGE CXX)
      add_executable(app main.cpp kernels.cu)
  a package may enable the language:
    cmake: |
      find_package(Torch REQUIRED)
      add_executable(app main.cpp kernels.cu)
  exclusive branches:
    cmake: |
      set(sources main.cpp)
      if(USE_GPU)
        enable_language(CUDA)
        list(APPEND sources kernels.cu)
      else()
        list(APPEND sources fallback.cpp)
      endif()
      add_executable(app ${sources})
