prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
  set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
files:
  caller.cu: |
    __device__ int doubled(int x);
    __global__ void twice(int* x) { *x = doubled(*x); }
    int main() { twice<<<1, 1>>>(nullptr); }
  doubled.cu: |
    __device__ int doubled(int x) { return 2 * x; }
cases:
  a program uses a shared library's function:
    cmake: |
      add_library(maths SHARED doubled.cu)
      add_executable(app caller.cu) #~ error: uses `doubled` from `maths`
      target_link_libraries(app PRIVATE maths)
    build: fails
  through a function and a variable:
    cmake: |
      set(kind SHARED)
      function(add_part name)
        add_library(${name} ${kind} ${name}.cu)
      endfunction()
      add_part(doubled)
      add_part(caller) #~ error
      target_link_libraries(caller PRIVATE doubled)
  a static library hidden in a shared one:
    cmake: |
      set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      add_library(maths STATIC doubled.cu)
      add_library(api SHARED api.cpp)
      target_link_libraries(api PRIVATE maths)
      add_executable(app caller.cu) #~ error
      target_link_libraries(app PRIVATE api)
    build: fails
  shared only by the user's choice:
    cmake: |
      option(BUILD_SHARED_LIBS "" OFF)
      add_library(maths doubled.cu)
      add_executable(app caller.cu) #~ warning: BUILD_SHARED_LIBS
      target_link_libraries(app PRIVATE maths)
  FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(maths SHARED doubled.cu OPTIONS -Xcompiler=-fPIC)
      cuda_add_executable(app caller.cu) #~ error
      target_link_libraries(app maths)
    build: fails
  a static library that a shared one passes on:
    cmake: |
      set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      add_library(maths STATIC doubled.cu)
      add_library(api SHARED api.cpp)
      target_link_libraries(api PUBLIC maths)
      add_executable(app caller.cu)
      target_link_libraries(app PRIVATE api)
    build: works
  the program has a definition of its own:
    cmake: |
      add_library(maths SHARED doubled.cu)
      add_executable(app caller.cu doubled.cu)
      target_link_libraries(app PRIVATE maths)
  exclusive branches:
    cmake: |
      if(WITH_PROGRAM)
        add_library(maths STATIC doubled.cu)
        add_executable(app caller.cu)
        target_link_libraries(app PRIVATE maths)
      else()
        add_library(maths SHARED doubled.cu)
      endif()
