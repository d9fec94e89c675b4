prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  nvidia-smi picks the list:
    cmake: |
      execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE gpu) #~ warning
      string(REPLACE "." "" gpu "${gpu}")
      set(CMAKE_CUDA_ARCHITECTURES ${gpu})
      add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.24)
      cmake_policy(VERSION 3.20)
      project(demo CXX CUDA)
      set(gpu native)
      set(CMAKE_CUDA_ARCHITECTURES ${gpu})
      add_executable(app main.cu)
  a program in a function, for part of a flag:
    cmake: |
      function(detect out)
        try_run(ran built ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/probe.cu RUN_OUTPUT_VARIABLE gpu) #~ warning: `try_run`
        set(${out} ${gpu} PARENT_SCOPE)
      endfunction()
      detect(sm)
      string(APPEND CMAKE_CUDA_FLAGS " -arch=sm_${sm}")
      add_executable(app main.cu)
    files:
      probe.cu: |
        #include <cstdio>
        int main() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); printf("%d%d", p.major, p.minor); }
  a program that a shell builds and runs:
    cmake: |
      set(probe ${CMAKE_BINARY_DIR}/probe)
      execute_process(COMMAND sh -c "nvcc ${CMAKE_SOURCE_DIR}/probe.cu -o ${probe}")
      execute_process(COMMAND sh -c "${probe}" OUTPUT_VARIABLE flag) #~ warning
      string(APPEND CMAKE_CUDA_FLAGS " ${flag}")
      add_executable(app main.cu)
    files:
      probe.cu: |
        int main() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); printf("-arch=sm_%d%d", p.major, p.minor); }
    fixed-unsafely: |
      set(flag -arch=native)
      string(APPEND CMAKE_CUDA_FLAGS " ${flag}")
      add_executable(app main.cu)
  only on request:
    cmake: |
      option(DETECT_GPU "" OFF)
      if(DETECT_GPU)
        execute_process(COMMAND nvidia-smi --query-gpu=compute_cap OUTPUT_VARIABLE gpu) #~ note: when `DETECT_GPU` is on
        string(APPEND CMAKE_CUDA_FLAGS " -arch=sm_${gpu}")
      endif()
      add_executable(app main.cu)
  a program that has nothing to do with the GPU:
    cmake: |
      execute_process(COMMAND git describe OUTPUT_VARIABLE revision)
      string(APPEND CMAKE_CUDA_FLAGS " -DREVISION=${revision}")
      add_executable(app main.cu)
  a generator that only talks about compute capabilities:
    cmake: |
      execute_process(COMMAND python3 ${CMAKE_SOURCE_DIR}/generate.py OUTPUT_VARIABLE sources)
      add_executable(app main.cu ${sources})
    files:
      generate.py: |
        minimum_compute_capability = 75
  an answer that is only printed:
    cmake: |
      execute_process(COMMAND nvidia-smi --query-gpu=compute_cap OUTPUT_VARIABLE gpu)
      message(STATUS "GPU: ${gpu}")
      add_executable(app main.cu)
  exclusive branches:
    cmake: |
      if(WIN32)
        if(UNIX)
          execute_process(COMMAND nvidia-smi --query-gpu=compute_cap OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES)
        endif()
      endif()
      add_executable(app main.cu)
