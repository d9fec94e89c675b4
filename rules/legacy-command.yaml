severity: error
summary: A command of FindCUDA's is called
why: >-
  `cuda_add_library` and its relatives exist only while FindCUDA is loaded. Where it is, the call is a warning; where
  it is not, configuring stops. With the CUDA language, `add_library` and `add_executable` compile `.cu` files
  themselves.
fix: >-
  The migration to the CUDA language (safe).
errors:
  - "Unknown CMake command \"cuda_..."
  - "Unknown CMake command \"CUDA_..."
  - "Unknown CUDA Architecture Name ... in CUDA_SELECT_NVCC_ARCH_FLAGS"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    cuda_add_library(kernels kernels.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_library(kernels kernels.cu)
