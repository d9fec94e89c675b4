severity: error
summary: A function is defined only in a CUDA file that is not built into the program
why: >-
  The program calls a function whose only definition is in a `.cu` file of the project, and no target or Makefile
  recipe builds that file into the program. Nothing is reported if a library or an object that cannot be read may
  define it.
fix: >-
  Add the file, or link the library that has it (unsafe).
errors:
  - "undefined reference to `..."
  - "unresolved external symbol ..."
  - "ptxas fatal ...: Unresolved extern function ..."
  - "nvlink error ...: Undefined reference to ..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
  main.cu: |
    void run();
    int main() { run(); }
  kernels.cu: |
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu kernels.cu)
