prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  a dotted number:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 7.5) #~ error: `7.5` is not an architecture
      add_executable(app main.cu)
    fixed: |
      set(CMAKE_CUDA_ARCHITECTURES 75)
      add_executable(app main.cu)
    build: fails
  commas in a property:
    cmake: |
      add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_ARCHITECTURES 75,80) #~ error: `75,80`
    fixed: |
      add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_ARCHITECTURES "75;80")
    build: fails
  nvcc's names through a variable:
    cmake: |
      set(gpus "sm_75 compute_80") #~ error
      set(CMAKE_CUDA_ARCHITECTURES ${gpus})
      add_executable(app main.cu)
    fixed: |
      set(gpus "75;80-virtual")
      set(CMAKE_CUDA_ARCHITECTURES ${gpus})
      add_executable(app main.cu)
  through a function:
    cmake: |
      function(build_for target gpu)
        set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES ${gpu})
      endfunction()
      add_executable(app main.cu)
      build_for(app sm_80) #~ error: `sm_80`
    fixed: |
      function(build_for target gpu)
        set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES ${gpu})
      endfunction()
      add_executable(app main.cu)
      build_for(app 80)
  a value that is also used for something else is not respelt:
    cmake: |
      set(gpu 7.5) #~ error
      set(CMAKE_CUDA_ARCHITECTURES ${gpu})
      add_executable(app main.cu)
      target_compile_definitions(app PRIVATE GPU=${gpu})
  a word of FindCUDA's:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES Auto) #~ error: `Auto`
      add_executable(app main.cu)
    build: fails
  a keyword among numbers:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75 all-major) #~ error: must be the only item
      add_executable(app main.cu)
    build: fails
  an empty list:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES "") #~ error: is empty for `app`
      add_executable(app main.cu)
    build: fails
  an unquoted list spills into the next property:
    cmake: |
      set(gpus 75 80 86)
      add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_ARCHITECTURES ${gpus}) #~ error: only the first
    fixed-unsafely: |
      set(gpus 75 80 86)
      add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_ARCHITECTURES "${gpus}")
    build: works
  a written list spills into the next property:
    cmake: |
      add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_ARCHITECTURES 75 80 CUDA_STANDARD 17) #~ error: only the first
    fixed: |
      add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_ARCHITECTURES "75;80" CUDA_STANDARD 17)
    build: fails
  an unquoted variable with one item:
    cmake: |
      set(gpu 75)
      add_executable(app main.cu)
      set_target_properties(app PROPERTIES CUDA_ARCHITECTURES ${gpu} CUDA_STANDARD 17)
  behind an option:
    cmake: |
      option(OLD_GPU "" OFF)
      if(OLD_GPU)
        set(CMAKE_CUDA_ARCHITECTURES Pascal) #~ warning: when `OLD_GPU` is on
      endif()
      add_executable(app main.cu)
  a number for -arch with FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -arch=75) #~ error: `75` is not valid
      cuda_add_executable(app main.cu)
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      list(APPEND CUDA_NVCC_FLAGS -arch=sm_75)
      cuda_add_executable(app main.cu)
    build: fails
  a real architecture as the source of code:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -gencode arch=sm_75,code=sm_75") #~ error: must be a `compute_NN`
      add_executable(app main.cu)
    fixed: |
      string(APPEND CMAKE_CUDA_FLAGS " -gencode arch=compute_75,code=sm_75")
      add_executable(app main.cu)
    build: fails
  code that is older than its source:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -gencode arch=compute_80,code=sm_75") #~ error: cannot be built from
      add_executable(app main.cu)
    build: fails
  a second -arch overrides the first:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -arch=sm_75") #~ warning: only the last
      string(APPEND CMAKE_CUDA_FLAGS " -arch=sm_80")
      add_executable(app main.cu)
    build: works
  exclusive branches:
    cmake: |
      if(PORTABLE)
        set(CMAKE_CUDA_ARCHITECTURES all-major)
        string(APPEND CMAKE_CUDA_FLAGS " -arch=compute_75 -code=sm_75")
      else()
        set(CMAKE_CUDA_ARCHITECTURES 75 80)
        string(APPEND CMAKE_CUDA_FLAGS " -arch=sm_80")
      endif()
      add_executable(app main.cu)
  dots that are taken out:
    cmake: |
      set(gpus 7.5 8.0)
      string(REPLACE "." "" CMAKE_CUDA_ARCHITECTURES "${gpus}")
      add_executable(app main.cu)
    build: works
  every valid form:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-virtual 90a 100f-real)
      add_executable(app main.cu)
      add_executable(raw main.cu)
      set_property(TARGET raw PROPERTY CUDA_ARCHITECTURES OFF)
  a value from the environment:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES "$ENV{GPUS}")
      add_executable(app main.cu)
  a number that users are to supply:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -gencode arch=compute_$ENV{SM},code=sm_$ENV{SM}")
      add_executable(app main.cu)
  an item that awaits a number from the user:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES $ENV{GPU}-virtual ${OTHER_GPU}-real)
      add_executable(app main.cu)
