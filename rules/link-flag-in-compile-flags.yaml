severity: warning
summary: A linker flag is among nvcc's compile flags
why: >-
  nvcc accepts `-l`, `-L` and `-Xlinker` while it compiles, and does nothing with them. The program is linked by the
  host compiler, which never sees these flags.
fix: >-
  Move it to the targets' link libraries (unsafe).
errors:
  - "undefined reference to `cublas..."
  - "undefined reference to `cufft..."
  - "undefined reference to `curand..."
  - "undefined reference to `__fatbinwrap_..._cuda_device_runtime_..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    string(APPEND CMAKE_CUDA_FLAGS " -lcublas")
    add_executable(app main.cu)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE CUDA::cublas)
