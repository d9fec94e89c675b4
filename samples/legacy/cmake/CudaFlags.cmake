# The flags of every CUDA source.

# Turing and Ampere, with PTX for whatever comes later.
list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_75,code=sm_75)
list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_86,code=sm_86)
list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_86,code=compute_86)

if(FAST_MATH)
  list(APPEND CUDA_NVCC_FLAGS --use_fast_math)
endif()

# The kernel calls a device function in another file.
set(CUDA_SEPARABLE_COMPILATION ON)
