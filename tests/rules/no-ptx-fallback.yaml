prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  only real architectures:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75-real 86-real) #~ note: than `86`
      add_executable(app main.cu)
  FindCUDA, through a function and a variable:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      function(add_demo name gpu)
        cuda_add_executable(${name} main.cu OPTIONS -gencode arch=compute_${gpu},code=sm_${gpu}) #~ note: than `80`
      endfunction()
      add_demo(app 80)
  PTX only in the other branch:
    cmake: |
      if(WIN32)
        set(CMAKE_CUDA_ARCHITECTURES 86-real) #~ note: on Windows
      else()
        set(CMAKE_CUDA_ARCHITECTURES 86)
      endif()
      add_executable(app main.cu)
  PTX for the newest:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75-real 86)
      add_executable(app main.cu)
  flags that cannot be seen may add PTX:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75-real)
      execute_process(COMMAND ./flags.sh OUTPUT_VARIABLE flags)
      string(APPEND CMAKE_CUDA_FLAGS " ${flags}")
      add_executable(app main.cu)
