severity: error
summary: An architecture is misspelt, or architecture flags contradict each other
why: >-
  `CUDA_ARCHITECTURES` is a list of numbers such as `75;80-real`, with no dots, commas, blanks or `sm_`, and it may
  not be empty. nvcc's flags are the other way round: they need `sm_75` or `compute_75`, and code can be built only
  from a virtual architecture that is not newer. In `set_target_properties` a list needs quotes, or its second item
  becomes the name of a property. Of two `-arch` flags nvcc takes only the last, which is a warning.
fix: >-
  Write the spelling that was meant, where there is only one (safe).
errors:
  - "CMAKE_CUDA_ARCHITECTURES: ... is not one of the following:"
  - "CUDA_ARCHITECTURES is empty for target ..."
  - "CMAKE_CUDA_ARCHITECTURES must be non-empty if set."
  - "nvcc fatal ...: Unsupported gpu architecture ..."
  - "nvcc fatal ...: Value of -arch option (...) must be a virtual code architecture"
  - "nvcc fatal ...: Incompatible code generation requested: ..."
  - "nvcc fatal ...: -arch option not specified"
  - "nvcc fatal ...: Option '--generate-code ...', missing ..."
  - "nvcc fatal ...: '...' is not in 'keyword=value' format"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "75,80" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "75;80" CACHE STRING "CUDA architectures")
    endif()
    project(demo CXX CUDA)
    add_executable(app main.cu)
