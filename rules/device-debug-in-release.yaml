severity: warning
summary: Device debugging is on in an optimised build
why: >-
  `-G` turns off all optimisation of device code, whatever `-O` says, and kernels can run many times slower. Keep it
  to Debug builds or behind an option; `-lineinfo` is enough for a profiler.
errors:
  - "too many resources requested for launch"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    string(APPEND CMAKE_CUDA_FLAGS " -G")
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    string(APPEND CMAKE_CUDA_FLAGS_DEBUG " -G")
    add_executable(app main.cu)
