prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
files:
  caller.cu: |
    __device__ int doubled(int x);
    __global__ void twice(int* x) { *x = doubled(*x); }
    int main() { twice<<<1, 1>>>(nullptr); }
  doubled.cu: |
    __device__ int doubled(int x) { return 2 * x; }
  kernels.cu: |
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); }
  main.cpp: |
    void run();
    int main() { run(); }
cases:
  among a target's options:
    cmake: |
      add_executable(app caller.cu doubled.cu)
      target_compile_options(app PRIVATE -lineinfo -rdc=true) #~ error: `app` has none
    fixed: |
      add_executable(app caller.cu doubled.cu)
      target_compile_options(app PRIVATE -lineinfo)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: fails
  in the language's flags:
    cmake: |
      set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} -O2 --relocatable-device-code true") #~ error
      add_executable(app caller.cu doubled.cu)
    fixed: |
      set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} -O2")
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_executable(app caller.cu doubled.cu)
    build: fails
  in the language's flags, after the target:
    cmake: |
      add_executable(app caller.cu doubled.cu)
      string(APPEND CMAKE_CUDA_FLAGS " -dc") #~ error
    fixed: |
      add_executable(app caller.cu doubled.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: fails
  through a function and a variable:
    cmake: |
      set(device_flags -rdc=true) #~ error
      function(add_kernels name)
        add_library(${name} STATIC ${ARGN})
        target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${device_flags}>)
      endfunction()
      add_kernels(kernels kernels.cu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
    fixed: |
      set(device_flags "")
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      function(add_kernels name)
        add_library(${name} STATIC ${ARGN})
        target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${device_flags}>)
      endfunction()
      add_kernels(kernels kernels.cu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
    build: fails
  behind an option:
    cmake: |
      option(USE_RDC "" OFF)
      if(USE_RDC)
        string(APPEND CMAKE_CUDA_FLAGS " -rdc=true") #~ warning: when `USE_RDC` is on
      endif()
      add_executable(app main.cu)
    fixed: |
      option(USE_RDC "" OFF)
      if(USE_RDC)
        set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      endif()
      add_executable(app main.cu)
  beside the property:
    cmake: |
      add_executable(app caller.cu doubled.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      target_compile_options(app PRIVATE -rdc=true) #~ warning: by hand
    fixed: |
      add_executable(app caller.cu doubled.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: works
  the program runs a device link:
    cmake: |
      add_library(maths STATIC doubled.cu)
      target_compile_options(maths PRIVATE -rdc=true) #~ warning
      add_executable(app caller.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      target_link_libraries(app PRIVATE maths)
    fixed: |
      add_library(maths STATIC doubled.cu)
      set_target_properties(maths PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      add_executable(app caller.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      target_link_libraries(app PRIVATE maths)
    build: works
  FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -O2 -rdc=true) #~ error
      cuda_add_executable(app caller.cu doubled.cu)
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -O2)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app caller.cu doubled.cu)
    build: fails
  FindCUDA's options:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app caller.cu doubled.cu OPTIONS -rdc=true) #~ error
      cuda_add_executable(other main.cu)
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app caller.cu doubled.cu)
      set(CUDA_SEPARABLE_COMPILATION OFF)
      cuda_add_executable(other main.cu)
    build: fails
  a device link of the project's own:
    cmake: |
      add_library(kernels STATIC kernels.cu)
      target_compile_options(kernels PRIVATE -rdc=true) #~ warning
      add_custom_command(OUTPUT link.o COMMAND nvcc -dlink $<TARGET_FILE:kernels> -o link.o)
      add_executable(app main.cpp link.o)
      target_link_libraries(app PRIVATE kernels)
  the flag serves PTX as well:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -rdc=true) #~ error
      cuda_compile_ptx(programs doubled.cu)
      cuda_add_executable(app main.cu)
  PTX alone:
    cmake: |
      add_library(programs OBJECT doubled.cu)
      set_target_properties(programs PROPERTIES CUDA_PTX_COMPILATION ON)
      target_compile_options(programs PRIVATE -rdc=true)
  turned off:
    cmake: |
      add_executable(app main.cu)
      target_compile_options(app PRIVATE -rdc=false)
  exclusive branches:
    cmake: |
      if(FOR_PTX)
        set(flags -rdc=true)
      endif()
      if(NOT FOR_PTX)
        add_executable(app main.cu)
        target_compile_options(app PRIVATE ${flags})
      endif()
  FindCUDA's device link is given the library by a flag:
    files:
      start.cu: |
        void run();
        int main() { run(); }
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_library(kernels STATIC kernels.cu OPTIONS -rdc=true) #~ warning
      set(CUDA_SEPARABLE_COMPILATION ON)
      list(APPEND CUDA_NVCC_FLAGS -L${CMAKE_BINARY_DIR} -lkernels)
      cuda_add_executable(app start.cu)
      target_link_libraries(app kernels)
    build: works
