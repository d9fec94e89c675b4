prelude: |
  cmake_minimum_required(VERSION 3.10)
  project(demo CXX)
cases:
  a search:
    cmake: |
      find_package(CUDA 11 REQUIRED) #~ warning: deprecated
    fixed: |
      cmake_minimum_required(VERSION 3.17)
      project(demo CXX)
      find_package(CUDAToolkit 11 REQUIRED)
  through a function and a variable:
    cmake: |
      function(search name)
        find_package(${name} REQUIRED) #~ warning
      endfunction()
      search(CUDA)
      search(Threads)
  a fallback for an old CMake:
    cmake: |
      if(CMAKE_VERSION VERSION_LESS 3.17)
        find_package(CUDA REQUIRED)
      else()
        find_package(CUDAToolkit REQUIRED)
      endif()
  a module of the project's own:
    files:
      cmake/FindCUDA.cmake: |
        find_package(CUDAToolkit)
    cmake: |
      set(CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
      find_package(CUDA)
