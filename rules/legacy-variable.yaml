severity: warning
summary: A variable of FindCUDA's is used
why: >-
  Variables such as `CUDA_NVCC_FLAGS` and `CUDA_LIBRARIES` mean something only to FindCUDA. Once it is gone they are
  ignored or empty, and nothing warns. A project's own names that start with `CUDA_` are not reported.
fix: >-
  The migration to the CUDA language (safe).
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.10)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    target_link_libraries(app ${CUDA_CUBLAS_LIBRARIES})
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(app main.cu)
    target_link_libraries(app CUDA::cublas)
