severity: error
summary: Separable objects reach a program, and nothing device-links them
why: >-
  A separable static library leaves the device link to the target that links it. That target cannot do it if CUDA is
  not enabled in its directory, or if the objects come from an object library and it is not separable itself.
fix: >-
  Enable CUDA in a directory above both, or set `CUDA_RESOLVE_DEVICE_SYMBOLS` on the library.
errors:
  - "undefined reference to `__cudaRegisterLinkedBinary_..."
  - "unresolved external symbol __cudaRegisterLinkedBinary_..."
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
