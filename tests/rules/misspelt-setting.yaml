prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  a variable and its guard:
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURE)
        set(CMAKE_CUDA_ARCHITECTURE 80) #~ warning: did you mean `CMAKE_CUDA_ARCHITECTURES`
      endif()
      project(demo CXX CUDA)
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.20)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES 80)
      endif()
      project(demo CXX CUDA)
      add_executable(app main.cu)
  a property, through a function:
    cmake: |
      function(separate target)
        set_target_properties(${target} PROPERTIES CUDA_SEPERABLE_COMPILATION ON) #~ warning: property
      endfunction()
      add_executable(app main.cu)
      separate(app)
    fixed-unsafely: |
      function(separate target)
        set_target_properties(${target} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      endfunction()
      add_executable(app main.cu)
      separate(app)
  a property's name as a variable, and the reverse:
    cmake: |
      set(CUDA_STANDARD 17) #~ warning: did you mean `CMAKE_CUDA_STANDARD`
      add_executable(app main.cu)
      set_property(TARGET app PROPERTY CMAKE_CUDA_ARCHITECTURES 80) #~ warning: did you mean `CUDA_ARCHITECTURES`
    fixed-unsafely: |
      set(CMAKE_CUDA_STANDARD 17)
      add_executable(app main.cu)
      set_property(TARGET app PROPERTY CUDA_ARCHITECTURES 80)
  an append to FindCUDA's flags:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -O3)
      set(CUDA_NVCC_FLAG ${CUDA_NVCC_FLAG} -lineinfo) #~ warning: did you mean `CUDA_NVCC_FLAGS`
      cuda_add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -O3)
      set(CUDA_NVCC_FLAGS ${CUDA_NVCC_FLAGS} -lineinfo)
      cuda_add_executable(app main.cu)
  renaming would overwrite the real setting:
    cmake: |
      set(CMAKE_CUDA_FLAGS "-O3")
      set(CMAKE_CUDA_FLAG "-lineinfo") #~ warning
      add_executable(app main.cu)
  the project reads it:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURE 80)
      add_executable(app main.cu)
      set_property(TARGET app PROPERTY CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURE})
  it is read only in the other branch:
    cmake: |
      if(WIN32)
        set(CUDA_ARCHITECTURES 80)
      else()
        set(CMAKE_CUDA_ARCHITECTURES ${CUDA_ARCHITECTURES})
      endif()
      add_executable(app main.cu)
  a template reads it:
    cmake: |
      set(CUDA_ARCHITECTURES 80)
      configure_file(config.h.in config.h)
      add_executable(app main.cu)
    files:
      config.h.in: |
        #define GPUS "@CUDA_ARCHITECTURES@"
  real names:
    cmake: |
      set(CMAKE_CUDA_FLAGS_DEBUG -G)
      set(CMAKE_CUDA_COMPILER_AR ar)
      set(CMAKE_CXX_STANDARD 17)
      add_executable(app main.cu)
