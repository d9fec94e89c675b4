# What each CUDA toolkit can do. Lists of names are strings with blanks between the names.

releases: >-
  6.0 6.5 7.0 7.5 8.0 9.0 9.1 9.2 10.0 10.1 10.2 11.0 11.1 11.2 11.3 11.4 11.5 11.6 11.7 11.8
  12.0 12.1 12.2 12.3 12.4 12.5 12.6 12.8 12.9 13.0 13.1 13.2

# The changes to the list of architectures that nvcc accepts, oldest first.
architectures:
  - {since: "6.0", adds: 10 11 12 13 20 21 30 32 35 50}
  - {since: "6.5", adds: 37 52, drops: "10"}
  - {since: "7.0", adds: "53", drops: 11 12 13}
  - {since: "8.0", adds: 60 61 62}
  - {since: "9.0", adds: 70 72, drops: 20 21}
  - {since: "10.0", adds: "75"}
  - {since: "11.0", adds: "80", drops: 30 32}
  - {since: "11.1", adds: "86"}
  - {since: "11.4", adds: "87"}
  - {since: "11.8", adds: 89 90}
  - {since: "12.0", drops: 35 37}
  - {since: "12.8", adds: 100 101 120}
  - {since: "12.9", adds: 103 121}
  - {since: "13.0", adds: 88 110, drops: 50 52 53 60 61 62 70 72 101}

# The lowest architecture, and the first toolkit, that take each suffix.
suffixes:
  a: {from: 90, since: "12.0"}
  f: {from: 100, since: "12.9"}

# `successor` is linked in its place, and needs CMake `cmake`.
removed_libraries:
  nvToolsExt: {since: "12.9", successor: "CUDA::nvtx3", cmake: "3.25", advice: include <nvtx3/nvToolsExt.h>}
  nppi: {since: "9.0", advice: "link the parts that are used, such as CUDA::nppig or CUDA::nppicc"}
  nppicom: {since: "11.0", advice: use nvJPEG}
  nvgraph: {since: "11.0", advice: use cuGraph}
  cublas_device: {since: "10.0", advice: call cuBLAS from host code}

# Where installers put a toolkit. Its version may follow.
installations: [/usr/local/cuda, /opt/cuda, /Developer/NVIDIA/CUDA, NVIDIA GPU Computing Toolkit/CUDA/v]

# The toolkit's headers by the start of their include path, with the library that their functions are in.
headers:
  cudart_static: >-
    cuda_runtime.h cuda_runtime_api.h cuda_profiler_api.h cuda_gl_interop.h cuda_fp16.h cuda_bf16.h cuda_fp8.h
    cuda_texture_types.h cuComplex.h vector_types.h vector_functions.h device_launch_parameters.h driver_types.h
    builtin_types.h cooperative_groups
  cuda_driver: cuda.h cudaGL.h
  cublas: cublas.h cublas_v2.h cublas_api.h cublasXt.h
  cublasLt: cublasLt.h
  cufft: cufft.h cufftXt.h
  curand: curand.h curand_kernel.h
  cusolver: cusolverDn.h cusolverSp.h
  cusparse: cusparse.h cusparse_v2.h
  nvrtc: nvrtc.h
  nvml: nvml.h
  nppc: npp.h nppi.h npps.h nppcore.h
# Functions of the runtime, of which nearly every program that needs it calls one.
runtime_functions: >-
  cudaMalloc cudaMallocHost cudaMallocManaged cudaFree cudaMemcpy cudaMemcpyAsync cudaMemset cudaDeviceSynchronize
  cudaDeviceReset cudaSetDevice cudaGetDevice cudaGetDeviceCount cudaGetDeviceProperties cudaGetLastError
  cudaStreamCreate cudaEventCreate cudaRuntimeGetVersion
# These moved to include/cccl in CUDA 13.
cccl_headers: thrust/ cub/ cuda/std/

# Headers of C, C++ and POSIX, which never include the toolkit's. Any header without an extension counts too.
system_headers: >-
  assert.h ctype.h dirent.h dlfcn.h errno.h fcntl.h float.h getopt.h inttypes.h limits.h malloc.h math.h memory.h
  omp.h pthread.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h time.h
  unistd.h wchar.h windows.h sys/
