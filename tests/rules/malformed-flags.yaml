prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  list(APPEND):
    cmake: |
      list(APPEND CMAKE_CUDA_FLAGS --use_fast_math -lineinfo) #~ error: becomes a list
      add_executable(app main.cu)
    fixed: |
      string(APPEND CMAKE_CUDA_FLAGS " --use_fast_math -lineinfo")
      add_executable(app main.cu)
    build: fails
  one item after the Release defaults:
    cmake: |
      set(CMAKE_CUDA_FLAGS_RELEASE ${CMAKE_CUDA_FLAGS_RELEASE} -lineinfo) #~ error: in a Release build
      add_executable(app main.cu)
    fixed: |
      set(CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE} -lineinfo")
      add_executable(app main.cu)
  a list from a variable, through a function:
    cmake: |
      function(add_flags)
        set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} ${ARGN}" PARENT_SCOPE) #~ error: becomes a list
      endfunction()
      add_flags(--use_fast_math -lineinfo)
      add_executable(app main.cu)
    fixed: |
      function(add_flags)
        set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} ${ARGN}")
        string(REPLACE ";" " " CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}")
        set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}" PARENT_SCOPE)
      endfunction()
      add_flags(--use_fast_math -lineinfo)
      add_executable(app main.cu)
    build: fails
  a list from a variable:
    cmake: |
      set(flags --use_fast_math -lineinfo)
      string(APPEND CMAKE_CUDA_FLAGS " ${flags}") #~ error: becomes a list
      add_executable(app main.cu)
    fixed: |
      set(flags --use_fast_math -lineinfo)
      string(APPEND CMAKE_CUDA_FLAGS " ${flags}")
      string(REPLACE ";" " " CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}")
      add_executable(app main.cu)
    build: fails
  a missing blank:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -O3")
      string(APPEND CMAKE_CUDA_FLAGS "-lineinfo") #~ error: `-O3-lineinfo`
      add_executable(app main.cu)
    fixed: |
      string(APPEND CMAKE_CUDA_FLAGS " -O3")
      string(APPEND CMAKE_CUDA_FLAGS " -lineinfo")
      add_executable(app main.cu)
    build: fails
  a generator expression in the variable:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " $<$<CONFIG:Debug>:-G>") #~ error: generator expressions
      add_executable(app main.cu)
    build: fails
  a repeated pair:
    cmake: |
      add_executable(app main.cu)
      target_compile_options(app PRIVATE
        -gencode arch=compute_75,code=sm_75
        -gencode arch=compute_80,code=sm_80) #~ error: drops the repeated `-gencode`
    fixed: |
      add_executable(app main.cu)
      target_compile_options(app PRIVATE
        -gencode arch=compute_75,code=sm_75
        -gencode=arch=compute_80,code=sm_80)
    build: fails
  a pair in one item:
    cmake: |
      add_executable(app main.cu)
      target_compile_options(app PRIVATE "-O3 -lineinfo") #~ error: one argument
    fixed: |
      add_executable(app main.cu)
      target_compile_options(app PRIVATE "SHELL:-O3 -lineinfo")
    build: fails
  duplicates removed from FindCUDA's flags:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_75,code=sm_75)
      list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_80,code=sm_80) #~ error: no `-gencode` before it
      list(REMOVE_DUPLICATES CUDA_NVCC_FLAGS)
      cuda_add_executable(app main.cu)
    build: fails
  a list that is joined afterwards:
    cmake: |
      list(APPEND CMAKE_CUDA_FLAGS --use_fast_math -lineinfo)
      list(JOIN CMAKE_CUDA_FLAGS " " CMAKE_CUDA_FLAGS)
      add_executable(app main.cu)
    build: works
  pairs that survive:
    cmake: |
      add_executable(app main.cu)
      target_compile_options(app PRIVATE "SHELL:-Xptxas -v" "SHELL:-Xptxas -O2" -Xcompiler -Wall -Xcompiler -Wextra)
    build: works
  a flag that is built from parts:
    cmake: |
      set(kind -relaxed-constexpr)
      string(APPEND CMAKE_CUDA_FLAGS " --expt${kind} -Xcompiler=")
      string(APPEND CMAKE_CUDA_FLAGS "-O2")
      add_executable(app main.cu)
    build: works
  exclusive branches:
    cmake: |
      add_executable(app main.cu)
      if(VERBOSE_PTXAS)
        target_compile_options(app PRIVATE -Xptxas -v)
      else()
        target_compile_options(app PRIVATE -Xptxas -O2)
      endif()
