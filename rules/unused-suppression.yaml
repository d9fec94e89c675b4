severity: warning
summary: A suppression comment suppresses nothing
why: >-
  The finding that it was written for is gone, or it names the wrong rule. Left in place, it would hide a later fault.
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    # cmake-cuda-lint: ignore legacy-command
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
