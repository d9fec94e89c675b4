severity: error
summary: CUDA objects that are not position-independent go into a shared library
why: >-
  A static or object library's objects are built without `-fPIC` unless asked. FindCUDA ignores
  `POSITION_INDEPENDENT_CODE`, and adds the flag only to the sources of a shared library, not to its device link.
fix: >-
  Set `POSITION_INDEPENDENT_CODE`, or with FindCUDA pass `-fPIC` to the host compiler.
errors:
  - "relocation ... can not be used when making a shared object; recompile with -fPIC"
  - "relocation ... cannot be used against ...; recompile with -fPIC"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_library(kernels STATIC kernels.cu)
    add_library(api SHARED api.cpp)
    target_link_libraries(api PRIVATE kernels)
  kernels.cu: |
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); }
  api.cpp: |
    void run();
    void api() { run(); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_library(kernels STATIC kernels.cu)
    set_target_properties(kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
    add_library(api SHARED api.cpp)
    target_link_libraries(api PRIVATE kernels)
