prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
files:
  kernels.cu: |
    int launches;
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); ++launches; }
  api.cpp: |
    void run();
    void api() { run(); }
cases:
  a static library:
    cmake: |
      add_library(kernels STATIC kernels.cu) #~ error: go into the shared library `api`
      add_library(api SHARED api.cpp)
      target_link_libraries(api PRIVATE kernels)
    fixed: |
      add_library(kernels STATIC kernels.cu)
      set_target_properties(kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
      add_library(api SHARED api.cpp)
      target_link_libraries(api PRIVATE kernels)
    build: fails
  an object library, through a function and a variable:
    cmake: |
      function(add_part name kind)
        add_library(${name} ${kind} ${ARGN})
      endfunction()
      add_part(kernels OBJECT kernels.cu) #~ error
      set(objects $<TARGET_OBJECTS:kernels>)
      add_part(api MODULE api.cpp ${objects})
    fixed: |
      function(add_part name kind)
        add_library(${name} ${kind} ${ARGN})
      endfunction()
      add_part(kernels OBJECT kernels.cu)
      set_target_properties(kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
      set(objects $<TARGET_OBJECTS:kernels>)
      add_part(api MODULE api.cpp ${objects})
    build: fails
  shared only by the user's choice:
    cmake: |
      option(BUILD_SHARED_LIBS "" OFF)
      add_library(kernels STATIC kernels.cu) #~ warning: BUILD_SHARED_LIBS
      add_library(api api.cpp)
      target_link_libraries(api PRIVATE kernels)
    fixed: |
      option(BUILD_SHARED_LIBS "" OFF)
      add_library(kernels STATIC kernels.cu)
      set_target_properties(kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
      add_library(api api.cpp)
      target_link_libraries(api PRIVATE kernels)
  FindCUDA ignores the property:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      cuda_add_library(kernels STATIC kernels.cu OPTIONS -O2) #~ error
      add_library(api SHARED api.cpp)
      target_link_libraries(api kernels)
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      cuda_add_library(kernels STATIC kernels.cu OPTIONS -Xcompiler=-fPIC -O2)
      add_library(api SHARED api.cpp)
      target_link_libraries(api kernels)
    build: fails
  FindCUDA's objects:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_compile(objects kernels.cu)
      add_library(api SHARED api.cpp ${objects}) #~ error
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_compile(objects kernels.cu OPTIONS -Xcompiler=-fPIC)
      add_library(api SHARED api.cpp ${objects})
    build: fails
  FindCUDA's device link:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(api SHARED api.cpp kernels.cu) #~ error: the device link
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(api SHARED api.cpp kernels.cu OPTIONS -Xcompiler=-fPIC)
    build: fails
  FindCUDA passes the host's flags on:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      string(APPEND CMAKE_CXX_FLAGS " -fPIC")
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(kernels STATIC kernels.cu)
      add_library(api SHARED api.cpp)
      target_link_libraries(api kernels)
    build: works
  FindCUDA's objects for a shared library:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_compile(objects kernels.cu SHARED)
      add_library(api SHARED api.cpp ${objects})
    build: works
  the variable:
    cmake: |
      set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      add_library(kernels STATIC kernels.cu)
      add_library(api SHARED api.cpp)
      target_link_libraries(api PRIVATE kernels)
    build: works
  a flag, through a function:
    cmake: |
      function(relocatable target)
        target_compile_options(${target} PRIVATE "SHELL:-Xcompiler -Wall,-fPIC")
      endfunction()
      add_library(kernels STATIC kernels.cu)
      relocatable(kernels)
      add_library(api SHARED api.cpp)
      target_link_libraries(api PRIVATE kernels)
  both follow the same switch:
    cmake: |
      option(BUILD_SHARED_LIBS "" OFF)
      add_library(kernels kernels.cu)
      add_library(api api.cpp)
      target_link_libraries(api PRIVATE kernels)
  exclusive branches:
    cmake: |
      add_library(kernels STATIC kernels.cu)
      if(WIN32)
        add_library(api SHARED api.cpp)
      else()
        add_library(api STATIC api.cpp)
      endif()
      target_link_libraries(api PRIVATE kernels)
  a variable that the project does not declare takes the flag away:
    cmake: |
      if(NOT FAST_CODE)
        set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      endif()
      add_library(kernels STATIC kernels.cu)
      add_library(api SHARED api.cpp)
      target_link_libraries(api PRIVATE kernels)
  the flag comes from the other library of a cycle:
    cmake: |
      add_library(first STATIC kernels.cu)
      add_library(second STATIC api.cpp)
      target_compile_options(first PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fPIC>)
      target_link_libraries(first PUBLIC second)
      target_link_libraries(second PUBLIC first)
      add_library(one SHARED api.cpp)
      target_link_libraries(one PRIVATE first)
      add_library(user STATIC kernels.cu)
      target_link_libraries(user PRIVATE first)
      add_library(other STATIC kernels.cu)
      target_link_libraries(other PRIVATE second)
      add_library(two SHARED api.cpp)
      target_link_libraries(two PRIVATE user other)
  the library's name comes in a list of arguments:
    cmake: |
      function(add_part folder)
        add_library(${ARGN})
      endfunction()
      add_part(gpu first STATIC first.cu) #~ error
      set(arguments second STATIC second.cu)
      add_library(${arguments}) #~ error
      add_library(api SHARED api.cpp)
      target_link_libraries(api first second)
    fixed: |
      function(add_part folder)
        add_library(${ARGN})
        set_target_properties(${ARGV1} PROPERTIES POSITION_INDEPENDENT_CODE ON)
      endfunction()
      add_part(gpu first STATIC first.cu)
      set(arguments second STATIC second.cu)
      add_library(${arguments})
      set_target_properties(second PROPERTIES POSITION_INDEPENDENT_CODE ON)
      add_library(api SHARED api.cpp)
      target_link_libraries(api first second)
