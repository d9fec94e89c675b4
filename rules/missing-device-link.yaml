severity: error
summary: Separable objects reach a program, and nothing device-links them
why: >-
  A separable library leaves the device link to the target that links it. That target cannot do it if CUDA is not
  enabled in its directory, or if the objects come from an object library and it is not separable itself. A static
  library that is not separable and links one that is gets the device link, and the program then lacks it. A library
  that has had its own device link, as each of FindCUDA's has, offers its device symbols to no other, and
  `cuda_compile` runs no device link at all.
fix: >-
  Move the device link with `CUDA_RESOLVE_DEVICE_SYMBOLS` or `CUDA_SEPARABLE_COMPILATION`. Where the library cannot
  run it, enable CUDA in a directory above both targets (unsafe).
errors:
  - "undefined reference to `__cudaRegisterLinkedBinary_..."
  - "unresolved external symbol __cudaRegisterLinkedBinary_..."
  - "nvlink error ...: Undefined reference to ..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX)
    add_subdirectory(gpu)
    add_executable(app main.cpp)
    target_link_libraries(app PRIVATE kernels)
  gpu/CMakeLists.txt: |
    enable_language(CUDA)
    add_library(kernels STATIC kernels.cu)
    set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  gpu/kernels.cu: |
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); }
  main.cpp: |
    void run();
    int main() { run(); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_subdirectory(gpu)
    add_executable(app main.cpp)
    target_link_libraries(app PRIVATE kernels)
