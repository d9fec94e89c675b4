cmake_minimum_required(VERSION 3.18)

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 86)
endif()

project(squares CXX CUDA)

option(LINE_INFO "Let the profiler show source lines" OFF)

add_executable(squares squares.cu)
set_target_properties(squares PROPERTIES CUDA_STANDARD 17)
if(LINE_INFO)
  target_compile_options(squares PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
endif()
