severity: error
summary: Architectures are set too late to take effect
why: >-
  Enabling CUDA caches nvcc's default in `CMAKE_CUDA_ARCHITECTURES`, so a default that comes afterwards never applies.
  And a target copies the variable when it is made, so a later `set()` does not reach it. Either way the build is for
  nvcc's default GPU, and nothing warns.
fix: >-
  Move the setting up (unsafe).
errors:
  - "no kernel image is available for execution on the device"
  - "no instance of overloaded function \"atomicAdd\" matches the argument list"
  - "Feature '...' requires .target sm_... or higher"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES 80)
    endif()
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "80" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
