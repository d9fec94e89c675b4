severity: error
summary: FindCUDA is asked for under a policy that removes it
why: >-
  Policy CMP0146 takes FindCUDA away, and a policy version of 3.27 or later turns it on, also as the upper end of a
  range. With `REQUIRED`, configuring stops. Without it, CUDA is never found and the GPU code is silently left out.
fix: >-
  The migration to the CUDA language (safe).
errors:
  - "By not providing \"FindCUDA.cmake\" in CMAKE_MODULE_PATH"
  - "Could not find a package configuration file provided by \"CUDA\""
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20...3.27)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20...3.27)
    project(demo CXX CUDA)
    add_executable(app main.cu)
