prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  a toolkit library:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -O3 -lcublas") #~ warning: `-lcublas`
      add_executable(app main.cu)
    files:
      main.cu: |
        #include <cublas_v2.h>
        int main() { cublasHandle_t handle; return cublasCreate(&handle); }
    fixed-unsafely: |
      find_package(CUDAToolkit REQUIRED)
      string(APPEND CMAKE_CUDA_FLAGS " -O3")
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE CUDA::cublas)
    build: fails
  FindCUDA, through a variable:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(flags -O3 -lcurand -lcudart) #~ warning: `-lcurand` #~ warning: `-lcudart`
      cuda_add_executable(app main.cu OPTIONS ${flags})
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(flags -O3)
      cuda_add_executable(app main.cu OPTIONS ${flags})
      target_link_libraries(app ${CUDA_curand_LIBRARY})
    build: works
  a folder and a linker option, through a function:
    cmake: |
      function(tune target)
        target_compile_options(${target} PRIVATE -L/opt/lib) #~ warning: `-L/opt/lib`
        target_compile_options(${target} PRIVATE -Xlinker=--as-needed) #~ warning
      endfunction()
      add_executable(app main.cu)
      tune(app)
  flags that only start with l:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -lineinfo -lto -Xcompiler -lm")
      add_executable(app main.cu)
  a library for the device link:
    cmake: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      string(APPEND CMAKE_CUDA_FLAGS " -L/opt/nvshmem/lib -lnvshmem_device")
      add_executable(app main.cu)
  exclusive branches:
    cmake: |
      if(WITH_GPU)
        add_executable(app main.cu)
      else()
        add_compile_options(-lm)
        add_executable(app main.cpp)
      endif()
