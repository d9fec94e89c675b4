severity: error
summary: Device code uses a device symbol that is in another shared library
why: >-
  The device linker reads only objects and static libraries. Make the library static, or move the function into a
  header.
errors:
  - "nvlink error ...: Undefined reference to ..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
    add_library(maths SHARED doubled.cu)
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
    project(demo CXX CUDA)
    set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
    add_library(maths STATIC doubled.cu)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE maths)
