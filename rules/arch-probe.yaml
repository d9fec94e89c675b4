severity: warning
summary: A program is run while configuring to choose the architecture
why: >-
  The probe needs a working GPU and driver on the machine that builds, so it fails or falls back in containers and CI,
  and the result runs only on that kind of GPU. Since CMake 3.24, `native` asks the same question and lets users
  override the answer.
fix: >-
  Use `native` as a default in place of the probe (unsafe).
errors:
  - "Unsupported gpu architecture 'compute_'"
  - "Unsupported gpu architecture 'sm_'"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.24)
    project(demo CXX CUDA)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
      OUTPUT_VARIABLE gpu OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(REPLACE "." "" gpu "${gpu}")
    set(CMAKE_CUDA_ARCHITECTURES ${gpu})
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.24)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "native" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
