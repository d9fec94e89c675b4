cmake_minimum_required(VERSION 3.18)

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 35 75)
endif()

project(quadtree CXX CUDA)

add_executable(quadtree split.cu)
