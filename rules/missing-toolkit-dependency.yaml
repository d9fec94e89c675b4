severity: error
summary: Something needs the CUDA toolkit, and nothing provides it
why: >-
  Enabling the language gives the toolkit's headers to `.cu` files only, and defines no `CUDA::` target. A C++ file
  that includes those headers, a link to such a target, and the users of an installed package each need
  `find_package(CUDAToolkit)`. The runtime is linked unasked only by `cuda_add_*`, and to a program that holds CUDA
  objects in a directory that has the language. With CUDA 13, FindCUDA's include path also lacks Thrust and CUB.
fix: >-
  Find the toolkit, and link the target that is needed. That is unsafe for an exported target.
errors:
  - "fatal error: cuda_runtime.h: No such file or directory"
  - "fatal error: cuda...h: No such file or directory"
  - "fatal error: thrust/...: No such file or directory"
  - "fatal error: cublas...h: No such file or directory"
  - "fatal error: cufft...h: No such file or directory"
  - "fatal error: curand...h: No such file or directory"
  - "fatal error: cus...h: No such file or directory"
  - "fatal error: cub/...: No such file or directory"
  - "undefined reference to `cuda..."
  - "undefined reference to `__cudaRegisterFatBinary..."
  - "links to: CUDA::... but the target was not found"
  - "contains: CUDA::... but the target was not found"
  - "links to target \"CUDA::...\" but the target was not found"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cpp kernels.cu)
  main.cpp: |
    #include <cuda_runtime.h>
    int main() { return cudaDeviceSynchronize(); }
  kernels.cu: |
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(app main.cpp kernels.cu)
    target_link_libraries(app PRIVATE CUDA::cudart_static)
