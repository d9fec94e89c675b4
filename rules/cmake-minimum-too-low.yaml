severity: warning
summary: A CUDA feature needs a newer CMake than the project asks for
why: >-
  With a CMake between the declared minimum and the one that brought the feature, configuring fails with an unrelated
  message or the setting is silently ignored. Raise the minimum, or test `CMAKE_VERSION` first.
errors:
  - "The CMAKE_CUDA_ARCHITECTURES: ... do not all work with this compiler."
  - "By not providing \"FindCUDAToolkit.cmake\" in CMAKE_MODULE_PATH"
  - "CUDA_STANDARD is set to invalid value ..."
  - "requires the language dialect \"CUDA..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "all-major" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.23)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "all-major" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
