prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  after project():
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75 80) #~ note: `75;80` hides
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.20)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
        set(CMAKE_CUDA_ARCHITECTURES "75;80" CACHE STRING "CUDA architectures")
      endif()
      project(demo CXX CUDA)
      add_executable(app main.cu)
    build: works
  before a CMake that reads CUDAARCHS:
    cmake: |
      cmake_minimum_required(VERSION 3.18)
      set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "" FORCE) #~ note
      project(demo CXX CUDA)
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.18)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES "75" CACHE STRING "CUDA architectures")
      endif()
      project(demo CXX CUDA)
      add_executable(app main.cu)
  through a function and a variable:
    cmake: |
      function(choose gpus)
        set(CMAKE_CUDA_ARCHITECTURES ${gpus} PARENT_SCOPE) #~ note
      endfunction()
      choose(80)
      add_executable(app main.cu)
  a guarded default:
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES 75)
      endif()
      project(demo CXX CUDA)
      add_executable(app main.cu)
  an option of the project's own:
    cmake: |
      set(DEMO_GPUS 75 CACHE STRING "")
      set(CMAKE_CUDA_ARCHITECTURES ${DEMO_GPUS})
      add_executable(app main.cu)
  only in a branch that the user asks for:
    cmake: |
      if(JETSON)
        set(CMAKE_CUDA_ARCHITECTURES 87)
      endif()
      add_executable(app main.cu)
  in both of two exclusive branches:
    cmake: |
      if(WIN32)
        set(CMAKE_CUDA_ARCHITECTURES 86) #~ note
      else()
        set(CMAKE_CUDA_ARCHITECTURES 80)
      endif()
      add_executable(app main.cu)
