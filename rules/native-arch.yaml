severity: note
summary: The build depends on the GPU of the machine that builds it
why: >-
  `native` is handy for a local build. On a machine with no GPU it fails or falls back to nvcc's default, and the
  result may not run on other machines.
errors:
  - "CUDA_ARCHITECTURES is set to \"native\", but no ...GPU was detected."
  - "Cannot find valid GPU for '-arch=native', default arch is used"
  - "no kernel image is available for execution on the device"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.24)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "native" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.24)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "75;80" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
