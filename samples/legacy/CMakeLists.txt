cmake_minimum_required(VERSION 3.10)
project(particles CXX)

option(FAST_MATH "Trade accuracy for speed" OFF)

find_package(CUDA REQUIRED)
include(cmake/CudaFlags.cmake)

add_subdirectory(src)
add_subdirectory(app)
