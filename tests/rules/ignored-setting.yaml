prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  FindCUDA's flags on a target of the language:
    cmake: |
      list(APPEND CUDA_NVCC_FLAGS --use_fast_math -lineinfo) #~ warning: does not reach
      add_executable(app main.cu)
    fixed-unsafely: |
      string(APPEND CMAKE_CUDA_FLAGS " --use_fast_math -lineinfo")
      add_executable(app main.cu)
    build: works
  FindCUDA's flags from a variable:
    cmake: |
      set(tuning --use_fast_math -lineinfo)
      set(CUDA_NVCC_FLAGS ${CUDA_NVCC_FLAGS} ${tuning}) #~ warning
      add_executable(app main.cu)
    fixed-unsafely: |
      set(tuning --use_fast_math -lineinfo)
      string(JOIN " " CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}" ${tuning})
      add_executable(app main.cu)
    build: works
  a stale architecture is not revived:
    cmake: |
      set(CUDA_NVCC_FLAGS "-arch=sm_30") #~ warning
      add_executable(app main.cu)
  FindCUDA's switch on a target of the language:
    cmake: |
      set(CUDA_SEPARABLE_COMPILATION ON) #~ warning
      add_executable(app main.cu)
    fixed-unsafely: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_executable(app main.cu)
  the language's settings with FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.18)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CMAKE_CUDA_FLAGS "-lineinfo") #~ warning: FindCUDA does not read it
      cuda_add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON) #~ warning: does not read its
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.18)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -lineinfo)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app main.cu)
      set(CUDA_SEPARABLE_COMPILATION OFF)
    build: works
  the language's architectures and standard with FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.18)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-virtual) #~ warning
      cuda_add_executable(app main.cu)
      set_target_properties(app PROPERTIES OUTPUT_NAME demo CUDA_STANDARD 17) #~ warning
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.18)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_80,code=compute_80)
      cuda_add_executable(app main.cu OPTIONS -std=c++17)
      set_target_properties(app PROPERTIES OUTPUT_NAME demo)
    build: works
  compile options with FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu)
      target_compile_options(app PRIVATE --use_fast_math) #~ warning: does not reach the CUDA sources
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu OPTIONS --use_fast_math)
    build: works
  FindCUDA's flags after the target:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu)
      list(APPEND CUDA_NVCC_FLAGS -lineinfo) #~ warning: once `app` is made
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -lineinfo)
      cuda_add_executable(app main.cu)
  the runtime after FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.13)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_USE_STATIC_CUDA_RUNTIME OFF) #~ warning: once FindCUDA is loaded
      cuda_add_executable(app main.cu)
  the host compiler after the language:
    cmake: |
      set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER}) #~ warning: once CUDA is enabled
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX)
      set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
      enable_language(CUDA)
      add_executable(app main.cu)
    build: works
  the compiler after the language:
    cmake: |
      set(CMAKE_CUDA_COMPILER nvcc) #~ warning: has already chosen
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.20)
      set(CMAKE_CUDA_COMPILER nvcc)
      project(demo CXX CUDA)
      add_executable(app main.cu)
    build: works
  a default after the target:
    cmake: |
      add_executable(app main.cu)
      set(CMAKE_CUDA_STANDARD 17) #~ warning: once `app` is made
    fixed-unsafely: |
      set(CMAKE_CUDA_STANDARD 17)
      add_executable(app main.cu)
  flags that a function takes back:
    cmake: |
      function(add_demo name)
        string(APPEND CMAKE_CUDA_FLAGS " -lineinfo") #~ warning: lost when the function returns
        add_executable(${name} main.cu)
      endfunction()
      add_demo(app)
  flags that a function hands up:
    cmake: |
      function(tune)
        string(APPEND CMAKE_CUDA_FLAGS " -lineinfo")
        set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}" PARENT_SCOPE)
      endfunction()
      add_executable(app main.cu)
      tune()
  the project forwards FindCUDA's variable itself:
    cmake: |
      set(CUDA_NVCC_FLAGS -lineinfo)
      add_executable(app main.cu)
      target_compile_options(app PRIVATE ${CUDA_NVCC_FLAGS})
  exclusive branches:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      if(USE_LANGUAGE)
        set(CMAKE_CUDA_HOST_COMPILER g++)
        enable_language(CUDA)
        set(CMAKE_CUDA_FLAGS -lineinfo)
        add_executable(app main.cu)
      else()
        find_package(CUDA REQUIRED)
        set(CUDA_NVCC_FLAGS -lineinfo)
        cuda_add_executable(app main.cu)
      endif()
  the project forwards it under a computed name:
    cmake: |
      set(CUDA_NVCC_FLAGS_RELEASE -lineinfo)
      add_executable(app main.cu)
      string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
      target_compile_options(app PRIVATE ${CUDA_NVCC_FLAGS_${config}})
