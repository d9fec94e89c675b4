severity: warning
summary: The path of one CUDA installation is written out
why: >-
  On a machine with the toolkit elsewhere the build fails. On one with several toolkits, it mixes one's headers and
  libraries with another's compiler. A path that is only a search hint or a default, or that is tested for first, is
  not reported.
fix: >-
  Take the path from `find_package(CUDAToolkit)` (unsafe).
errors:
  - "fatal error: cuda_runtime.h: No such file or directory"
  - "cannot find -lcudart"
  - "No rule to make target '...cuda...', needed by ..."
  - "is not a full path to an existing compiler tool"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    include_directories(/usr/local/cuda-10.2/include)
    add_executable(app main.cpp kernels.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    include_directories(${CUDAToolkit_INCLUDE_DIRS})
    add_executable(app main.cpp kernels.cu)
