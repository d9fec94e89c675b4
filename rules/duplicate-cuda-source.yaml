severity: error
summary: One CUDA source is compiled twice into one program
why: >-
  A file that is in a program and in a library it links, or in two of its libraries, defines its kernels twice. With
  separable compilation, or from an object library, the link fails. With different settings, which copy runs depends
  on the order of the link. If both copies are the same it is a warning. A file that a macro gives other names or
  types in each target is not reported.
fix: >-
  Remove the file from the target that links the other, also from a variable or a glob. That is unsafe if a setting
  would be lost, or if the build works and the library's copy may not stand in for the removed one.
errors:
  - "nvlink error ...: Multiple definition of ..."
  - "multiple definition of `..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
    add_library(kernels STATIC kernels.cu)
    add_executable(app main.cpp kernels.cu)
    target_link_libraries(app PRIVATE kernels)
  kernels.cu: |
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); }
  main.cpp: |
    void run();
    int main() { run(); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
    add_library(kernels STATIC kernels.cu)
    add_executable(app main.cpp)
    target_link_libraries(app PRIVATE kernels)
