prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  headers and libraries:
    cmake: |
      include_directories(/usr/local/cuda-10.2/include) #~ warning: one CUDA installation
      add_executable(app main.cpp kernels.cu)
      target_link_libraries(app PRIVATE /usr/local/cuda-10.2/lib64/libcurand.so) #~ warning
    fixed-unsafely: |
      find_package(CUDAToolkit REQUIRED)
      include_directories(${CUDAToolkit_INCLUDE_DIRS})
      add_executable(app main.cpp kernels.cu)
      target_link_libraries(app PRIVATE ${CUDAToolkit_LIBRARY_DIR}/libcurand.so)
    build: fails
  with FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      link_directories("/opt/cuda/lib64") #~ warning
      cuda_add_executable(app main.cu)
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      link_directories("${CUDA_TOOLKIT_ROOT_DIR}/lib64")
      cuda_add_executable(app main.cu)
  the root in a variable, through a function:
    cmake: |
      set(toolkit /usr/local/cuda-11.4) #~ warning
      function(use_toolkit target)
        target_include_directories(${target} PRIVATE ${toolkit}/include)
      endfunction()
      add_executable(app main.cpp kernels.cu)
      use_toolkit(app)
    fixed-unsafely: |
      find_package(CUDAToolkit REQUIRED)
      set(toolkit ${CUDAToolkit_BIN_DIR}/..)
      function(use_toolkit target)
        target_include_directories(${target} PRIVATE ${toolkit}/include)
      endfunction()
      add_executable(app main.cpp kernels.cu)
      use_toolkit(app)
    build: works
  the compiler:
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      set(CMAKE_CUDA_COMPILER "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v11.8/bin/nvcc.exe") #~ warning
      project(demo CXX CUDA)
      add_executable(app main.cu)
  defaults, hints and tested paths:
    cmake: |
      set(DEMO_TOOLKIT /usr/local/cuda CACHE PATH "")
      if(NOT DEFINED OTHER_TOOLKIT)
        set(OTHER_TOOLKIT /opt/cuda)
      endif()
      find_library(CUDNN cudnn HINTS /usr/local/cuda/lib64)
      if(EXISTS /usr/local/cuda/samples)
        include_directories(/usr/local/cuda/samples/common/inc)
      endif()
      include_directories(${DEMO_TOOLKIT}/include ${OTHER_TOOLKIT}/include /usr/local/cudann/include)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE ${CUDNN})
  exclusive branches:
    cmake: |
      if(WIN32)
        set(headers /usr/local/cuda/include)
      endif()
      if(UNIX)
        include_directories(${headers})
      endif()
      add_executable(app main.cu)
  no fix where FindCUDA's results end with a function:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      function(find_cuda)
        find_package(CUDA REQUIRED)
      endfunction()
      find_cuda()
      include_directories(/usr/local/cuda/include) #~ warning
      add_executable(app main.cpp)
