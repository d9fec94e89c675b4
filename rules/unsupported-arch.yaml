severity: error
summary: The toolkit cannot build an architecture
why: >-
  Each major CUDA release drops old GPUs, and older releases do not know new ones. It is an error if the toolkit given
  with `--cuda-version` rejects the architecture. With no version, it is a warning if CUDA 12 rejects it and a note if
  only a later release does.
fix: >-
  With `--cuda-version`, drop it; if none is left, use the toolkit's oldest, with PTX (safe).
errors:
  - "nvcc fatal ...: Unsupported gpu architecture ..."
  - "Value '...' is not defined for option 'gpu-architecture'"
cuda_version: "12.9"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "35;80" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "80" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
