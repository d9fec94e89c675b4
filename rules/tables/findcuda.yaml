# FindCUDA's names, and what stands for each with the CUDA language and FindCUDAToolkit.
# Lists of names are strings with blanks between the names.

# What the migration does with a call, and the advice that `legacy-command` gives.
commands:
  cuda_add_executable: {role: target, modern: add_executable}
  cuda_add_library: {role: target, modern: add_library}
  cuda_add_cufft_to_target: {role: link, modern: "CUDA::cufft"}
  cuda_add_cublas_to_target: {role: link, modern: "CUDA::cublas"}
  cuda_include_directories: {role: includes, modern: include_directories}
  cuda_compile: {role: compile, modern: the sources in the target itself}
  cuda_wrap_srcs: {role: compile, modern: the sources in the target itself}
  cuda_compile_ptx: {role: compile, modern: CUDA_PTX_COMPILATION}
  cuda_compile_fatbin: {role: compile, modern: CUDA_FATBIN_COMPILATION}
  cuda_compile_cubin: {role: compile, modern: CUDA_CUBIN_COMPILATION}
  cuda_compute_separable_compilation_object_file_name: {role: device-link-name, modern: CUDA_SEPARABLE_COMPILATION}
  cuda_link_separable_compilation_objects: {role: device-link, modern: CUDA_RESOLVE_DEVICE_SYMBOLS}
  cuda_select_nvcc_arch_flags: {role: select-architectures, modern: CUDA_ARCHITECTURES}
  cuda_detect_installed_gpus: {role: detect-gpus, modern: CUDA_ARCHITECTURES}
  cuda_build_clean_target: {role: obsolete, modern: the clean target}
  find_cuda_helper_libs: {role: find-helper, modern: "the CUDA:: targets"}
  cuda_find_library_local_first: {role: find-library, modern: find_library}
  find_library_local_first: {role: find-library, modern: find_library}
  cuda_find_host_program: {role: find-program, modern: find_program}

# Variables that steer FindCUDA. `default` marks an option(); `modern` is empty where nothing is needed.
# CUDA_NVCC_FLAGS also stands for CUDA_NVCC_FLAGS_<CONFIG>.
inputs:
  CUDA_NVCC_FLAGS: {modern: CMAKE_CUDA_FLAGS}
  CUDA_SEPARABLE_COMPILATION: {modern: CMAKE_CUDA_SEPARABLE_COMPILATION, default: "OFF"}
  CUDA_PROPAGATE_HOST_FLAGS: {default: "ON"}
  CUDA_USE_STATIC_CUDA_RUNTIME: {modern: CMAKE_CUDA_RUNTIME_LIBRARY, default: "ON"}
  CUDA_HOST_COMPILER: {modern: CMAKE_CUDA_HOST_COMPILER}
  CUDA_LINK_LIBRARIES_KEYWORD: {}
  CUDA_VERBOSE_BUILD: {modern: CMAKE_VERBOSE_MAKEFILE, default: "OFF"}
  CUDA_GENERATED_OUTPUT_DIR: {}
  CUDA_BUILD_CUBIN: {default: "OFF"}
  CUDA_HOST_COMPILATION_CPP: {default: "ON"}
  CUDA_64_BIT_DEVICE_CODE: {default: "ON"}
  CUDA_BUILD_EMULATION: {default: "OFF"}
  CUDA_ATTACH_VS_BUILD_RULE_TO_CUDA_FILE: {default: "ON"}
  CUDA_TARGET_CPU_ARCH: {}

# Variables that steer FindCUDA, and that the migration cannot keep. Each has the step to take by hand.
unkept_inputs:
  CMAKE_DISABLE_FIND_PACKAGE_CUDA: put an `if()` around `find_package(CUDA)` instead
  CUDA_NVCC_INCLUDE_DIRS_USER: use `cuda_include_directories`

# Properties, each with its CMAKE_ variable, that FindCUDA ignores and that change a build with the language.
idle_properties:
  CUDA_RESOLVE_DEVICE_SYMBOLS: {only_if_off: true}
  CUDA_RUNTIME_LIBRARY: {}
  CUDA_VISIBILITY_PRESET: {}

# Settings for all languages, which FindCUDA's sources have not had.
newly_shared: COMPILE_WARNING_AS_ERROR UNITY_BUILD

# Parts of the names of settings that reach only a target which is linked as C++, as all of FindCUDA's are.
cxx_linker_settings: >-
  INTERPROCEDURAL_OPTIMIZATION LINK_LANG CMAKE_CXX_LINK CMAKE_CXX_CREATE_SHARED CMAKE_CXX_STANDARD_LIBRARIES
  CREATE_CXX_FLAGS LINK_CXX_FLAGS

# What gives the C++ flags, which FindCUDA hands on, their first values if it is set before project().
initial_host_flags: >-
  ENV{CXXFLAGS} CMAKE_USER_MAKE_RULES_OVERRIDE CMAKE_USER_MAKE_RULES_OVERRIDE_CXX CMAKE_CXX_FLAGS_INIT
  CMAKE_CXX_FLAGS_DEBUG_INIT CMAKE_CXX_FLAGS_RELEASE_INIT CMAKE_CXX_FLAGS_RELWITHDEBINFO_INIT
  CMAKE_CXX_FLAGS_MINSIZEREL_INIT

# The modules that FindCUDA loads for itself, each with what a project may use of it unawares.
loaded_modules:
  Threads: Threads::Threads Threads_FOUND CMAKE_THREAD_LIBS_INIT CMAKE_USE_PTHREADS_INIT
  PackageHandleStandardArgs: find_package_handle_standard_args
  CheckIncludeFile: check_include_file
  CheckLibraryExists: check_library_exists

