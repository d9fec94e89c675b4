prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  in the flags of the language:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -lineinfo -gencode arch=compute_80,code=sm_80") #~ warning: by flag
      add_executable(app main.cu)
    fixed: |
      cmake_minimum_required(VERSION 3.20)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
        set(CMAKE_CUDA_ARCHITECTURES "80-real" CACHE STRING "CUDA architectures")
      endif()
      project(demo CXX CUDA)
      string(APPEND CMAKE_CUDA_FLAGS " -lineinfo")
      add_executable(app main.cu)
  for one of two targets:
    cmake: |
      add_executable(app main.cu)
      target_compile_options(app PRIVATE -arch=sm_86) #~ warning
      add_library(other a.cu)
    fixed: |
      add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_ARCHITECTURES "86")
      add_library(other a.cu)
  computed in a function:
    cmake: |
      function(build_for name gpu)
        target_compile_options(${name} PRIVATE -arch=sm_${gpu}) #~ warning
      endfunction()
      add_executable(app main.cu)
      build_for(app 80)
  what the property cannot say:
    cmake: |
      set(flag "-gencode arch=compute_75,code=sm_86")
      string(APPEND CMAKE_CUDA_FLAGS " ${flag}")
      add_executable(app main.cu)
  in a branch without CUDA targets:
    cmake: |
      if(WIN32)
        string(APPEND CMAKE_CUDA_FLAGS " -arch=sm_80")
      else()
        add_executable(app main.cu)
      endif()
  flags that a custom command is given too:
    cmake: |
      set(CMAKE_CUDA_FLAGS "-arch=sm_80") #~ warning: by flag
      add_executable(app main.cu)
      separate_arguments(flags UNIX_COMMAND ${CMAKE_CUDA_FLAGS})
      add_custom_target(image ${CMAKE_CUDA_COMPILER} ${flags} -cubin ${PROJECT_SOURCE_DIR}/main.cu)
  an installed library passes the flag to its users, who would lose it:
    cmake: |
      add_library(kernels STATIC kernels.cu)
      target_compile_options(kernels PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:-arch=sm_80>) #~ warning
      install(TARGETS kernels EXPORT kernels)
