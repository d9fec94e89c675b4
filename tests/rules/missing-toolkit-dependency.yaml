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
  host.cpp: |
    #include <cuda_runtime.h>
    int main() { return cudaDeviceSynchronize(); }
cases:
  a C++ file includes the runtime's header:
    cmake: |
      add_executable(app host.cpp kernels.cu) #~ error: includes `cuda_runtime.h`
    fixed: |
      find_package(CUDAToolkit REQUIRED)
      add_executable(app host.cpp kernels.cu)
      target_link_libraries(app PRIVATE CUDA::cudart_static)
    build: fails
  in a header, through a function and a variable:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      function(add_program name)
        add_executable(${name} ${ARGN})
        target_link_libraries(${name} m)
      endfunction()
      set(sources blas.cpp)
      add_program(app ${sources}) #~ error: includes `cublas_v2.h`
      add_program(other main.cpp kernels.cu)
    files:
      blas.cpp: |
        #include "blas.h"
        int main() { cublasHandle_t handle; return cublasCreate(&handle); }
      blas.h: |
        #include <cublas_v2.h>
    fixed: |
      find_package(CUDAToolkit REQUIRED)
      function(add_program name)
        add_executable(${name} ${ARGN})
        target_link_libraries(${name} m)
      endfunction()
      set(sources blas.cpp)
      add_program(app ${sources})
      target_link_libraries(app CUDA::cublas)
      add_program(other main.cpp kernels.cu)
    build: fails
  a library keeps the toolkit to itself:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_library(kernels kernels.cu)
      target_link_libraries(kernels PRIVATE CUDA::cudart)
      add_executable(app host.cpp) #~ error
      target_link_libraries(app PRIVATE kernels)
    fixed: |
      find_package(CUDAToolkit REQUIRED)
      add_library(kernels kernels.cu)
      target_link_libraries(kernels PRIVATE CUDA::cudart)
      add_executable(app host.cpp)
      target_link_libraries(app PRIVATE CUDA::cudart)
      target_link_libraries(app PRIVATE kernels)
    build: fails
  a library passes it on:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_library(kernels kernels.cu)
      target_link_libraries(kernels PUBLIC CUDA::cudart)
      link_libraries(kernels)
      add_executable(app host.cpp)
    build: works
  the language's include directories:
    cmake: |
      set(folders ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
      add_executable(app host.cpp kernels.cu)
      include_directories(${folders})
    build: works
  FindCUDA gives them to the whole directory:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      add_executable(app host.cpp)
      cuda_add_library(kernels kernels.cu)
      target_link_libraries(app kernels)
    build: works
  FindCUDA gives them to no other directory:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      add_subdirectory(gpu)
      add_executable(app host.cpp) #~ error
      target_link_libraries(app kernels)
    files:
      gpu/CMakeLists.txt: |
        cuda_add_library(kernels ../kernels.cu)
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      add_subdirectory(gpu)
      add_executable(app host.cpp)
      target_include_directories(app PRIVATE ${CUDA_INCLUDE_DIRS})
      target_link_libraries(app kernels)
    build: fails
  a macro hides the include:
    cmake: |
      add_executable(app guarded.cpp)
    files:
      guarded.cpp: |
        #ifdef __CUDACC__
        #include <cuda_runtime.h>
        #endif
        int main() {}
  a package may bring the headers:
    cmake: |
      find_package(Torch REQUIRED)
      add_executable(app host.cpp)
      target_link_libraries(app PRIVATE torch)
  exclusive branches:
    cmake: |
      if(USE_GPU)
        find_package(CUDAToolkit REQUIRED)
        add_executable(app host.cpp)
        target_link_libraries(app PRIVATE CUDA::cudart)
      else()
        add_executable(app main.cpp)
      endif()
  Thrust with FindCUDA and CUDA 13:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app sort.cpp kernels.cu) #~ error: CUDA 13 has moved
    files:
      sort.cpp: |
        #include <thrust/version.h>
        int main() {}
    args: --cuda-version 13.0
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app sort.cpp kernels.cu)
      target_include_directories(app PRIVATE "${CUDA_TOOLKIT_INCLUDE}/cccl")
  a toolkit target that nothing has found:
    cmake: |
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE CUDA::curand) #~ error: does not exist here
    fixed: |
      find_package(CUDAToolkit REQUIRED)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE CUDA::curand)
    build: fails
  a toolkit target that a sibling has found:
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX)
      add_subdirectory(gpu)
      add_executable(app host.cpp)
      target_link_libraries(app PRIVATE CUDA::cudart) #~ error
    files:
      gpu/CMakeLists.txt: |
        find_package(CUDAToolkit REQUIRED)
    fixed: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX)
      add_subdirectory(gpu)
      find_package(CUDAToolkit REQUIRED)
      add_executable(app host.cpp)
      target_link_libraries(app PRIVATE CUDA::cudart)
    build: fails
  a toolkit target that is found later:
    cmake: |
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE CUDA::curand)
      find_package(CUDAToolkit REQUIRED)
    build: works
  the runtime, with CUDA enabled only below the program:
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX)
      add_subdirectory(gpu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels) #~ error: nothing links the CUDA runtime
    files:
      gpu/CMakeLists.txt: |
        enable_language(CUDA)
        add_library(kernels STATIC ../kernels.cu)
    fixed:
      gpu/CMakeLists.txt: |
        enable_language(CUDA)
        find_package(CUDAToolkit REQUIRED)
        add_library(kernels STATIC ../kernels.cu)
        target_link_libraries(kernels PRIVATE CUDA::cudart_static)
    build: fails
  the runtime, with FindCUDA's objects:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_compile(objects kernels.cu)
      add_executable(app main.cpp ${objects}) #~ error: nothing links the CUDA runtime
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_compile(objects kernels.cu)
      add_executable(app main.cpp ${objects})
      target_link_libraries(app PRIVATE ${CUDA_LIBRARIES})
    build: fails
  a package:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_library(kernels STATIC kernels.cu)
      target_link_libraries(kernels PRIVATE CUDA::curand)
      install(TARGETS kernels EXPORT targets)
      install(EXPORT targets FILE demoTargets.cmake DESTINATION lib/cmake/demo)
      include(CMakePackageConfigHelpers)
      configure_package_config_file(config.cmake.in demoConfig.cmake INSTALL_DESTINATION lib/cmake/demo)
    files:
      config.cmake.in: |
        @PACKAGE_INIT@
        include("${CMAKE_CURRENT_LIST_DIR}/@PROJECT_NAME@Targets.cmake") #~ error: never finds the toolkit
    fixed:
      config.cmake.in: |
        @PACKAGE_INIT@
        include(CMakeFindDependencyMacro)
        find_dependency(CUDAToolkit)
        include("${CMAKE_CURRENT_LIST_DIR}/@PROJECT_NAME@Targets.cmake")
    build: works
  a package that is only the export:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_library(kernels STATIC kernels.cu)
      target_link_libraries(kernels PUBLIC CUDA::curand)
      install(TARGETS kernels EXPORT demoConfig)
      install(EXPORT demoConfig DESTINATION lib/cmake/demo) #~ error: only this export
  a package of a shared library that keeps the toolkit to itself:
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_library(kernels SHARED kernels.cu)
      target_link_libraries(kernels PRIVATE CUDA::curand)
      install(TARGETS kernels EXPORT demoConfig)
      install(EXPORT demoConfig DESTINATION lib/cmake/demo)
  a C++ program calls the runtime beside a shared library:
    cmake: |
      add_library(kernels SHARED kernels.cu)
      add_executable(app host.cpp) #~ error: calls the CUDA runtime
      target_include_directories(app PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
      target_link_libraries(app PRIVATE kernels)
    fixed: |
      find_package(CUDAToolkit REQUIRED)
      add_library(kernels SHARED kernels.cu)
      add_executable(app host.cpp)
      target_link_libraries(app PRIVATE CUDA::cudart_static)
      target_include_directories(app PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
      target_link_libraries(app PRIVATE kernels)
    build: fails
  a link that tests for its target:
    cmake: |
      add_executable(app main.cu)
      if(TARGET CUDA::curand)
        target_link_libraries(app PRIVATE CUDA::curand)
      endif()
  an option that refines another:
    cmake: |
      option(USE_CUDA "" OFF)
      option(USE_NVTX "" OFF)
      add_executable(app main.cu)
      if(USE_CUDA)
        find_package(CUDAToolkit REQUIRED)
      endif()
      if(USE_NVTX)
        target_link_libraries(app PRIVATE CUDA::nvtx3)
      endif()
  a search that never runs:
    cmake: |
      if(CUDA_FOUND)
        add_executable(app host.cpp)
      endif()
  a package that asks its user to find the toolkit:
    files:
      demoConfig.cmake.in: |
        if(NOT CUDAToolkit_FOUND)
          message(FATAL_ERROR "find CUDAToolkit first")
        endif()
        include(${CMAKE_CURRENT_LIST_DIR}/demoTargets.cmake)
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_library(kernels STATIC kernels.cu)
      target_link_libraries(kernels PUBLIC CUDA::curand)
      install(TARGETS kernels EXPORT demoTargets)
      install(EXPORT demoTargets DESTINATION lib/cmake/demo)
      configure_file(demoConfig.cmake.in demoConfig.cmake @ONLY)
  the package of a bundled library loads only its own export:
    files:
      bundled/Config.cmake.in: |
        include(${CMAKE_CURRENT_LIST_DIR}/@export_name@.cmake)
      bundled/CMakeLists.txt: |
        set(export_name bundledTargets)
        add_library(bundled INTERFACE)
        install(TARGETS bundled EXPORT ${export_name})
        install(EXPORT ${export_name} DESTINATION lib/cmake/bundled)
        configure_file(Config.cmake.in bundledConfig.cmake @ONLY)
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_subdirectory(bundled)
      add_library(kernels STATIC kernels.cu)
      target_link_libraries(kernels PUBLIC CUDA::curand)
      install(TARGETS kernels EXPORT demoTargets)
      install(EXPORT demoTargets DESTINATION lib/cmake/demo)
