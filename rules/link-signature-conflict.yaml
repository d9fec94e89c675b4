severity: error
summary: A link with a keyword follows the plain link that FindCUDA made
why: >-
  `cuda_add_library` and `cuda_add_executable` call `target_link_libraries` without a keyword, and CMake refuses to
  mix that with `PRIVATE`, `PUBLIC` or `INTERFACE` on one target.
fix: >-
  The migration to the CUDA language (safe).
errors:
  - "The plain signature for target_link_libraries has already been used with"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.10)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    target_link_libraries(app PRIVATE m)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE m)
