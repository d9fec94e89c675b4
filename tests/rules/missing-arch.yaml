prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  the language:
    cmake: |
      add_executable(app main.cu) #~ note: `app` is built for nvcc's default
      add_executable(other main.cu)
  FindCUDA, through a function:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      function(add_demo name)
        cuda_add_executable(${name} main.cu) #~ note
      endfunction()
      add_demo(app)
  a flag from a variable:
    cmake: |
      set(gpu -arch=sm_80)
      add_executable(app main.cu)
      target_compile_options(app PRIVATE ${gpu})
  a choice in each branch:
    cmake: |
      add_executable(app main.cu)
      if(WIN32)
        set_property(TARGET app PROPERTY CUDA_ARCHITECTURES 86)
      else()
        set_property(TARGET app PROPERTY CUDA_ARCHITECTURES 80)
      endif()
  code that cannot be read may choose:
    cmake: |
      include(${TOOLS}/Gpus.cmake)
      add_executable(app main.cu)
  no CUDA sources:
    cmake: |
      add_executable(app main.cpp)
