severity: error
summary: The C or C++ compiler is given a flag of nvcc's
why: >-
  A target's compile options go to every source in it, whatever the language, and public options go to the sources of
  its users too.
fix: >-
  Keep the flag to CUDA sources with `$<COMPILE_LANGUAGE:CUDA>` (safe).
errors:
  - "error: unrecognized command-line option ..."
  - "error: unrecognized command line option ..."
  - "error: unrecognized debug output level ...encode"
  - "clang...: error: unknown argument: ..."
  - "clang...: error: unsupported option ..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cpp kernels.cu)
    target_compile_options(app PRIVATE --expt-relaxed-constexpr)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cpp kernels.cu)
    target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
