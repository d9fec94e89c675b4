severity: warning
summary: Architectures are chosen with hand-written nvcc flags
why: >-
  `-arch`, `-code` and `-gencode` add to what CMake passes instead of replacing it, so the code is also built for
  nvcc's default architecture. As compile options they miss the device link, and users cannot override them.
fix: >-
  Put the same machine code and PTX into `CUDA_ARCHITECTURES`.
errors:
  - "no instance of overloaded function \"atomicAdd\" matches the argument list"
  - "no kernel image is available for execution on the device"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    string(APPEND CMAKE_CUDA_FLAGS " -gencode arch=compute_80,code=[sm_80,compute_80]")
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "80" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
