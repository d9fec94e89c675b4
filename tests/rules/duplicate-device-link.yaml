prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
  set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
files:
  count.cu: |
    __global__ void count_row() {}
    __global__ void count_all() { count_row<<<1, 1>>>(); }
    void count() { count_all<<<1, 1>>>(); }
  order.cu: |
    __global__ void order_row() {}
    __global__ void order_all() { order_row<<<1, 1>>>(); }
    void order() { order_all<<<1, 1>>>(); }
  plain.cu: |
    __global__ void order_all() {}
    void order() { order_all<<<1, 1>>>(); }
  doubled.cu: |
    __device__ int doubled(int x) { return 2 * x; }
  main.cpp: |
    void count();
    void order();
    int main() { count(); order(); }
cases:
  two static libraries launch from kernels:
    cmake: |
      add_library(count STATIC count.cu)
      add_library(order STATIC order.cu)
      set_target_properties(count order PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE count order) #~ error: the device runtime
    fixed: |
      add_library(count STATIC count.cu)
      add_library(order STATIC order.cu)
      set_target_properties(count order PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE count order)
    build: fails
  a static library and the program, through a function and a variable:
    cmake: |
      set(resolve ON)
      function(add_part name)
        add_library(${name} STATIC ${name}.cu)
        set_property(TARGET ${name} PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS ${resolve})
      endfunction()
      add_part(count)
      add_part(doubled)
      add_executable(app main.cpp order.cu)
      target_link_libraries(app PRIVATE count) #~ error
    fixed: |
      set(resolve ON)
      function(add_part name)
        add_library(${name} STATIC ${name}.cu)
        set_property(TARGET ${name} PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS ${resolve})
      endfunction()
      add_part(count)
      set_target_properties(count PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
      add_part(doubled)
      add_executable(app main.cpp order.cu)
      target_link_libraries(app PRIVATE count)
    build: fails
  a library and the program take the same library:
    cmake: |
      add_library(maths STATIC doubled.cu)
      add_library(order STATIC plain.cu)
      target_link_libraries(order PRIVATE maths)
      set_target_properties(order PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
      add_executable(app main.cpp count.cu)
      target_link_libraries(app PRIVATE order) #~ error: the code of `maths`
    fixed: |
      add_library(maths STATIC doubled.cu)
      add_library(order STATIC plain.cu)
      target_link_libraries(order PRIVATE maths)
      set_target_properties(order PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
      add_executable(app main.cpp count.cu)
      target_link_libraries(app PRIVATE order)
    build: fails
  FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(count STATIC count.cu)
      cuda_add_library(order STATIC order.cu)
      add_executable(app main.cpp)
      target_link_libraries(app count order) #~ error
    build: fails
  two shared libraries:
    cmake: |
      add_library(count SHARED count.cu)
      add_library(order SHARED order.cu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE count order) #~ error: the device runtime
    fixed-unsafely: |
      add_library(count SHARED count.cu)
      target_link_options(count PRIVATE "$<HOST_LINK:LINKER:-Bsymbolic>")
      add_library(order SHARED order.cu)
      target_link_options(order PRIVATE "$<HOST_LINK:LINKER:-Bsymbolic>")
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE count order)
    build: works
  a shared library of FindCUDA's and the program:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(count SHARED count.cu OPTIONS -Xcompiler=-fPIC)
      cuda_add_executable(app main.cpp order.cu)
      target_link_libraries(app count) #~ error
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      set(CUDA_SEPARABLE_COMPILATION ON)
      cuda_add_library(count SHARED count.cu OPTIONS -Xcompiler=-fPIC)
      set_property(TARGET count APPEND_STRING PROPERTY LINK_FLAGS " -Wl,-Bsymbolic")
      cuda_add_executable(app main.cpp order.cu)
      target_link_libraries(app count)
    build: works
  a shared library passes on a static one:
    cmake: |
      set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      add_library(maths STATIC doubled.cu)
      add_library(order SHARED plain.cu)
      target_link_libraries(order PUBLIC maths)
      add_executable(app main.cpp count.cu)
      target_link_libraries(app PRIVATE order) #~ error: the code of `maths`
    fixed-unsafely: |
      set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      add_library(maths STATIC doubled.cu)
      add_library(order SHARED plain.cu)
      target_link_options(order PRIVATE "$<HOST_LINK:LINKER:-Bsymbolic>")
      target_link_libraries(order PUBLIC maths)
      add_executable(app main.cpp count.cu)
      target_link_libraries(app PRIVATE order)
    build: works
  the shared library has no device code of its own:
    cmake: |
      set(CMAKE_POSITION_INDEPENDENT_CODE ON)
      add_library(count STATIC count.cu)
      add_library(api SHARED api.cpp)
      target_link_libraries(api PUBLIC count)
      add_executable(app main.cpp plain.cu)
      target_link_libraries(app PRIVATE api)
  only one launches from kernels:
    cmake: |
      add_library(count STATIC count.cu)
      add_library(order STATIC plain.cu)
      set_target_properties(count order PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE count order)
    build: works
  the linker's flags shield them:
    cmake: |
      string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,-Bsymbolic")
      add_library(count SHARED count.cu)
      add_library(order SHARED order.cu)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE count order)
  exclusive branches:
    cmake: |
      add_library(count SHARED count.cu)
      add_library(order SHARED order.cu)
      add_executable(app main.cpp)
      if(COUNTING)
        target_link_libraries(app PRIVATE count)
      else()
        target_link_libraries(app PRIVATE order)
      endif()
  the device links hide their symbols:
    cmake: |
      add_library(count SHARED count.cu)
      set_target_properties(count PROPERTIES CUDA_VISIBILITY_PRESET hidden)
      add_library(order SHARED order.cu)
      target_link_options(order PRIVATE "$<DEVICE_LINK:-Xcompiler=-fvisibility=hidden>")
      add_executable(first main.cpp order.cu)
      target_link_libraries(first PRIVATE count)
      add_executable(second main.cpp count.cu)
      target_link_libraries(second PRIVATE order)
  the language's flags hide them:
    cmake: |
      string(APPEND CMAKE_CUDA_FLAGS " -Xcompiler -fvisibility=hidden")
      add_library(count SHARED count.cu)
      add_executable(app main.cpp order.cu)
      target_link_libraries(app PRIVATE count)
  a compile option does not hide them:
    cmake: |
      add_library(count SHARED count.cu)
      target_compile_options(count PRIVATE -Xcompiler=-fvisibility=hidden)
      add_executable(app main.cpp order.cu)
      target_link_libraries(app PRIVATE count) #~ error
    fixed-unsafely: |
      add_library(count SHARED count.cu)
      target_link_options(count PRIVATE "$<HOST_LINK:LINKER:-Bsymbolic>")
      target_compile_options(count PRIVATE -Xcompiler=-fvisibility=hidden)
      add_executable(app main.cpp order.cu)
      target_link_libraries(app PRIVATE count)
