prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
  set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
files:
  main.cu: |
    __device__ int doubled(int x);
    __global__ void twice(int* x) { *x = doubled(*x); }
    int main() {}
  doubled.cu: |
    __device__ int doubled(int x) { return 2 * x; }
cases:
  a library for another generation:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75-real)
      add_library(maths STATIC doubled.cu)
      set(CMAKE_CUDA_ARCHITECTURES 90)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE maths) #~ error: device-linked for sm_90
    build: fails
  through a function and a variable:
    cmake: |
      function(add_maths gpus)
        add_library(maths STATIC doubled.cu)
        set_property(TARGET maths PROPERTY CUDA_ARCHITECTURES ${gpus})
      endfunction()
      set(CMAKE_CUDA_ARCHITECTURES 75 86)
      set(newest 86)
      add_maths(${newest})
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE maths) #~ error: device-linked for sm_75
    build: fails
  a C++ program is device-linked for nvcc's default:
    cmake: |
      add_library(maths STATIC doubled.cu)
      set_property(TARGET maths PROPERTY CUDA_ARCHITECTURES 86)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE maths) #~ error: nvcc's default
  older PTX serves a newer link:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75)
      add_library(maths STATIC doubled.cu)
      set(CMAKE_CUDA_ARCHITECTURES 90)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE maths)
    build: works
  the library has more:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75-real 90)
      add_library(maths STATIC doubled.cu)
      set(CMAKE_CUDA_ARCHITECTURES 90)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE maths)
    build: works
  a shared library is device-linked on its own:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75-real)
      add_library(maths SHARED doubled.cu)
      set(CMAKE_CUDA_ARCHITECTURES 90)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE maths)
  exclusive branches:
    cmake: |
      if(HOPPER)
        set(gpu 90-real)
      else()
        set(gpu 75-real)
      endif()
      add_library(maths STATIC doubled.cu)
      add_executable(app main.cu)
      set_property(TARGET maths PROPERTY CUDA_ARCHITECTURES ${gpu} 86)
      set_property(TARGET app PROPERTY CUDA_ARCHITECTURES ${gpu})
      target_link_libraries(app PRIVATE maths)
