prelude: |
  cmake_minimum_required(VERSION 3.10)
  project(demo CXX)
cases:
  by the range of the minimum:
    cmake: |
      cmake_minimum_required(VERSION 3.10...3.28)
      project(demo CXX)
      find_package(CUDA REQUIRED) #~ error: this fails
  through a function and a variable:
    cmake: |
      set(policies 3.27)
      cmake_policy(VERSION ${policies})
      function(search)
        find_package(CUDA) #~ error: never found
      endfunction()
      search()
  with the old policy:
    cmake: |
      cmake_minimum_required(VERSION 3.28)
      project(demo CXX)
      cmake_policy(SET CMP0146 OLD)
      find_package(CUDA REQUIRED)
  only for an old CMake:
    cmake: |
      cmake_minimum_required(VERSION 3.10...3.28)
      project(demo CXX)
      if(CMAKE_VERSION VERSION_LESS 3.17)
        find_package(CUDA REQUIRED)
      else()
        find_package(CUDAToolkit REQUIRED)
      endif()
