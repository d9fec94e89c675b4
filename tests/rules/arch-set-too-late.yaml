prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  a guarded default after project():
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX CUDA)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES 80) #~ error: never applies
      endif()
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.20)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
        set(CMAKE_CUDA_ARCHITECTURES 80)
      endif()
      project(demo CXX CUDA)
      add_executable(app main.cu)
    build: works
  a cached default after enable_language():
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX)
      enable_language(CUDA)
      set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "") #~ error: never applies
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX)
      set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "")
      enable_language(CUDA)
      add_executable(app main.cu)
  a default from a variable:
    cmake: |
      set(gpus 75 80)
      if(NOT CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES ${gpus}) #~ error: never applies
      endif()
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX)
      set(gpus 75 80)
      if(NOT CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
        set(CMAKE_CUDA_ARCHITECTURES ${gpus})
      endif()
      enable_language(CUDA)
      add_executable(app main.cu)
    build: works
  a default in a macro:
    cmake: |
      macro(choose_gpus)
        if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
          set(CMAKE_CUDA_ARCHITECTURES 80) #~ error: never applies
        endif()
      endmacro()
      choose_gpus()
      add_executable(app main.cu)
  after a target that a function makes:
    cmake: |
      function(add_demo name)
        add_executable(${name} main.cu)
      endfunction()
      add_demo(app)
      set(CMAKE_CUDA_ARCHITECTURES 80) #~ error: after `app` is made
    fixed-unsafely: |
      function(add_demo name)
        add_executable(${name} main.cu)
      endfunction()
      set(CMAKE_CUDA_ARCHITECTURES 80)
      add_demo(app)
  after a subdirectory:
    cmake: |
      add_subdirectory(src)
      set(CMAKE_CUDA_ARCHITECTURES 80) #~ error: after `app` is made
    files:
      src/CMakeLists.txt: |
        add_executable(app main.cu)
    fixed-unsafely: |
      set(CMAKE_CUDA_ARCHITECTURES 80)
      add_subdirectory(src)
  a plain set() before the targets:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 80)
      add_executable(app main.cu)
  an old policy version caches no default:
    cmake: |
      cmake_minimum_required(VERSION 3.17)
      project(demo CXX CUDA)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES 80)
      endif()
      add_executable(app main.cu)
  the target has a list of its own:
    cmake: |
      add_executable(app main.cu)
      set(CMAKE_CUDA_ARCHITECTURES 80)
      set_property(TARGET app PROPERTY CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES})
  a subproject that can also be built alone:
    cmake: |
      add_subdirectory(vendor)
    files:
      vendor/CMakeLists.txt: |
        if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
          set(CMAKE_CUDA_ARCHITECTURES 80)
        endif()
        project(vendor CXX CUDA)
        add_library(vendor kernels.cu)
  exclusive branches:
    cmake: |
      if(DEMO)
        add_executable(app main.cu)
      else()
        set(CMAKE_CUDA_ARCHITECTURES 80)
      endif()
  a default that is set in time is repeated behind a further test:
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.24 AND NOT CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES all-major)
      endif()
      project(demo CXX CUDA)
      if(NOT CMAKE_CUDA_ARCHITECTURES)
        if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.24)
          set(CMAKE_CUDA_ARCHITECTURES all-major)
        endif()
      endif()
      add_executable(app main.cu)
