# Changes to the project in this folder, and what `verify` must make of them.
#
#   original, result   replacements in CMakeLists.txt and CMakeLists.txt.fixed
#   files              more files, for both versions
#   args               for `verify`; without any, Release alone is compared
#   status, says       the exit status, and text that standard output must hold

faithful:
  args: [--build]
  status: 0
  says: ["app: same", "kernels: same", "lost host option -Wall", "The result builds", "(Release and Debug)"]

# Damaged on purpose.

architecture lost:
  result: {75-real 86: "86"}
  status: 1
  says: ["lost architecture sm_75, in kernels.cu"]
PTX lost:
  result: {75-real 86: 75-real 86-real}
  status: 1
  says: [lost architecture compute_86]
architecture added:
  result: {75-real 86: 75-real 80-real 86}
  status: 1
  says: [added architecture sm_80]
macro changed:
  result: {TILE=16: TILE=8}
  status: 1
  says: [lost macro TILE=16, added macro TILE=8]
asserts lost:
  original: {set(CUDA_SEPARABLE: "set(CUDA_PROPAGATE_HOST_FLAGS OFF)\nset(CUDA_SEPARABLE"}
  result: {" -Xcompiler=-fopenmp": ""}
  status: 1
  says: [added macro NDEBUG]
NVCC macro lost where a source tests it:
  files: {include/mode.h: "#if defined(NVCC)\n#endif\n"}
  status: 1
  says: ["kernels:\n  lost macro NVCC"]
include path lost:
  result: {target_include_directories: "# "}
  status: 1
  says: [lost include path <source>/include]
toolkit headers lost for C++:
  result: {"CUDA::curand": "${CUDA_curand_LIBRARY}"}
  status: 1
  says: ["app:\n  lost include path", "in main.cpp"]
CUDA standard taken from C++:
  result: {set(CMAKE_CUDA_STANDARD 17): ""}
  status: 1
  says: ["lost standard c++17, in kernels.cu", added standard c++14]
C++ standard changed:
  result: {CXX_STANDARD 14: CXX_STANDARD 11}
  status: 1
  says: ["lost standard c++14, in main.cpp"]
device option lost:
  result: {" -use_fast_math --ptxas-options=-dlcm=cg": ""}
  status: 1
  says: [lost device option -fast-math, lost device option -dlcm=cg (ptxas)]
device option lost in Debug:
  result: {string(APPEND CMAKE_CUDA_FLAGS_DEBUG: "# "}
  args: [--]
  status: 1
  says: ["lost device option -g, in kernels.cu (Debug only)"]
host option lost:
  result: {" -Xcompiler=-fopenmp": ""}
  status: 1
  says: ["lost host option -fopenmp, in kernels.cu"]
host option added:
  result: {-Xcompiler=-fopenmp: "-Xcompiler=-fopenmp,-ffast-math"}
  status: 1
  says: [added host option -ffast-math]
separable compilation lost:
  result: {set_target_properties: "# "}
  status: 1
  says: [lost device linking relocatable device code, "\n  lost device linking step"]
device link with the consumer's architectures:
  result:
    " CUDA_RESOLVE_DEVICE_SYMBOLS ON": ""
    add_executable: "set(CMAKE_CUDA_ARCHITECTURES 75)\nadd_executable"
  status: 1
  says: ["lost architecture sm_86, in the device link"]
library lost:
  result: {"CUDA::curand": "CUDA::toolkit"}
  status: 1
  says: [lost library curand]
library path lost:
  result: {"CUDA::curand": "CUDA::toolkit curand_elsewhere"}
  status: 1
  says: [added library curand_elsewhere (not on the search path)]
driver added:
  result: {"CUDA::curand": "CUDA::curand CUDA::cuda_driver"}
  status: 1
  says: ["app:\n  added library cuda\n"]
runtime changed:
  result: {"CUDA::curand": "CUDA::curand CUDA::cudart"}
  status: 1
  says: [lost library cudart_static]
link option lost:
  original: {app kernels: "app -Wl,--as-needed kernels"}
  status: 1
  says: ["lost link option -Wl,--as-needed"]
exported symbols lost where a source loads plug-ins:
  files: {include/plugin.h: "#define LOAD(file) dlopen(file, RTLD_NOW)\n"}
  original: {app kernels: app -rdynamic kernels, cuda_add_executable: "add_library(plugin MODULE main.cpp)\ncuda_add_executable"}
  result: {add_executable: "add_library(plugin MODULE main.cpp)\nadd_executable"}
  status: 1
  says: ["app:\n  lost link option -rdynamic"]
kind of library changed:
  result: {STATIC: SHARED}
  status: 1
  says: [lost output libkernels.a]
source exchanged:
  files: {other.cu: ""}
  result: {kernels.cu: other.cu}
  status: 1
  says: [lost source kernels.cu, added source other.cu]
target lost:
  result: {add_executable: "# ", target_link_libraries: "# "}
  status: 1
  says: [lost target app]
flag that nvcc refuses:
  result: {-use_fast_math: -use_fast_math -Werror=return-type}
  status: 1
  says: [refused command]
result does not configure:
  result: {add_executable: add_program}
  status: 1
  says: [The result does not configure, add_program]
result does not build:
  result: {add_executable: "file(WRITE include/tile.cuh \"#error gone\")\nadd_executable"}
  args: [--build, --, -DCMAKE_BUILD_TYPE=Release]
  status: 1
  says: ["kernels: same", The result does not build, "#error gone"]

# Different, and harmless.

device link left to the consumer:
  result: {" CUDA_RESOLVE_DEVICE_SYMBOLS ON": ""}
  status: 0
  says: [takes it over]
source moved to an object library:
  original:
    set(CUDA_SEPARABLE_COMPILATION ON): ""
    cuda_add_library(kernels STATIC kernels.cu): "cuda_compile(objects kernels.cu)\nadd_library(kernels STATIC ${objects})"
    cuda_add_executable: "set_target_properties(kernels PROPERTIES LINKER_LANGUAGE CXX)\ncuda_add_executable"
  result:
    kernels STATIC kernels.cu: objects OBJECT kernels.cu
    kernels PRIVATE: objects PRIVATE
    set_target_properties: "add_library(kernels STATIC $<TARGET_OBJECTS:objects>) # "
  status: 0
  says: ["kernels: same"]
exported symbols lost:
  files: {include/driver.h: "#define LOAD dlopen(\"libcuda.so\", RTLD_NOW)\n"}
  original: {app kernels: app -rdynamic kernels}
  status: 0
  says: ["lost link option -rdynamic, in app: only backtraces"]
dead architecture dropped:
  original: {-std=c++17: "-std=c++17 -gencode arch=compute_20,code=sm_20"}
  status: 0
  says: ["lost architecture sm_20, in kernels: this nvcc refuses it"]
architecture dropped for another toolkit:
  result: {75-real 86: 75-real}
  args: [--cuda-version, "10.2", --, -DCMAKE_BUILD_TYPE=Release]
  status: 0
  says: ["`--cuda-version` refuses it"]

# The original is at fault.

dead architecture kept:
  original: {-std=c++17: "-std=c++17 -gencode arch=compute_20,code=sm_20"}
  result: {add_library: "list(APPEND CMAKE_CUDA_ARCHITECTURES 20)\nadd_library"}
  status: 1
  says: [refused architecture sm_20, "`--cuda-version`"]
original does not configure:
  original: {cuda_add_executable: "find_package(Absent REQUIRED)\ncuda_add_executable"}
  status: 2
  says: [the original does not, Absent, not confirmed]
original that nvcc refuses:
  original: {--use_fast_math: --use_fast_maths}
  status: 2
  says: [unchecked original command, use_fast_maths, not confirmed]
