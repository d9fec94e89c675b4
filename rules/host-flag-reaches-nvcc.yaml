severity: error
summary: nvcc is given a host compiler's flag that it refuses
why: >-
  Under FindCUDA, nvcc refuses every flag that it does not know. With the CUDA language it hands those on to the host
  compiler, but still takes `-Werror`, `-Ofast`, `-Os` and `-std=gnu++17` for its own options with a bad value.
fix: >-
  Pass it with `-Xcompiler`, or keep it to the host's languages (safe).
errors:
  - "nvcc fatal ...: Unknown option '...'"
  - "nvcc fatal ...: '...': expected a number"
  - "nvcc fatal ...: Value '...' is not defined for option 'Werror'"
  - "nvcc fatal ...: Value '...' is not defined for option 'std'"
  - "nvcc fatal ...: Don't know what to do with '/...'"
  - "nvcc fatal ...: A single input file is required for a non-link phase when an outputfile is specified"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cpp kernels.cu)
    target_compile_options(app PRIVATE -Ofast)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cpp kernels.cu)
    target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Ofast>)
