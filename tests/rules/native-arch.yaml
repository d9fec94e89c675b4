prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  the variable:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES native) #~ note: needs a GPU
      add_executable(app main.cu)
  a flag, through a function and a variable:
    cmake: |
      set(gpu -arch=native) #~ note
      function(tune target)
        target_compile_options(${target} PRIVATE ${gpu})
      endfunction()
      add_executable(app main.cu)
      tune(app)
  only on request:
    cmake: |
      option(THIS_GPU "" OFF)
      if(THIS_GPU)
        set(CMAKE_CUDA_ARCHITECTURES native)
      else()
        set(CMAKE_CUDA_ARCHITECTURES 80)
      endif()
      add_executable(app main.cu)
  the host's -march:
    cmake: |
      add_executable(app main.cu)
      target_compile_options(app PRIVATE -march=native)
