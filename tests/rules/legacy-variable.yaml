prelude: |
  cmake_minimum_required(VERSION 3.10)
  project(demo CXX)
cases:
  inputs and results:
    cmake: |
      find_package(CUDA)
      if(CUDA_FOUND) #~ warning: `CUDA_FOUND`
        set(CUDA_NVCC_FLAGS ${CUDA_NVCC_FLAGS} -O3) #~ warning: `CUDA_NVCC_FLAGS`
      else()
        message(STATUS "CUDA_FOUND is off")
      endif(CUDA_FOUND)
  through a function:
    cmake: |
      find_package(CUDA REQUIRED)
      function(link name)
        set(libraries ${CUDA_curand_LIBRARY}) #~ warning
        target_link_libraries(${name} ${libraries})
      endfunction()
  names of the project's own:
    cmake: |
      find_package(CUDA REQUIRED)
      set(CUDA_ARCH 80)
      set(CUDA_SOURCES a.cu)
  without FindCUDA:
    cmake: |
      enable_language(CUDA)
      set(CUDA_NVCC_FLAGS -lineinfo)
      add_executable(app main.cu)
      target_compile_options(app PRIVATE ${CUDA_NVCC_FLAGS})
