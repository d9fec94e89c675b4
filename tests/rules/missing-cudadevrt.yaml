prelude: |
  cmake_minimum_required(VERSION 3.10)
  project(demo CXX)
  find_package(CUDA REQUIRED)
files:
  nested.cu: |
    __global__ void child() {}
    __global__ void parent() { child<<<1, 1>>>(); }
    int main() { parent<<<1, 1>>>(); }
cases:
  a launch from a kernel:
    cmake: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app nested.cu) #~ error: launches a kernel from device code
      target_link_libraries(app ${CUDA_LIBRARIES} m)
    fixed: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app nested.cu)
      target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
      target_link_libraries(app ${CUDA_LIBRARIES} m)
    build: fails
  through a function and a variable:
    cmake: |
      set(CUDA_LINK_LIBRARIES_KEYWORD PRIVATE)
      function(add_program name)
        set(CUDA_SEPARABLE_COMPILATION ON)
        cuda_add_executable(${name} ${ARGN})
      endfunction()
      set(sources nested.cu)
      add_program(app ${sources}) #~ error
    fixed: |
      set(CUDA_LINK_LIBRARIES_KEYWORD PRIVATE)
      function(add_program name)
        set(CUDA_SEPARABLE_COMPILATION ON)
        cuda_add_executable(${name} ${ARGN})
        target_link_libraries(${name} ${CUDA_LINK_LIBRARIES_KEYWORD} ${CUDA_cudadevrt_LIBRARY})
      endfunction()
      set(sources nested.cu)
      add_program(app ${sources})
    build: fails
  linked only behind an option:
    cmake: |
      option(WITH_RUNTIME "" ON)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app nested.cu) #~ warning: WITH_RUNTIME
      if(WITH_RUNTIME)
        target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
      endif()
    fixed: |
      option(WITH_RUNTIME "" ON)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app nested.cu)
      target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
      if(WITH_RUNTIME)
        target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
      endif()
  the flags ask for the library:
    cmake: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app main.cu OPTIONS -lcudadevrt) #~ warning
    fixed: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app main.cu OPTIONS -lcudadevrt)
      target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
  Thrust:
    cmake: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app main.cu) #~ warning
    files:
      main.cu: |
        #include <thrust/sort.h>
        int main() {}
    fixed: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app main.cu)
      target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
  plain separable code:
    cmake: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app main.cu) #~ note
    fixed: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app main.cu)
      target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
    build: works
  linked through a variable:
    cmake: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      set(libraries m ${CUDA_cudadevrt_LIBRARY})
      cuda_add_executable(app nested.cu)
      target_link_libraries(app ${libraries})
    build: works
  a separable library passes it on:
    cmake: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(helper helper.cu)
      cuda_add_executable(app nested.cu)
      target_link_libraries(app helper)
    build: works
  a library that was searched for:
    cmake: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      find_library(DEVICE_RUNTIME cudadevrt)
      cuda_add_executable(app nested.cu)
      target_link_libraries(app ${DEVICE_RUNTIME})
  the linker's flags name it:
    cmake: |
      set(CUDA_SEPARABLE_COMPILATION ON)
      string(APPEND CMAKE_EXE_LINKER_FLAGS " -lcudadevrt")
      cuda_add_executable(app nested.cu)
  exclusive branches:
    cmake: |
      if(USE_RDC)
        set(CUDA_SEPARABLE_COMPILATION ON)
      endif()
      cuda_add_executable(app main.cu)
      if(USE_RDC)
        target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
      endif()
  without FindCUDA there is no variable to link:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_executable(app plain.cu) #~ note
