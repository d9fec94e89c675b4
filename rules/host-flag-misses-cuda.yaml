severity: warning
summary: CUDA sources use OpenMP, but its flag reaches only C++ sources
why: >-
  `OpenMP::OpenMP_CXX` and `CMAKE_CXX_FLAGS` do not apply to the CUDA language. The pragmas in `.cu` files are
  ignored, and the loops run on one thread.
fix: >-
  Pass the flag on with `-Xcompiler` (unsafe).
errors:
  - "warning: ignoring ...#pragma omp ..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    find_package(OpenMP REQUIRED)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE OpenMP::OpenMP_CXX)
  main.cu: |
    int main() {
    #pragma omp parallel for
      for (int i = 0; i < 8; ++i) {}
    }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    find_package(OpenMP REQUIRED)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE OpenMP::OpenMP_CXX)
    target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
