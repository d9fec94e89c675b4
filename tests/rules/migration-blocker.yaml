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
  flags of a source in one of two exclusive branches:
    args: --select legacy-find-cuda,migration-blocker
    cmake: |
      find_package(CUDA REQUIRED)
      if(WIN32)
        cuda_add_executable(app main.cu)
      else()
        set_source_files_properties(main.cu PROPERTIES COMPILE_FLAGS -msse2) #~ note: ignores this setting
        cuda_add_executable(app main.cu)
      endif()
  flags of a source that nvcc does not compile:
    args: --select legacy-command,migration-blocker
    cmake: |
      find_package(CUDA REQUIRED)
      set_source_files_properties(host.cpp PROPERTIES COMPILE_FLAGS -msse2)
      cuda_add_executable(app main.cu host.cpp)
