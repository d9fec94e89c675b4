severity: warning
summary: A name is one slip away from a CUDA variable or property
why: >-
  CMake takes any name for a variable or a property, so a misspelt one is set and never read. A name that the project
  reads itself is not reported; a `DEFINED` test does not count as reading.
fix: >-
  Rename it, in its guard too (unsafe).
errors:
  - "no instance of overloaded function \"atomicAdd\" matches the argument list"
  - "no kernel image is available for execution on the device"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    set(CMAKE_CUDA_STANDART 17)
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    set(CMAKE_CUDA_STANDARD 17)
    add_executable(app main.cu)
