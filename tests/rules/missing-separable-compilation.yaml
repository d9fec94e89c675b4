prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
files:
  nested.cu: |
    __global__ void child() {}
    __global__ void parent() { child<<<1, 1>>>(); }
    int main() { parent<<<1, 1>>>(); }
  caller.cu: |
    __device__ int doubled(int x);
    __global__ void twice(int* x) { *x = doubled(*x); }
    int main() { twice<<<1, 1>>>(nullptr); }
  doubled.cu: |
    __device__ int doubled(int x) { return 2 * x; }
cases:
  a launch from a kernel:
    cmake: |
      add_executable(app nested.cu) #~ error: launches a kernel
    fixed: |
      add_executable(app nested.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: fails
  a launch in a header, spelt with blanks:
    cmake: |
      add_executable(app main.cu) #~ error
      target_include_directories(app PRIVATE include)
    files:
      main.cu: |
        #include <spawn.cuh>
        int main() {}
      include/spawn.cuh: |
        #pragma once
        __global__ void child() {}
        __device__ void spawn() { child << <1, 1 >> >(); }
    fixed: |
      add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      target_include_directories(app PRIVATE include)
    build: fails
  a function makes other targets too:
    cmake: |
      function(add_program name)
        add_executable(${name} ${ARGN})
      endfunction()
      set(sources nested.cu)
      add_program(app ${sources}) #~ error
      add_program(other main.cu)
    fixed: |
      function(add_program name)
        add_executable(${name} ${ARGN})
      endfunction()
      set(sources nested.cu)
      add_program(app ${sources})
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      add_program(other main.cu)
    build: fails
  a loop makes other targets too:
    cmake: |
      foreach(name nested main)
        add_executable(${name} ${name}.cu) #~ error
      endforeach()
    files:
      main.cu: |
        int main() {}
    fixed: |
      foreach(name nested main)
        add_executable(${name} ${name}.cu)
      endforeach()
      set_target_properties(nested PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: fails
  the property is off:
    cmake: |
      add_executable(app nested.cu) #~ error
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION OFF)
    fixed: |
      add_executable(app nested.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  a source behind an option:
    cmake: |
      option(USE_CDP "" OFF)
      add_library(kernels plain.cu) #~ warning: when `USE_CDP` is on
      if(USE_CDP)
        target_sources(kernels PRIVATE nested.cu)
      endif()
    fixed-unsafely: |
      option(USE_CDP "" OFF)
      add_library(kernels plain.cu)
      set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      if(USE_CDP)
        target_sources(kernels PRIVATE nested.cu)
      endif()
  a device function of another file:
    cmake: |
      add_executable(app caller.cu doubled.cu) #~ error: uses `doubled`
    fixed: |
      add_executable(app caller.cu doubled.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: fails
  a device function of a library:
    cmake: |
      add_library(maths STATIC doubled.cu) #~ error: defines `doubled`
      add_executable(app caller.cu) #~ error: uses `doubled`
      target_link_libraries(app PRIVATE maths)
    fixed: |
      add_library(maths STATIC doubled.cu)
      set_target_properties(maths PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      add_executable(app caller.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      target_link_libraries(app PRIVATE maths)
    build: fails
  a device variable of another file:
    cmake: |
      add_executable(app main.cu table.cu) #~ error: uses `table`
    files:
      main.cu: |
        extern __constant__ int table[4];
        __global__ void read(int* x) { *x = table[0]; }
        int main() {}
      table.cu: |
        __constant__ int table[4] = {1, 2, 3, 4};
    fixed: |
      add_executable(app main.cu table.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  a kernel template of another file, with CUDA 13:
    cmake: |
      add_executable(app main.cu fill.cu) #~ error: CUDA 13
    files:
      main.cu: |
        template <class T> __global__ void fill(T* x);
        int main() { fill<int><<<1, 1>>>(nullptr); }
      fill.cu: |
        template <class T> __global__ void fill(T* x) { *x = 1; }
        template __global__ void fill<int>(int*);
    args: --cuda-version 13.0
    fixed: |
      add_executable(app main.cu fill.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  the same with CUDA 12:
    cmake: |
      add_executable(app main.cu fill.cu)
    files:
      main.cu: |
        template <class T> __global__ void fill(T* x);
        int main() { fill<int><<<1, 1>>>(nullptr); }
      fill.cu: |
        template <class T> __global__ void fill(T* x) { *x = 1; }
        template __global__ void fill<int>(int*);
    args: --cuda-version 12.9
  FindCUDA, with a later target:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app nested.cu) #~ error
      cuda_add_executable(other main.cu)
    args: --select missing-separable-compilation,missing-cudadevrt
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app nested.cu)
      target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
      set(CUDA_SEPARABLE_COMPILATION OFF)
      cuda_add_executable(other main.cu)
    build: fails
  FindCUDA, through a function:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      function(add_program name)
        cuda_add_executable(${name} ${ARGN})
      endfunction()
      add_program(other main.cu)
      add_program(app caller.cu doubled.cu) #~ error
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      function(add_program name)
        cuda_add_executable(${name} ${ARGN})
      endfunction()
      add_program(other main.cu)
      set(CUDA_SEPARABLE_COMPILATION ON)
      add_program(app caller.cu doubled.cu)
    build: fails
  separable through a variable and a function:
    cmake: |
      set(rdc ON)
      function(make_separable target)
        set_property(TARGET ${target} PROPERTY CUDA_SEPARABLE_COMPILATION ${rdc})
      endfunction()
      add_executable(app nested.cu)
      make_separable(app)
    build: works
  exclusive branches:
    cmake: |
      if(USE_CDP)
        set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
        set(source nested.cu)
      else()
        set(source main.cu)
      endif()
      add_executable(app ${source})
  a macro hides the launch:
    cmake: |
      add_executable(app main.cu)
    files:
      main.cu: |
        __global__ void child() {}
        __global__ void parent() {
        #ifdef USE_CDP
          child<<<1, 1>>>();
        #endif
        }
        int main() {}
    build: works
  the host launches a kernel of another file:
    cmake: |
      add_executable(app main.cu kernel.cu)
    files:
      main.cu: |
        __global__ void kernel();
        int main() { kernel<<<1, 1>>>(); }
      kernel.cu: |
        __global__ void kernel() {}
    build: works
  only a function that nothing calls uses the other file:
    cmake: |
      add_executable(app main.cu doubled.cu)
    files:
      main.cu: |
        __device__ int doubled(int x);
        __device__ int unused(int x) { return doubled(x); }
        int main() {}
    build: works
  the definition is included:
    cmake: |
      add_executable(app main.cu)
      add_library(maths doubled.cu)
    files:
      main.cu: |
        #include "caller.cu"
        #include "doubled.cu"
    build: works
  an imported target may bring the flag:
    cmake: |
      find_package(Kokkos REQUIRED)
      add_executable(app nested.cu)
      target_link_libraries(app PRIVATE Kokkos::kokkos)
  a library that was searched for brings no flags:
    cmake: |
      find_library(SOLVER solver)
      add_executable(app nested.cu) #~ error
      target_link_libraries(app PRIVATE ${SOLVER})
    fixed: |
      find_library(SOLVER solver)
      add_executable(app nested.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      target_link_libraries(app PRIVATE ${SOLVER})
  turned off, and on again by an option:
    cmake: |
      add_executable(app nested.cu) #~ error
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION OFF)
      if(USE_RDC)
        set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      endif()
    fixed: |
      add_executable(app nested.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION OFF)
      if(USE_RDC)
        set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      endif()
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: fails
  set from a variable that may be empty:
    cmake: |
      if(USE_RDC)
        set(separable ON)
      endif()
      add_executable(app nested.cu) #~ error
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION "${separable}")
    fixed: |
      if(USE_RDC)
        set(separable ON)
      endif()
      add_executable(app nested.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION "${separable}")
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: fails
