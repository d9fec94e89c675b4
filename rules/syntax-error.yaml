severity: error
summary: CMake cannot parse a file that the project reaches
why: >-
  CMake parses a whole file before it runs any of it, so one unclosed quote, parenthesis or block stops configuring.
  Files that the project never reaches, such as templates, are not reported.
errors:
  - "Parse error. ..."
  - "Flow control statements are not properly nested."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
