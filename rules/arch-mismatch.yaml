severity: error
summary: Targets that are device-linked together are built for different architectures
why: >-
  The device link is made for the architectures of the target that links, and passes over objects that have no code
  for them. Calls into such objects are undefined, and their kernels are silently missing from the program. Give both
  targets the same list.
errors:
  - "nvlink error ...: Undefined reference to ..."
  - "nvlink warning ...: SM Arch ('...') not found in ..."
  - "no kernel image is available for execution on the device"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "90" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
    add_library(maths STATIC doubled.cu)
    set_target_properties(maths PROPERTIES CUDA_ARCHITECTURES 75-real)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE maths)
  main.cu: |
    __device__ int doubled(int x);
    __global__ void twice(int* x) { *x = doubled(*x); }
    int main() {}
  doubled.cu: |
    __device__ int doubled(int x) { return 2 * x; }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "90" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
    add_library(maths STATIC doubled.cu)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE maths)
