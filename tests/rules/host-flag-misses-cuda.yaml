prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
  find_package(OpenMP REQUIRED)
files:
  loop.cu: |
    int main() {
    #pragma omp parallel for
      for (int i = 0; i < 8; ++i) {}
    }
cases:
  the imported target:
    cmake: |
      add_executable(app loop.cu)
      target_link_libraries(app PRIVATE OpenMP::OpenMP_CXX) #~ warning: `loop.cu` runs on one thread
    fixed-unsafely: |
      add_executable(app loop.cu)
      target_link_libraries(app PRIVATE OpenMP::OpenMP_CXX)
      target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
    build: works
  the C++ flags:
    cmake: |
      if(OPENMP_FOUND)
        set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} ${OpenMP_CXX_FLAGS}") #~ warning
      endif()
      add_executable(app loop.cu)
    fixed-unsafely: |
      if(OPENMP_FOUND)
        set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} ${OpenMP_CXX_FLAGS}")
        string(APPEND CMAKE_CUDA_FLAGS " -Xcompiler=${OpenMP_CXX_FLAGS}")
      endif()
      add_executable(app loop.cu)
  from a library, through a function and a variable:
    cmake: |
      set(openmp OpenMP::OpenMP_CXX)
      add_library(threads INTERFACE)
      target_link_libraries(threads INTERFACE ${openmp}) #~ warning
      function(add_program name)
        add_executable(${name} loop.cu)
        target_link_libraries(${name} PRIVATE threads)
      endfunction()
      add_program(app)
    fixed-unsafely: |
      set(openmp OpenMP::OpenMP_CXX)
      add_library(threads INTERFACE)
      target_link_libraries(threads INTERFACE ${openmp})
      function(add_program name)
        add_executable(${name} loop.cu)
        target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
        target_link_libraries(${name} PRIVATE threads)
      endfunction()
      add_program(app)
    build: works
  FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      find_package(OpenMP REQUIRED)
      cuda_add_executable(app loop.cu)
      target_link_libraries(app OpenMP::OpenMP_CXX) #~ warning
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      find_package(OpenMP REQUIRED)
      cuda_add_executable(app loop.cu OPTIONS -Xcompiler=${OpenMP_CXX_FLAGS})
      target_link_libraries(app OpenMP::OpenMP_CXX)
    build: works
  FindCUDA passes the C++ flags on:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      string(APPEND CMAKE_CXX_FLAGS " -fopenmp")
      cuda_add_executable(app loop.cu)
  an option for every language:
    cmake: |
      add_executable(app loop.cu)
      target_compile_options(app PRIVATE -fopenmp)
      target_link_libraries(app PRIVATE OpenMP::OpenMP_CXX)
  the pragma is in a template that the file does not use:
    cmake: |
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE OpenMP::OpenMP_CXX)
    files:
      main.cu: |
        template <class T> void clear(T* items) {
        #pragma omp parallel for
          for (int i = 0; i < 8; ++i) items[i] = 0;
        }
        int main() {}
  OpenMP is not asked for:
    cmake: |
      add_executable(app loop.cu)
  exclusive branches:
    cmake: |
      if(ON_GPU)
        add_executable(app loop.cu)
      else()
        add_executable(app main.cpp)
        target_link_libraries(app PRIVATE OpenMP::OpenMP_CXX)
      endif()
  the package is found in a function:
    cmake: |
      function(find_threads)
        find_package(OpenMP REQUIRED)
      endfunction()
      find_threads()
      add_executable(app loop.cu)
      target_link_libraries(app OpenMP::OpenMP_CXX) #~ warning
    fixed-unsafely: |
      function(find_threads)
        find_package(OpenMP REQUIRED)
      endfunction()
      find_threads()
      add_executable(app loop.cu)
      target_link_libraries(app OpenMP::OpenMP_CXX)
      target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
  nvcc gets it for whichever build type is chosen:
    cmake: |
      string(APPEND CMAKE_CXX_FLAGS " -fopenmp")
      add_executable(app loop.cu)
      target_compile_options(app PRIVATE "$<$<CONFIG:${CMAKE_BUILD_TYPE}>:-Xcompiler=-fopenmp>")
