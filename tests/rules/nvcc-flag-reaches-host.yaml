prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  a target with both languages:
    cmake: |
      add_executable(app main.cpp kernels.cu)
      target_compile_options(app PRIVATE -O2 --extended-lambda) #~ error: `main.cpp` refuses
    fixed: |
      add_executable(app main.cpp kernels.cu)
      target_compile_options(app PRIVATE -O2 $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
    build: fails
  a public pair reaches a user, through a variable:
    cmake: |
      set(verbose -Xptxas -v) #~ error: `-Xptxas -v`
      add_library(kernels kernels.cu)
      target_compile_options(kernels PUBLIC ${verbose})
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
    fixed: |
      set(verbose $<$<COMPILE_LANGUAGE:CUDA>:-Xptxas> $<$<COMPILE_LANGUAGE:CUDA>:-v>)
      add_library(kernels kernels.cu)
      target_compile_options(kernels PUBLIC ${verbose})
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
    build: fails
  a SHELL group, through a function:
    cmake: |
      function(tune target)
        target_compile_options(${target} PRIVATE "SHELL:--threads 2 --use_fast_math") #~ error #~ error
      endfunction()
      add_executable(app main.cpp kernels.cu)
      tune(app)
    fixed: |
      function(tune target)
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:--threads 2 --use_fast_math>")
      endfunction()
      add_executable(app main.cpp kernels.cu)
      tune(app)
    build: fails
  one of nvcc's kinds of warning:
    cmake: |
      add_compile_options(-Werror=cross-execution-space-call) #~ error
      add_executable(app main.cpp kernels.cu)
    fixed: |
      add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Werror=cross-execution-space-call>)
      add_executable(app main.cpp kernels.cu)
    build: fails
  the C++ flags with FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -arch=sm_75") #~ error
      cuda_add_executable(app main.cpp kernels.cu)
    build: fails
  only CUDA sources:
    cmake: |
      add_library(kernels kernels.cu)
      target_compile_options(kernels PRIVATE --extended-lambda)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
  flags that GCC takes too:
    cmake: |
      add_executable(app main.cpp kernels.cu)
      target_compile_options(app PRIVATE -lineinfo --std=c++17 -Wno-deprecated-gpu-targets -Werror=reorder)
    build: works
  a C++ file that is compiled as CUDA:
    cmake: |
      set_source_files_properties(main.cpp PROPERTIES LANGUAGE CUDA)
      add_executable(app main.cpp)
      target_compile_options(app PRIVATE --extended-lambda)
  the C++ compiler is nvcc:
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      set(CMAKE_CXX_COMPILER nvcc_wrapper)
      project(demo CXX CUDA)
      add_executable(app main.cpp kernels.cu)
      target_compile_options(app PRIVATE --extended-lambda)
  exclusive branches:
    cmake: |
      if(WITH_GPU)
        set(sources main.cu)
        add_compile_options(--extended-lambda)
      else()
        set(sources main.cpp)
      endif()
      add_executable(app ${sources})
  only on Windows, where the compiler warns:
    cmake: |
      add_executable(app main.cu host.cpp)
      if(WIN32)
        target_compile_options(app PRIVATE -Xcompiler /wd4819)
      endif()
  an expression with a blank ends in a list that users may set:
    cmake: |
      set(GPUS 75 80 CACHE STRING "")
      foreach(gpu ${GPUS})
        list(APPEND flags -gencode=arch=compute_${gpu},code=sm_${gpu})
      endforeach()
      add_executable(app main.cu host.cpp)
      target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>: ${flags}>)
  the options of a CUDA source that nothing compiles:
    cmake: |
      add_executable(app main.cu host.cpp unused.cu)
      set_source_files_properties(unused.cu PROPERTIES HEADER_FILE_ONLY ON COMPILE_OPTIONS --expt-relaxed-constexpr)
