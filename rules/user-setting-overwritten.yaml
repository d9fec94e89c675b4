severity: note
summary: An unconditional set() hides the architectures that the user asks for
why: >-
  `-DCMAKE_CUDA_ARCHITECTURES` and the `CUDAARCHS` environment variable are how users and packagers choose their GPUs.
  A plain `set()` overrides both without a word.
fix: >-
  Make the value a default (unsafe).
errors:
  - "no kernel image is available for execution on the device"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    set(CMAKE_CUDA_ARCHITECTURES 75)
    project(demo CXX CUDA)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "75" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
