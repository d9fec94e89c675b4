prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
files:
  kernels.cu: |
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); }
  main.cpp: |
    void run();
    int main() { run(); }
cases:
  separable, in a library and the program:
    cmake: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_library(kernels STATIC kernels.cu)
      add_executable(app main.cpp kernels.cu) #~ error: as relocatable code
      target_link_libraries(app PRIVATE kernels)
    fixed: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_library(kernels STATIC kernels.cu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
    build: fails
  the same copy twice, through another library:
    cmake: |
      add_library(kernels STATIC kernels.cu)
      add_library(api INTERFACE)
      target_link_libraries(api INTERFACE kernels)
      add_executable(app main.cpp kernels.cu) #~ warning
      target_link_libraries(app PRIVATE api)
    fixed: |
      add_library(kernels STATIC kernels.cu)
      add_library(api INTERFACE)
      target_link_libraries(api INTERFACE kernels)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE api)
    build: works
  the program's copy has a flag of its own:
    cmake: |
      add_library(kernels STATIC kernels.cu)
      add_executable(app main.cpp kernels.cu) #~ error: once with `--use_fast_math`
      target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
      target_link_libraries(app PRIVATE kernels)
    fixed-unsafely: |
      add_library(kernels STATIC kernels.cu)
      add_executable(app main.cpp)
      target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
      target_link_libraries(app PRIVATE kernels)
  from a variable of its own:
    cmake: |
      add_library(kernels STATIC kernels.cu)
      set(sources
        main.cpp
        kernels.cu)
      add_executable(app ${sources}) #~ warning
      target_link_libraries(app PRIVATE kernels)
    fixed: |
      add_library(kernels STATIC kernels.cu)
      set(sources
        main.cpp)
      add_executable(app ${sources})
      target_link_libraries(app PRIVATE kernels)
  from a glob:
    cmake: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_library(kernels STATIC kernels.cu)
      file(GLOB sources *.cpp *.cu)
      add_executable(app ${sources}) #~ error
      target_link_libraries(app PRIVATE kernels)
    fixed: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_library(kernels STATIC kernels.cu)
      file(GLOB sources *.cpp *.cu)
      list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu")
      add_executable(app ${sources})
      target_link_libraries(app PRIVATE kernels)
    build: fails
  from a glob of another folder:
    cmake: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_library(kernels STATIC kernels.cu)
      add_subdirectory(app)
    files:
      app/CMakeLists.txt: |
        file(GLOB sources ../*.cpp ../*.cu)
        add_executable(app ${sources}) #~ error
        target_link_libraries(app PRIVATE kernels)
    fixed:
      app/CMakeLists.txt: |
        file(GLOB sources ../*.cpp ../*.cu)
        list(FILTER sources EXCLUDE REGEX "/kernels\\.cu\$")
        add_executable(app ${sources})
        target_link_libraries(app PRIVATE kernels)
    build: fails
  from a variable that the library reads later:
    cmake: |
      set(device kernels.cu)
      add_executable(app main.cpp ${device}) #~ warning
      add_library(kernels STATIC ${device})
      target_link_libraries(app PRIVATE kernels)
    fixed: |
      set(device kernels.cu)
      set(device_app ${device})
      list(REMOVE_ITEM device_app kernels.cu)
      add_executable(app main.cpp ${device_app})
      add_library(kernels STATIC ${device})
      target_link_libraries(app PRIVATE kernels)
    build: works
  through a function:
    cmake: |
      add_library(kernels STATIC kernels.cu)
      function(add_program name)
        add_executable(${name} ${ARGN}) #~ warning
        target_link_libraries(${name} PRIVATE kernels)
      endfunction()
      add_program(app main.cpp kernels.cu)
      add_program(other main.cpp)
    fixed: |
      add_library(kernels STATIC kernels.cu)
      function(add_program name)
        add_executable(${name} ${ARGN})
        target_link_libraries(${name} PRIVATE kernels)
      endfunction()
      add_program(app main.cpp)
      add_program(other main.cpp)
  an object library:
    cmake: |
      add_library(kernels OBJECT kernels.cu)
      add_executable(app main.cpp kernels.cu $<TARGET_OBJECTS:kernels>) #~ error
    fixed: |
      add_library(kernels OBJECT kernels.cu)
      add_executable(app main.cpp $<TARGET_OBJECTS:kernels>)
    build: fails
  two libraries:
    cmake: |
      add_library(left STATIC kernels.cu) #~ warning: by `left` and by `right`
      add_library(right STATIC kernels.cu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE left right)
  a shared library of FindCUDA's:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_library(kernels SHARED kernels.cu)
      cuda_add_executable(app main.cpp kernels.cu) #~ warning
      target_link_libraries(app kernels)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_library(kernels SHARED kernels.cu)
      cuda_add_executable(app main.cpp)
      target_link_libraries(app kernels)
    build: works
  a macro picks the names:
    cmake: |
      add_library(single STATIC scale.cu)
      add_library(double STATIC scale.cu)
      target_compile_definitions(single PRIVATE REAL=float)
      target_compile_definitions(double PRIVATE REAL=double)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE single double)
    files:
      scale.cu: |
        __global__ void scale(REAL* x) { *x *= 2; }
    build: works
  a macro changes only the body:
    cmake: |
      add_library(kernels STATIC scale.cu)
      target_compile_definitions(kernels PRIVATE FACTOR=2)
      add_executable(app main.cu scale.cu) #~ error: once with `-DFACTOR=2`
      target_link_libraries(app PRIVATE kernels)
    files:
      scale.cu: |
        __global__ void scale(int* x) {
        #ifdef FACTOR
          *x *= FACTOR;
        #endif
        }
    fixed-unsafely: |
      add_library(kernels STATIC scale.cu)
      target_compile_definitions(kernels PRIVATE FACTOR=2)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE kernels)
  two programs:
    cmake: |
      add_executable(one main.cpp kernels.cu)
      add_executable(two main.cpp kernels.cu)
  exclusive branches:
    cmake: |
      add_library(kernels STATIC kernels.cu)
      add_executable(app main.cpp)
      if(MONOLITHIC)
        target_sources(app PRIVATE kernels.cu)
      else()
        target_link_libraries(app PRIVATE kernels)
      endif()
  a flag that is not known is no sure difference:
    cmake: |
      execute_process(COMMAND flags OUTPUT_VARIABLE extra)
      add_library(kernels STATIC kernels.cu)
      target_compile_options(kernels PRIVATE ${extra})
      add_executable(app main.cpp kernels.cu) #~ warning
      target_link_libraries(app PRIVATE kernels)
    fixed-unsafely: |
      execute_process(COMMAND flags OUTPUT_VARIABLE extra)
      add_library(kernels STATIC kernels.cu)
      target_compile_options(kernels PRIVATE ${extra})
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
  a macro picks the names, behind an option:
    cmake: |
      option(USE_GPU "" OFF)
      add_executable(app main.cpp)
      if(USE_GPU)
        foreach(size 16 64)
          add_library(sum${size} OBJECT sum.cu)
          target_compile_definitions(sum${size} PRIVATE NAME=sum${size})
          target_link_libraries(app sum${size})
        endforeach()
      endif()
    files:
      sum.cu: |
        void NAME() {}
  the program's copy has a setting of its own under an option:
    cmake: |
      option(FAST "" OFF)
      add_library(kernels STATIC kernels.cu)
      add_executable(app main.cpp kernels.cu) #~ warning
      target_link_libraries(app PRIVATE kernels)
      if(FAST)
        target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
      endif()
    fixed-unsafely: |
      option(FAST "" OFF)
      add_library(kernels STATIC kernels.cu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
      if(FAST)
        target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
      endif()
