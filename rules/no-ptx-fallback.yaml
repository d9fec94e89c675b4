severity: note
summary: Only machine code is built, so newer GPUs have nothing to run
why: >-
  Machine code runs only on its own GPU generation. PTX for the newest architecture in the list lets the driver
  compile the kernels for later ones.
errors:
  - "no kernel image is available for execution on the device"
  - "invalid device function"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "75-real;80" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
