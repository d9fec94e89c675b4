severity: warning
summary: The project loads the deprecated FindCUDA module
why: >-
  FindCUDA has been deprecated since CMake 3.10, and a project that asks for the policies of 3.27 no longer gets it.
  It compiles through custom commands, so most target properties and compile options never reach nvcc. A call that
  only serves as a fallback for an old CMake is not reported.
fix: >-
  The migration to the CUDA language (safe). It rewrites the whole project or none of it.
errors:
  - "Policy CMP0146 is not set: The FindCUDA module is removed."
  - "Specify CUDA_TOOLKIT_ROOT_DIR"
  - "Could NOT find CUDA (missing: ..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.10)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
