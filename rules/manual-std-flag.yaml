severity: warning
summary: The C++ standard of CUDA sources is set with a raw flag
why: >-
  CMake adds its own `-std` for `CUDA_STANDARD` or a compile feature, and nvcc takes the last one. It is a warning
  where the two conflict, and otherwise a note.
fix: >-
  Use `CUDA_STANDARD`.
errors:
  - "incompatible redefinition for option 'std', the last value of this option was used"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    set(CMAKE_CUDA_STANDARD 14)
    string(APPEND CMAKE_CUDA_FLAGS " -std=c++17")
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    set(CMAKE_CUDA_STANDARD 17)
    add_executable(app main.cu)
