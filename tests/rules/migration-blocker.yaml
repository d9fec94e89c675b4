prelude: |
  cmake_minimum_required(VERSION 3.10)
  project(demo CXX)
cases:
  a C host compiler, in a function:
    args: --select legacy-find-cuda,migration-blocker
    cmake: |
      find_package(CUDA REQUIRED)
      function(add_tool name)
        set(CUDA_HOST_COMPILATION_CPP OFF) #~ note: as C++
        cuda_add_executable(${name} ${ARGN})
      endfunction()
      add_tool(app main.cu)
  while the migration is not selected:
    cmake: |
      find_package(CUDA REQUIRED)
      set(CUDA_HOST_COMPILATION_CPP OFF)
      cuda_add_executable(app main.cu)
