severity: error
summary: CMake will mangle flags on their way to nvcc
why: >-
  `CMAKE_CUDA_FLAGS` is a command line: the semicolons of a list end the shell's command, an appended flag needs a
  blank before it, and generator expressions are not worked out. Compile options are the
  opposite: each item is one argument even if it has blanks, and a repeated item is dropped, which tears pairs such as
  `-Xptxas -v -Xptxas -O2` apart.
fix: >-
  Use blanks in the variable, and `=` or `SHELL:` in compile options (safe where the build is broken).
errors:
  - "nvcc fatal ...: No input files specified"
  - "/bin/sh: ...: -...: not found"
  - "nvcc fatal ...: A single input file is required for a non-link phase when an outputfile is specified"
  - "nvcc fatal ...: Unknown option '-... ...'"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    list(APPEND CMAKE_CUDA_FLAGS --use_fast_math -lineinfo)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    string(APPEND CMAKE_CUDA_FLAGS " --use_fast_math -lineinfo")
    add_executable(app main.cu)
