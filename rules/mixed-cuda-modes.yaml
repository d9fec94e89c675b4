severity: warning
summary: Some CUDA sources go through FindCUDA and some through the CUDA language
why: >-
  The two ways share no settings. `CUDA_NVCC_FLAGS` reaches only the first and `CUDA_ARCHITECTURES` only the second,
  so parts of one project are built for different GPUs or with different flags.
fix: >-
  The migration to the CUDA language (safe).
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    find_package(CUDA REQUIRED)
    add_library(kernels kernels.cu)
    cuda_add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_library(kernels kernels.cu)
    add_executable(app main.cu)
