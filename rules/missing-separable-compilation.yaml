severity: error
summary: Device code needs a device link, but is not compiled for one
why: >-
  By default each `.cu` file's device code must be complete. Launching a kernel from device code, or using a device
  function or variable of another file, needs relocatable code. From CUDA 13, so does launching a kernel template that
  another file instantiates; without `--cuda-version` that is a note.
fix: >-
  Set `CUDA_SEPARABLE_COMPILATION` on the targets that need it. That is unsafe if they build without it in some
  configuration.
errors:
  - "kernel launch from __device__ or __global__ functions requires separate compilation mode"
  - "ptxas fatal ...: Unresolved extern function ..."
  - "undefined reference to `void ...<...>(..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
  main.cu: |
    __global__ void child() {}
    __global__ void parent() { child<<<1, 1>>>(); }
    int main() { parent<<<1, 1>>>(); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
    set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
