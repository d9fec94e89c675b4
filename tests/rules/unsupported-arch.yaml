prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  with no version:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES
        35 #~ warning: CUDA 12.0 and later
        52 #~ note: CUDA 13.0 and later
        80)
      add_executable(app main.cu)
  one of several:
    args: --cuda-version 13.0
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES "70;80") #~ error: CUDA 13.0 cannot
      add_executable(app main.cu)
    fixed: |
      set(CMAKE_CUDA_ARCHITECTURES "80")
      add_executable(app main.cu)
  the only one:
    args: --cuda-version 12.9
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -gencode arch=compute_30,code=sm_30") #~ error
      add_executable(app main.cu)
    fixed: |
      string(APPEND CMAKE_CUDA_FLAGS " -arch=sm_50")
      add_executable(app main.cu)
  through a variable, a loop and a function:
    args: --cuda-version 12.9
    cmake: |
      set(gpus 35 75) #~ error
      function(build_for name)
        foreach(gpu ${ARGN})
          set_property(TARGET ${name} APPEND PROPERTY CUDA_ARCHITECTURES ${gpu}-real)
        endforeach()
      endfunction()
      add_executable(app main.cu)
      build_for(app ${gpus})
    fixed: |
      set(gpus 75)
      function(build_for name)
        foreach(gpu ${ARGN})
          set_property(TARGET ${name} APPEND PROPERTY CUDA_ARCHITECTURES ${gpu}-real)
        endforeach()
      endfunction()
      add_executable(app main.cu)
      build_for(app ${gpus})
  a number that is also a macro:
    args: --cuda-version 12.9
    cmake: |
      foreach(gpu 35 75) #~ error
        add_compile_definitions(HAS_${gpu})
        list(APPEND gpus ${gpu})
      endforeach()
      set(CMAKE_CUDA_ARCHITECTURES ${gpus})
      add_executable(app main.cu)
    fixed: |
      foreach(gpu 35 75)
        add_compile_definitions(HAS_${gpu})
        list(APPEND gpus ${gpu})
      endforeach()
      list(FILTER gpus EXCLUDE REGEX "^(35)(-|$)")
      set(CMAKE_CUDA_ARCHITECTURES ${gpus})
      add_executable(app main.cu)
  behind a version test:
    args: --cuda-version 12.9
    cmake: |
      if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
        set(CMAKE_CUDA_ARCHITECTURES 35)
      else()
        set(CMAKE_CUDA_ARCHITECTURES 75)
      endif()
      add_executable(app main.cu)
  a Makefile:
    args: --cuda-version 12.9
    files:
      main.cu: |
        int main() {}
      Makefile: |
        FLAGS = -O2 -gencode arch=compute_30,code=sm_30 -gencode arch=compute_80,code=sm_80 #~ error: architecture 30
        app: main.cu
        	nvcc $(FLAGS) -o $@ $<
    fixed:
      Makefile: |
        FLAGS = -O2 -gencode arch=compute_80,code=sm_80
        app: main.cu
        	nvcc $(FLAGS) -o $@ $<
    build: fails
  continued lines in a Makefile:
    args: --cuda-version 12.9
    files:
      Makefile: |
        OLD = -gencode arch=compute_30,code=sm_30 #~ error: architecture 30
        FLAGS = -O2 \
          -gencode arch=compute_80,code=sm_80 \
          -gencode arch=compute_35,code=sm_35 #~ error: architecture 35
        app: main.cu
        	nvcc $(OLD) $(FLAGS) -o $@ $<
    fixed:
      Makefile: |
        OLD =
        FLAGS = -O2 \
          -gencode arch=compute_80,code=sm_80
        app: main.cu
        	nvcc $(OLD) $(FLAGS) -o $@ $<
  a number in a Makefile, for a pattern rule:
    args: --cuda-version 12.9
    files:
      Makefile: |
        SM ?= 35 #~ error
        %.o: %.cu
        	$(CUDA_HOME)/bin/nvcc -arch=sm_$(SM) -c $<
    fixed:
      Makefile: |
        SM ?= 50
        %.o: %.cu
        	$(CUDA_HOME)/bin/nvcc -arch=sm_$(SM) -c $<
  a condition in a Makefile:
    args: --cuda-version 12.9
    files:
      Makefile: |
        ifeq ($(OLD_TOOLKIT),1)
        FLAGS += -arch=sm_30
        endif
        app: main.cu
        	nvcc $(FLAGS) -o $@ $<
  under a test of a version that cannot be computed:
    cmake: |
      execute_process(COMMAND toolkit-version OUTPUT_VARIABLE version)
      if(version VERSION_GREATER_EQUAL 11.0)
        set(CMAKE_CUDA_ARCHITECTURES 80)
      else()
        set(CMAKE_CUDA_ARCHITECTURES 35)
      endif()
      add_executable(app main.cu)
  under a test of the toolkit that the compiler belongs to:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 35)
      if(CMAKE_CUDA_COMPILER_TOOLKIT_VERSION MATCHES "^([0-9]+)")
        if(CMAKE_MATCH_1 GREATER 10)
          set(CMAKE_CUDA_ARCHITECTURES 80)
        endif()
      endif()
      add_executable(app main.cu)
  in flags that are reworked beyond following:
    args: --cuda-version 12.9
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_NVCC_FLAGS -arch=sm_30) #~ error: CUDA 12.9 cannot
      foreach(number RANGE 60)
        if(WITH_PART_${number})
          set(CUDA_NVCC_FLAGS -DPART_${number})
        endif()
      endforeach()
      cuda_add_executable(app main.cu)
    fixed: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_NVCC_FLAGS -arch=sm_50)
      foreach(number RANGE 60)
        if(WITH_PART_${number})
          set(CUDA_NVCC_FLAGS -DPART_${number})
        endif()
      endforeach()
      cuda_add_executable(app main.cu)
  a number that the user gives:
    cmake: |
      set(CMAKE_CUDA_ARCHITECTURES 80)
      if(GPU EQUAL 3.5)
        set(CMAKE_CUDA_ARCHITECTURES 35) #~ warning: when `GPU` is exactly 3.5
      endif()
      add_executable(app main.cu)
  numbers that are taken by their place:
    args: --cuda-version 12.9
    cmake: |
      function(build_for oldest newest)
        set(CMAKE_CUDA_ARCHITECTURES ${oldest}-real ${newest} PARENT_SCOPE)
      endfunction()
      build_for(30 75) #~ error
      set(gpus 35 60 80) #~ error
      list(GET gpus 2 newest)
      list(APPEND CMAKE_CUDA_ARCHITECTURES ${gpus} ${newest}-virtual)
      add_executable(app main.cu)
    fixed: |
      function(build_for oldest newest)
        set(CMAKE_CUDA_ARCHITECTURES ${oldest}-real ${newest} PARENT_SCOPE)
      endfunction()
      build_for(50 75)
      set(gpus 50 60 80)
      list(GET gpus 2 newest)
      list(APPEND CMAKE_CUDA_ARCHITECTURES ${gpus} ${newest}-virtual)
      add_executable(app main.cu)
