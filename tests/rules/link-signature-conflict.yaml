prelude: |
  cmake_minimum_required(VERSION 3.10)
  project(demo CXX)
cases:
  a keyword, through a function and a variable:
    cmake: |
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu)
      function(link name)
        set(scope PRIVATE)
        target_link_libraries(${name} ${scope} m) #~ error: with a keyword
      endfunction()
      link(app)
  with FindCUDA's keyword:
    cmake: |
      find_package(CUDA REQUIRED)
      set(CUDA_LINK_LIBRARIES_KEYWORD PUBLIC)
      cuda_add_executable(app main.cu)
      target_link_libraries(app PRIVATE m)
  in the other branch:
    cmake: |
      if(USE_CUDA)
        find_package(CUDA REQUIRED)
        cuda_add_executable(app main.cu)
      else()
        add_executable(app main.cpp)
        target_link_libraries(app PRIVATE m)
      endif()
  two targets whose names are not known:
    cmake: |
      execute_process(COMMAND ./name.sh OUTPUT_VARIABLE name)
      macro(add_gpu_tool)
        cuda_add_executable(${name} main.cu)
      endmacro()
      macro(link_other_tool)
        target_link_libraries(${name} PRIVATE m)
      endmacro()
      add_gpu_tool()
      execute_process(COMMAND ./other.sh OUTPUT_VARIABLE name)
      link_other_tool()
  a copy of FindCUDA that has a keyword of its own:
    files:
      cmake/FindCUDA.cmake: |
        macro(cuda_wrap_srcs)
        endmacro()
        macro(cuda_add_library cuda_target)
          target_link_libraries(${cuda_target} LINK_PRIVATE ${CUDA_LIBRARIES})
        endmacro()
    cmake: |
      include(cmake/FindCUDA.cmake)
      cuda_add_library(kernels kernels.cu)
      target_link_libraries(kernels PUBLIC m)
  a copy of FindCUDA that is older than the variable for the keyword:
    files:
      cmake/FindCUDA.cmake: |
        macro(cuda_wrap_srcs)
        endmacro()
        macro(cuda_add_library cuda_target)
          target_link_libraries(${cuda_target} ${CUDA_LIBRARIES})
        endmacro()
    cmake: |
      include(cmake/FindCUDA.cmake)
      set(CUDA_LINK_LIBRARIES_KEYWORD PUBLIC)
      cuda_add_library(kernels kernels.cu)
      target_link_libraries(kernels m)
