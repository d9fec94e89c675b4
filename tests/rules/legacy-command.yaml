prelude: |
  cmake_minimum_required(VERSION 3.10)
  project(demo CXX)
cases:
  with FindCUDA:
    cmake: |
      find_package(CUDA REQUIRED)
      CUDA_ADD_EXECUTABLE(app main.cu) #~ warning: deprecated
  in a function that is never called:
    cmake: |
      find_package(CUDA REQUIRED)
      function(add_kernels name)
        cuda_add_library(${name} ${ARGN}) #~ warning
      endfunction()
  in the branch without FindCUDA:
    cmake: |
      if(WIN32)
        find_package(CUDA REQUIRED)
      else()
        cuda_add_executable(app main.cu) #~ error: not loaded
      endif()
  a command of the project's own:
    cmake: |
      function(cuda_add_library name)
        add_library(${name} ${ARGN})
      endfunction()
      set(sources a.cpp)
      cuda_add_library(a ${sources})
  the selection module on its own:
    cmake: |
      enable_language(CUDA)
      include(FindCUDA/select_compute_arch)
      cuda_select_nvcc_arch_flags(flags 8.0)
