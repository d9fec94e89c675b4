prelude: |
  cmake_minimum_required(VERSION 3.10)
  project(demo CXX)
cases:
  both ways, through a function and a variable:
    cmake: |
      enable_language(CUDA)
      find_package(CUDA REQUIRED)
      function(add_native name)
        add_library(${name} ${ARGN}) #~ warning: `native`
      endfunction()
      set(sources a.cu)
      add_native(native ${sources})
      cuda_add_executable(app main.cu)
  in exclusive branches:
    cmake: |
      if(USE_LANGUAGE)
        enable_language(CUDA)
        add_executable(app main.cu)
      else()
        find_package(CUDA REQUIRED)
        cuda_add_executable(app main.cu)
      endif()
  FindCUDA only for its libraries:
    cmake: |
      enable_language(CUDA)
      find_package(CUDA REQUIRED)
      add_library(native a.cu)
      cuda_add_executable(app main.cpp)
