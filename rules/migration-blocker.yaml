severity: note
summary: Something keeps the project from being migrated automatically
why: >-
  The migration keeps every flag, macro, architecture and library, or it does not run. This finding marks what it
  cannot keep and names the step to take by hand. Until then the project's FindCUDA code is left as it is.
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.10)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    set(CUDA_GENERATED_OUTPUT_DIR ${CMAKE_BINARY_DIR}/objects)
    cuda_add_executable(app main.cu)
    install(FILES ${CUDA_GENERATED_OUTPUT_DIR}/app_generated_main.cu.o DESTINATION lib)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.10)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
