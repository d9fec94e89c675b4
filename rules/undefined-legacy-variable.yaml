severity: error
summary: A result of FindCUDA is read, but nothing sets it
why: >-
  Only FindCUDA sets `CUDA_FOUND`, `CUDA_LIBRARIES`, `CUDA_INCLUDE_DIRS` and their like. Without it they are empty, so
  a library is not linked or a branch is never taken. It is an error where that changes the build, and a warning where
  the build gets the same thing another way. Names that users set to steer a search are exempt, and so is a project
  that loads code which may call FindCUDA.
fix: >-
  Use the `CUDA::` target or the `CUDAToolkit_` variable that means the same (safe where the program cannot link
  without it, else unsafe).
errors:
  - "undefined reference to `cublas..."
  - "undefined reference to `cufft..."
  - "undefined reference to `curand..."
  - "undefined reference to `cusparse..."
  - "undefined reference to `cusolver..."
  - "fatal error: cuda_runtime.h: No such file or directory"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE ${CUDA_CUBLAS_LIBRARIES})
  main.cu: |
    #include <cublas_v2.h>
    int main() { cublasHandle_t handle; return cublasCreate(&handle); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE CUDA::cublas)
