prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
files:
  caller.cu: |
    __device__ int doubled(int x);
    __global__ void twice(int* x) { *x = doubled(*x); }
    int main() { twice<<<1, 1>>>(nullptr); }
  doubled.cu: |
    __device__ int doubled(int x) { return 2 * x; }
  kernels.cu: |
    __global__ void kernel() {}
    void run() { kernel<<<1, 1>>>(); }
  main.cpp: |
    void run();
    int main() { run(); }
cases:
  CUDA is enabled only below the program:
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX)
      add_subdirectory(gpu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels) #~ error: nothing device-links it
    files:
      gpu/CMakeLists.txt: |
        enable_language(CUDA)
        add_library(kernels STATIC ../kernels.cu)
        set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    args: --select missing-device-link,missing-toolkit-dependency
    fixed:
      gpu/CMakeLists.txt: |
        enable_language(CUDA)
        find_package(CUDAToolkit REQUIRED)
        add_library(kernels STATIC ../kernels.cu)
        target_link_libraries(kernels PRIVATE CUDA::cudart_static)
        set_target_properties(kernels PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
        set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: fails
  the same, with a launch from a kernel:
    cmake: |
      cmake_minimum_required(VERSION 3.20)
      project(demo CXX)
      add_subdirectory(gpu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels) #~ error
    files:
      gpu/CMakeLists.txt: |
        enable_language(CUDA)
        add_library(kernels STATIC nested.cu)
        set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      gpu/nested.cu: |
        __global__ void child() {}
        __global__ void parent() { child<<<1, 1>>>(); }
        void run() { parent<<<1, 1>>>(); }
    fixed-unsafely: |
      add_subdirectory(gpu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
    build: fails
  an object library, through a function and a variable:
    cmake: |
      function(add_objects name)
        add_library(${name} OBJECT ${name}.cu)
        set_target_properties(${name} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      endfunction()
      add_objects(kernels)
      set(objects $<TARGET_OBJECTS:kernels>)
      add_executable(app main.cpp ${objects}) #~ error
    fixed: |
      function(add_objects name)
        add_library(${name} OBJECT ${name}.cu)
        set_target_properties(${name} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      endfunction()
      add_objects(kernels)
      set(objects $<TARGET_OBJECTS:kernels>)
      add_executable(app main.cpp ${objects})
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    build: fails
  an object library in a static library:
    cmake: |
      add_library(objects OBJECT kernels.cu)
      set_target_properties(objects PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      add_library(kernels STATIC)
      target_link_libraries(kernels PRIVATE objects) #~ error
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
    fixed: |
      add_library(objects OBJECT kernels.cu)
      set_target_properties(objects PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      add_library(kernels STATIC)
      set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      target_link_libraries(kernels PRIVATE objects)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
    build: fails
  a plain static library stands between:
    cmake: |
      add_library(kernels STATIC kernels.cu)
      set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      add_library(api STATIC api.cpp)
      target_link_libraries(api PUBLIC kernels) #~ error: which is not separable
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE api)
    fixed: |
      add_library(kernels STATIC kernels.cu)
      set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      add_library(api STATIC api.cpp)
      set_target_properties(api PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
      target_link_libraries(api PUBLIC kernels)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE api)
    build: fails
  the definition has had its device link:
    cmake: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_library(maths STATIC doubled.cu)
      set_target_properties(maths PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
      add_executable(app caller.cu) #~ error: no device link takes both
      target_link_libraries(app PRIVATE maths)
    fixed: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_library(maths STATIC doubled.cu)
      set_target_properties(maths PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
      add_executable(app caller.cu)
      target_link_libraries(app PRIVATE maths)
    build: fails
  FindCUDA links each target by itself:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(maths STATIC doubled.cu)
      cuda_add_executable(app caller.cu) #~ error: no device link takes both
      target_link_libraries(app maths)
    build: fails
  FindCUDA's objects:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_compile(objects kernels.cu)
      add_executable(app main.cpp ${objects}) #~ error
      target_link_libraries(app ${CUDA_LIBRARIES})
    build: fails
  the device link is turned off:
    cmake: |
      add_executable(app main.cpp kernels.cu) #~ error
      set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
    build: fails
  a separable static library brings the device link:
    cmake: |
      add_library(objects OBJECT kernels.cu)
      add_library(maths STATIC doubled.cu)
      set_target_properties(objects maths PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE objects maths)
    build: works
  every library is separable:
    cmake: |
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_library(kernels STATIC kernels.cu)
      add_library(api STATIC api.cpp)
      target_link_libraries(api PUBLIC kernels)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE api)
    build: works
  a FindCUDA library in a C++ program:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(kernels STATIC kernels.cu)
      add_executable(app main.cpp)
      target_link_libraries(app kernels)
    build: works
  exclusive branches:
    cmake: |
      add_library(kernels OBJECT kernels.cu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE kernels)
      if(USE_RDC)
        set_target_properties(kernels app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
      endif()
