cuda_add_library(physics STATIC step.cu gravity.cu)
target_include_directories(physics PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
