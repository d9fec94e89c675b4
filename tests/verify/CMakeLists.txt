# A FindCUDA project with one setting of each kind that `verify` compares.
cmake_minimum_required(VERSION 3.18)
project(everything CXX)

find_package(CUDA REQUIRED)
set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -fopenmp -Wall")
set(CMAKE_CXX_STANDARD 14)
set(CUDA_NVCC_FLAGS "-gencode arch=compute_75,code=sm_75;-gencode;arch=compute_86,code=[sm_86,compute_86]")
separate_arguments(CUDA_NVCC_FLAGS)
list(APPEND CUDA_NVCC_FLAGS -std=c++17 --use_fast_math -Xptxas -dlcm=cg -DTILE=16)
set(CUDA_NVCC_FLAGS_DEBUG -G)
set(CUDA_SEPARABLE_COMPILATION ON)
cuda_include_directories("${PROJECT_SOURCE_DIR}/include")

cuda_add_library(kernels STATIC kernels.cu)
cuda_add_executable(app main.cpp)
target_link_libraries(app kernels ${CUDA_curand_LIBRARY})
