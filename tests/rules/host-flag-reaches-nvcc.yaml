prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  a warning flag with FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_NVCC_FLAGS "-Xcompiler -Wall -fPIC") #~ error: `-fPIC`
      cuda_add_executable(app main.cu OPTIONS -march=native) #~ error: `-march=native`
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_NVCC_FLAGS "-Xcompiler -Wall -Xcompiler=-fPIC")
      cuda_add_executable(app main.cu OPTIONS -Xcompiler=-march=native)
    build: fails
  the C++ flags copied into FindCUDA's:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CMAKE_CXX_FLAGS "-Wall") #~ error: `-Wall`
      list(APPEND CUDA_NVCC_FLAGS ${CMAKE_CXX_FLAGS})
      cuda_add_executable(app main.cu)
    build: fails
  -Werror takes the next argument:
    cmake: |
      add_compile_options(-Wall -Werror -Wextra) #~ error: `-Werror`
      add_executable(app main.cpp kernels.cu)
    fixed: |
      add_compile_options(-Wall $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-Werror -Wextra)
      add_executable(app main.cpp kernels.cu)
    build: fails
  through a variable and a library:
    cmake: |
      set(fast -Ofast) #~ error: `-Ofast`
      add_library(tuning INTERFACE)
      target_compile_options(tuning INTERFACE ${fast})
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE tuning)
    fixed: |
      set(fast $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-Ofast)
      add_library(tuning INTERFACE)
      target_compile_options(tuning INTERFACE ${fast})
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE tuning)
    build: fails
  a standard, through a function:
    cmake: |
      function(modernise target)
        target_compile_options(${target} PRIVATE -std=gnu++17) #~ error: `-std=gnu++17`
      endfunction()
      add_executable(app main.cpp kernels.cu)
      modernise(app)
    fixed: |
      function(modernise target)
        target_compile_options(${target} PRIVATE $<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:-std=gnu++17>)
      endfunction()
      add_executable(app main.cpp kernels.cu)
      modernise(app)
    build: fails
  in the language's flags:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -Werror=return-type") #~ error
      add_executable(app main.cu)
    fixed: |
      string(APPEND CMAKE_CUDA_FLAGS " -Xcompiler=-Werror=return-type")
      add_executable(app main.cu)
    build: fails
  a flag of MSVC's:
    cmake: |
      add_executable(app main.cu)
      if(MSVC)
        target_compile_options(app PRIVATE /bigobj) #~ error: with MSVC
      endif()
    fixed: |
      add_executable(app main.cu)
      if(MSVC)
        target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>/bigobj)
      endif()
  Visual Studio takes definitions and include directories out of the flags:
    cmake: |
      add_executable(app main.cu)
      if(MSVC)
        target_compile_options(app PRIVATE /DNOMINMAX /D USE_GPU /Iinclude)
      endif()
  the language forwards what nvcc does not know:
    cmake: |
      add_compile_options(-Wall -fopenmp -march=native -pthread)
      add_executable(app main.cu)
      target_compile_options(app PRIVATE -Werror all-warnings -Xcompiler -Ofast $<$<COMPILE_LANGUAGE:CXX>:-Os>)
    build: works
  compile options do not reach FindCUDA's sources:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      add_compile_options(-Werror -Ofast)
      set(CMAKE_CXX_FLAGS -Wall)
      cuda_add_executable(app main.cu)
    build: works
  exclusive branches:
    cmake: |
      if(WITH_GPU)
        add_executable(app main.cu)
      else()
        add_compile_options(-Ofast)
        add_executable(app main.cpp)
      endif()
  a branch for Clang as the CUDA compiler:
    cmake: |
      add_executable(app main.cu)
      if(CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
        target_compile_options(app PRIVATE -Werror)
      endif()
      target_compile_options(app PRIVATE $<$<CUDA_COMPILER_ID:Clang>:-Ofast>)
  a list with optional items inside a generator expression:
    cmake: |
      foreach(flag -Werror -Ofast -Os)
        option(USE${flag} "" ON)
        if(USE${flag})
          list(APPEND strict ${flag})
        endif()
      endforeach()
      add_executable(app main.cpp kernels.cu)
      target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${strict}>)
  a branch for a CMake that a later minimum rules out:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX CUDA)
      cmake_minimum_required(VERSION 3.17)
      if(CMAKE_VERSION VERSION_LESS 3.11)
        add_compile_options(-Ofast)
      endif()
      add_executable(app main.cu)
  for a compiler that lacks C++11, which no toolkit takes:
    cmake: |
      include(CheckCXXCompilerFlag)
      check_cxx_compiler_flag(-std=c++11 HAS_CXX11)
      check_cxx_compiler_flag(-std=c++0x HAS_CXX0X)
      if(NOT HAS_CXX11 AND HAS_CXX0X)
        string(APPEND CMAKE_CUDA_FLAGS " -std=c++0x")
      endif()
      add_executable(app main.cu)
    build: works
