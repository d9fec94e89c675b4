severity: error
summary: A separable FindCUDA target does not link the device runtime
why: >-
  Launching a kernel from device code needs `libcudadevrt`. `cuda_add_library` links it, but `cuda_add_executable`
  does not, and neither `${CUDA_LIBRARIES}` nor `-lcudadevrt` among the nvcc flags brings it to the linker. It is an
  error if the sources launch from device code, a warning if they use Thrust or the flags ask for the library, and
  otherwise a note.
fix: >-
  Link `${CUDA_cudadevrt_LIBRARY}`. The migration then drops that link, since the CUDA language implies it.
errors:
  - "undefined reference to `__fatbinwrap_..._cuda_device_runtime_..."
  - "unresolved external symbol __fatbinwrap_..._cuda_device_runtime_..."
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.10)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    set(CUDA_SEPARABLE_COMPILATION ON)
    cuda_add_executable(app main.cu)
  main.cu: |
    __global__ void child() {}
    __global__ void parent() { child<<<1, 1>>>(); }
    int main() { parent<<<1, 1>>>(); }
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.10)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    set(CUDA_SEPARABLE_COMPILATION ON)
    cuda_add_executable(app main.cu)
    target_link_libraries(app ${CUDA_cudadevrt_LIBRARY})
