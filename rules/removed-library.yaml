severity: error
summary: A linked library is no longer in the toolkit
why: >-
  Libraries such as `nvToolsExt`, `nppi` and `cublas_device` were dropped from the toolkit. It is an error if the
  toolkit given with `--cuda-version` lacks the library. With no version, it is a warning if CUDA 12.0 lacks it and a
  note if only a later release does. A link behind a test for the library or the toolkit's version is not reported.
fix: >-
  With `--cuda-version`, link its successor, if there is one (safe).
errors:
  - "links to: CUDA::nvToolsExt but the target was not found"
  - "cannot find -lnvToolsExt"
  - "cannot find -lnppi..."
  - "cannot find -lcublas_device"
  - "cannot find -lnvgraph"
  - "they are set to NOTFOUND. ... CUDA_..._LIBRARY"
cuda_version: "12.9"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.25)
    project(demo CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE CUDA::nvToolsExt)
good:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.25)
    project(demo CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(app main.cu)
    target_link_libraries(app PRIVATE CUDA::nvtx3)
