prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  in every configuration:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -g -G") #~ warning: `-G`
      add_executable(app main.cu)
  FindCUDA's Release flags:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_NVCC_FLAGS_RELEASE --device-debug) #~ warning: `--device-debug`
      cuda_add_executable(app main.cu)
  through a function and a variable:
    cmake: |
      set(debugging -G) #~ warning
      function(tune target)
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${debugging}>)
      endfunction()
      add_executable(app main.cu)
      tune(app)
  an option that is on by default:
    cmake: |
      option(DEBUG_KERNELS "" ON)
      if(DEBUG_KERNELS)
        add_compile_options(-G) #~ warning
      endif()
      add_executable(app main.cu)
  an option that is off by default:
    cmake: |
      option(DEBUG_KERNELS "" OFF)
      if(DEBUG_KERNELS)
        add_compile_options(-G)
      endif()
      add_executable(app main.cu)
  kept to Debug in each way:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS_DEBUG " -G")
      string(TOLOWER "${CMAKE_BUILD_TYPE}" type)
      if(type STREQUAL "debug")
        string(APPEND CMAKE_CUDA_FLAGS " -G")
      else()
        string(APPEND CMAKE_CUDA_FLAGS " -lineinfo")
      endif()
      add_executable(app main.cu)
      target_compile_options(app PRIVATE $<$<CONFIG:Debug>:-G>)
  optimisation is turned back on:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -G -dopt=on")
      add_executable(app main.cu)
  removed again in the directory with CUDA sources:
    cmake: |
      add_definitions(-G)
      add_subdirectory(gpu)
    files:
      gpu/CMakeLists.txt: |
        add_executable(app main.cu)
        remove_definitions(-G)
  removed only after that directory:
    cmake: |
      add_definitions(-G) #~ warning
      add_subdirectory(gpu)
      remove_definitions(-G)
    files:
      gpu/CMakeLists.txt: |
        add_executable(app main.cu)
