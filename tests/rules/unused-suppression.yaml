prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  nothing to suppress:
    args: --select unused-suppression,invalid-arch
    cmake: |
      # cmake-cuda-lint: ignore-file invalid-arch #~ warning: no `invalid-arch` finding
      set(CMAKE_CUDA_ARCHITECTURES 75)
      add_executable(app main.cu)
  a fault that comes through a function and a variable:
    args: --select unused-suppression,invalid-arch
    cmake: |
      # cmake-cuda-lint: ignore-file invalid-arch
      function(add_tool name)
        add_executable(${name} main.cu)
        set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES ${gpu})
      endfunction()
      set(gpu 7.5)
      add_tool(app)
