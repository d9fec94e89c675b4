severity: error
summary: One CUDA source is compiled twice into one program
why: >-
  A file that is in a program and in a library it links, or in two of its libraries, defines its kernels twice. With
  separable compilation the device link fails. With different settings, which copy runs depends on the order of the
  link. If both copies are the same it is a warning.
fix: >-
  Remove the file from the target that links the other, also from a variable or a glob.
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