# Variables that FindCUDA sets.
#   link:   what to link in its place
#   value:  the variable that holds the same value
#   path:   the same as one path, where `value` may be a list
#   define: the command that gives the old name its old value, where nothing can be put in its place
#   hint:   users also set it to steer a search, so reading it without FindCUDA is no fault
#   gone:   empty with every toolkit since CUDA 10
results:
  CUDA_FOUND: {value: CUDAToolkit_FOUND}
  CUDA_VERSION: {define: "set(CUDA_VERSION ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})", hint: true}
  CUDA_VERSION_STRING: {define: "set(CUDA_VERSION_STRING ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})"}
  CUDA_VERSION_MAJOR: {value: CUDAToolkit_VERSION_MAJOR}
  CUDA_VERSION_MINOR: {value: CUDAToolkit_VERSION_MINOR}
  CUDA_INCLUDE_DIRS: {value: CUDAToolkit_INCLUDE_DIRS, path: "${CUDAToolkit_TARGET_DIR}/include"}
  CUDA_TOOLKIT_INCLUDE: {value: CUDAToolkit_INCLUDE_DIRS, path: "${CUDAToolkit_TARGET_DIR}/include"}
  CUDA_TOOLKIT_ROOT_DIR: {define: 'get_filename_component(CUDA_TOOLKIT_ROOT_DIR "${CUDAToolkit_BIN_DIR}" DIRECTORY)', hint: true}
  CUDA_TOOLKIT_TARGET_DIR: {value: CUDAToolkit_TARGET_DIR, hint: true}
  CUDA_NVCC_EXECUTABLE: {value: CUDAToolkit_NVCC_EXECUTABLE, hint: true}
  CUDA_HAS_FP16: {define: set(CUDA_HAS_FP16 TRUE)}
  CUDA_LIBRARIES: {link: "CUDA::cudart_static", value: CUDA_cudart_static_LIBRARY}
  CUDA_CUDART_LIBRARY: {link: "CUDA::cudart", value: CUDA_cudart_LIBRARY}
  CUDA_CUDA_LIBRARY: {link: "CUDA::cuda_driver", value: CUDA_cuda_driver_LIBRARY}
  CUDA_CUBLAS_LIBRARIES: {link: "CUDA::cublas", value: CUDA_cublas_LIBRARY}
  CUDA_CUFFT_LIBRARIES: {link: "CUDA::cufft", value: CUDA_cufft_LIBRARY}
  CUDA_cudadevrt_LIBRARY:
    link: CUDA::toolkit cudadevrt
    define: 'find_library(CUDA_cudadevrt_LIBRARY cudadevrt HINTS "${CUDAToolkit_LIBRARY_DIR}")'
  CUDA_npp_LIBRARY:
    link: "CUDA::nppc CUDA::npps CUDA::nppial CUDA::nppicc CUDA::nppidei CUDA::nppif CUDA::nppig CUDA::nppim CUDA::nppist CUDA::nppisu CUDA::nppitc"
    define: |-
      set(CUDA_npp_LIBRARY ${CUDA_nppc_LIBRARY} ${CUDA_npps_LIBRARY} ${CUDA_nppial_LIBRARY}
        ${CUDA_nppicc_LIBRARY} ${CUDA_nppidei_LIBRARY} ${CUDA_nppif_LIBRARY} ${CUDA_nppig_LIBRARY}
        ${CUDA_nppim_LIBRARY} ${CUDA_nppist_LIBRARY} ${CUDA_nppisu_LIBRARY} ${CUDA_nppitc_LIBRARY})
  CUDA_rt_LIBRARY: {define: find_library(CUDA_rt_LIBRARY rt)}
  CUDA_COMMON_GPU_ARCHITECTURES: {define: set(CUDA_COMMON_GPU_ARCHITECTURES 5.3 6.0 6.1 7.0 7.5 8.0 8.6 8.6+PTX)}
  CUDA_ALL_GPU_ARCHITECTURES: {define: set(CUDA_ALL_GPU_ARCHITECTURES 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6)}
  CUDA_KNOWN_GPU_ARCHITECTURES: {define: set(CUDA_KNOWN_GPU_ARCHITECTURES Maxwell Pascal Volta Turing Ampere)}
  CUDA_nppi_LIBRARY: {gone: true}
  CUDA_cublas_device_LIBRARY: {gone: true}
  CUDA_nvcuvenc_LIBRARY: {gone: true}
  CUDA_nvcuvid_LIBRARY: {gone: true}

# For each name here FindCUDA sets CUDA_<name>_LIBRARY. FindCUDAToolkit sets it too, and has CUDA::<name>.
libraries: >-
  cudart_static cublas cufft curand cusolver cusparse cupti OpenCL nvToolsExt
  nppc npps nppial nppicc nppicom nppidei nppif nppig nppim nppist nppisu nppitc

# Packages that load FindCUDA and add their own flags and architectures to CUDA_NVCC_FLAGS.
packages_with_flags: Torch Caffe2

# The names that cuda_select_nvcc_arch_flags takes. A suffix +PTX adds PTX for the last architecture.
architecture_names:
  Fermi: 2.0 2.1(2.0)
  Kepler: 3.0 3.5
  Kepler+Tegra: "3.2"
  Kepler+Tesla: "3.7"
  Maxwell: 5.0 5.2
  Maxwell+Tegra: "5.3"
  Pascal: 6.0 6.1
  Volta: "7.0"
  Turing: "7.5"
  Ampere: "8.0"
  Ada: "8.9"
  Hopper: "9.0"
  Common: 5.3 6.0 6.1 7.0 7.5 8.0 8.6+PTX
  All: 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0
