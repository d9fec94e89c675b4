prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  a library that the program needs:
    cmake: |
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE ${CUDA_CUBLAS_LIBRARIES}) #~ error: `CUDA_CUBLAS_LIBRARIES` is empty
    files:
      main.cu: |
        #include <cublas_v2.h>
        int main() { cublasHandle_t handle; return cublasCreate(&handle); }
    fixed: |
      find_package(CUDAToolkit REQUIRED)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE CUDA::cublas)
    build: fails
  a branch that is never taken:
    cmake: |
      find_package(CUDAToolkit)
      if(CUDA_FOUND) #~ error
        add_executable(app main.cu)
      endif()
    fixed-unsafely: |
      find_package(CUDAToolkit)
      if(CUDAToolkit_FOUND)
        add_executable(app main.cu)
      endif()
  a version test:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      if(CUDA_VERSION VERSION_GREATER_EQUAL 11.0) #~ warning: `CUDA_VERSION` is empty
        string(APPEND CMAKE_CUDA_FLAGS " --extended-lambda")
      endif()
      add_executable(app main.cu)
    fixed-unsafely: |
      find_package(CUDAToolkit REQUIRED)
      set(CUDA_VERSION ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
      if(CUDA_VERSION VERSION_GREATER_EQUAL 11.0)
        string(APPEND CMAKE_CUDA_FLAGS " --extended-lambda")
      endif()
      add_executable(app main.cu)
    build: works
  through a variable and a function:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      set(libraries m ${CUDA_LIBRARIES}) #~ warning
      function(add_demo name)
        add_executable(${name} main.cu)
        target_include_directories(${name} PRIVATE ${CUDA_INCLUDE_DIRS}) #~ warning
        target_link_libraries(${name} PRIVATE ${libraries})
      endfunction()
      add_demo(app)
    fixed-unsafely: |
      find_package(CUDAToolkit REQUIRED)
      set(libraries m CUDA::cudart_static)
      function(add_demo name)
        add_executable(${name} main.cu)
        target_include_directories(${name} PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
        target_link_libraries(${name} PRIVATE ${libraries})
      endfunction()
      add_demo(app)
    build: works
  hints and options:
    cmake: |
      find_library(CUDNN cudnn HINTS ${CUDA_TOOLKIT_ROOT_DIR} ${CUDA_INCLUDE_DIRS}/..)
      if(CUDA_VERSION)
        find_package(CUDAToolkit ${CUDA_VERSION} EXACT)
      endif()
      add_executable(app main.cu)
  FindCUDAToolkit sets these too:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE ${CUDA_curand_LIBRARY})
  a package may load FindCUDA:
    cmake: |
      find_package(Torch REQUIRED)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE ${CUDA_LIBRARIES})
  exclusive branches:
    cmake: |
      add_executable(app main.cu)
      if(CMAKE_VERSION VERSION_LESS 3.21)
        find_package(CUDA REQUIRED)
        target_link_libraries(app PRIVATE ${CUDA_CUFFT_LIBRARIES})
      else()
        find_package(CUDAToolkit REQUIRED)
        target_link_libraries(app PRIVATE CUDA::cufft)
      endif()
