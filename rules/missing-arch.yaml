severity: note
summary: The project chooses no architecture
why: >-
  Unless the user chooses, nvcc builds for its own default, which is an old GPU and differs between toolkits. Newer
  device features do not compile, and newer GPUs compile the PTX when the program starts, which needs a driver as new
  as the toolkit.
errors:
  - "no instance of overloaded function \"atomicAdd\" matches the argument list"
  - "the provided PTX was compiled with an unsupported toolchain"
  - "Policy CMP0104 is not set: CMAKE_CUDA_ARCHITECTURES now detected for NVCC"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "75;80" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
