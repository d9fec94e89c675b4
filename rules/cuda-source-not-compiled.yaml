severity: error
summary: A CUDA source is listed in a target, but the CUDA language is not enabled
why: >-
  CMake skips sources of a language that is not enabled, without a word. The target then has no link language, or
  lacks the file's functions. If nothing uses the file it is a note.
fix: >-
  Enable the language (unsafe).
errors:
  - "Cannot determine link language for target ..."
  - "CMake can not determine linker language for target: ..."
  - "undefined reference to `..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX)
    add_executable(app main.cu)
  main.cu: |
    int main() {}
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
