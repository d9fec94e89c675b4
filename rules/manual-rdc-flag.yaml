severity: error
summary: Relocatable device code is turned on with a raw flag
why: >-
  `-rdc=true` and `-dc` make objects that need a device link, but CMake and FindCUDA add that step only when
  `CUDA_SEPARABLE_COMPILATION` is on. With no device link it is an error, and otherwise a warning.
fix: >-
  Replace the flag with `CUDA_SEPARABLE_COMPILATION`.
errors:
  - "undefined reference to `__cudaRegisterLinkedBinary_..."
  - "unresolved external symbol __cudaRegisterLinkedBinary_..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
    target_compile_options(app PRIVATE -rdc=true)
  main.cu: |
    __global__ void child() {}
    __global__ void parent() { child<<<1, 1>>>(); }
    int main() { parent<<<1, 1>>>(); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
    set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
