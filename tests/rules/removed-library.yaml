prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  a target that has a successor:
    args: --cuda-version 12.9
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE CUDA::nvToolsExt) #~ error: no `nvToolsExt` from CUDA 12.9
    fixed: |
      cmake_minimum_required(VERSION 3.25)
      cmake_policy(VERSION 3.20)
      project(demo CXX CUDA)
      find_package(CUDAToolkit REQUIRED)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE CUDA::nvtx3)
    build: fails
  the sources include the old header:
    args: --cuda-version 12.9
    cmake: |
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE -lnvToolsExt) #~ error
    files:
      main.cu: |
        #include <nvToolsExt.h>
        int main() {}
    build: fails
  no version, through a function and a variable:
    cmake: |
      set(old nppi) #~ warning: no `nppi`
      set(recent nvToolsExt) #~ note
      function(link_all target)
        target_link_libraries(${target} PRIVATE ${ARGN})
      endfunction()
      add_executable(app main.cu)
      link_all(app ${old} ${recent})
  FindCUDA's variables:
    args: --cuda-version 12.9
    cmake: |
      cmake_minimum_required(VERSION 3.16)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu)
      target_link_libraries(app ${CUDA_nvToolsExt_LIBRARY}) #~ error
      target_link_libraries(app ${CUDA_nppi_LIBRARY}) #~ note: is empty
    build: fails
  a toolkit that still has it:
    args: --cuda-version 12.4
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE CUDA::nvToolsExt)
  exclusive branches:
    args: --cuda-version 12.9
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_executable(app main.cu)
      if(CUDAToolkit_VERSION VERSION_LESS 12.9)
        target_link_libraries(app PRIVATE CUDA::nvToolsExt)
      else()
        target_link_libraries(app PRIVATE CUDA::nvtx3)
      endif()
    build: works
  behind a test for it:
    args: --cuda-version 12.9
    cmake: |
      find_package(CUDAToolkit REQUIRED)
      add_executable(app main.cu)
      if(TARGET CUDA::nvToolsExt)
        target_link_libraries(app PRIVATE CUDA::nvToolsExt)
      endif()
