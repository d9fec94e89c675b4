severity: error
summary: The same device code is device-linked twice in one process
why: >-
  Each device link registers the code that it holds. If two of them hold the same library, or the device runtime that
  launches from kernels need, static libraries fail to link. Shared libraries link cleanly and compute wrong results.
fix: >-
  Leave one device link for static libraries; link shared ones with `-Bsymbolic` (unsafe).
errors:
  - "multiple definition of `__cudaRegisterLinkedBinary_..."
  - "radix_sort: failed on 1st step"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
    add_library(count STATIC count.cu)
    add_library(order STATIC order.cu)
    set_target_properties(count order PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
    add_executable(app main.cpp)
    target_link_libraries(app PRIVATE count order)
  count.cu: |
    __global__ void count_row() {}
    __global__ void count_all() { count_row<<<1, 1>>>(); }
    void count() { count_all<<<1, 1>>>(); }
  order.cu: |
    __global__ void order_row() {}
    __global__ void order_all() { order_row<<<1, 1>>>(); }
    void order() { order_all<<<1, 1>>>(); }
  main.cpp: |
    void count();
    void order();
    int main() { count(); order(); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
    add_library(count STATIC count.cu)
    add_library(order STATIC order.cu)
    add_executable(app main.cpp)
    target_link_libraries(app PRIVATE count order)
