severity: warning
summary: A CUDA setting has no effect
why: >-
  FindCUDA's variables do not reach targets of the CUDA language, and the language's variables, properties and compile
  options do not reach `.cu` files that FindCUDA compiles. Other settings are read once: a compiler when the language
  is enabled, a `CMAKE_CUDA_` default when a target is made. CMake ignores all of these without a word.
fix: >-
  Respell or move the setting so that it takes effect (unsafe).
errors:
  - "unsupported GNU version! gcc versions later than ... are not supported"
  - "__host__ or __device__ annotation on lambda requires --extended-lambda nvcc flag"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    list(APPEND CUDA_NVCC_FLAGS --use_fast_math)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    string(APPEND CMAKE_CUDA_FLAGS " --use_fast_math")
    add_executable(app main.cu)
