# What we know of CMake itself. Lists of names are strings with blanks between the names.

# CMake's own modules, by the start of their name. They define only their own names.
modules: >-
  Check CMake CPack CTest Test Use Find AddFileDependencies BundleUtilities Dart ExternalData ExternalProject
  FeatureSummary FetchContent FortranCInterface GNUInstallDirs GenerateExportHeader GetPrerequisites GoogleTest
  InstallRequiredSystemLibraries ProcessorCount SelectLibraryConfigurations WriteCompilerDetectionHeader

# Packages that never load FindCUDA or bring the toolkit's headers. Any other package may.
plain_packages: >-
  Threads OpenMP OpenGL GLUT GLEW glfw3 X11 Boost Eigen3 ZLIB BZip2 PNG JPEG TIFF Git Doxygen PkgConfig GTest
  Python Python2 Python3 PythonInterp PythonLibs Perl SWIG Java JNI BLAS LAPACK Protobuf HDF5 CURL OpenSSL
  SQLite3 Freetype fmt gflags Catch2 MPI OpenCL Vulkan OpenAL SDL Matlab Lua LibXml2 EXPAT GSL BISON FLEX Curses Iconv
  ICU GIF LibLZMA Ruby TCL wxWidgets Subversion LATEX Gnuplot FLTK DevIL ImageMagick Armadillo Backtrace
# Other packages and libraries that define none of a project's own functions, nor the device runtime.
# By their start, in lower case.
well_known_libraries: >-
  opencv pcl vtk qt torch tbb glog benchmark gmock gomp glu glm glfw sdl assimp ceres pangolin pybind11 spdlog
  yaml-cpp jsoncpp nlohmann nccl cudnn nvinfer nvonnxparser nvjpeg nvrtc nvidia-ml nvtoolsext culibos cublas mkl
  openblas fftw numa hwloc ws2_32
# The same, by their whole name.
well_known_names: gl egl z cuda cudart cudart_static stdc++fs

# Sources that we do not read, and that may define any function.
opaque_source_extensions: o obj a lib so s S asm f F f77 f90 F90 for m mm hip ispc cppm ixx

# Flags that pass check_cxx_compiler_flag with every host compiler of CUDA 9 and later, apart from MSVC.
universal_cxx_flags: -std=c++0x -std=c++11 -std=gnu++0x -std=gnu++11 --std=c++11

# Commands that touch nothing in the model.
inert_commands: >-
  add_test set_tests_properties enable_testing add_dependencies source_group mark_as_advanced
  define_property variable_watch include_regular_expression target_precompile_headers
  feature_summary add_feature_info set_package_properties write_basic_package_version_file generate_export_header
  gtest_discover_tests gtest_add_tests externalproject_add externalproject_add_step fetchcontent_declare
  cmake_push_check_state cmake_pop_check_state cmake_reset_check_state cmake_print_variables cpack_add_component
  doxygen_add_docs find_package_message select_library_configurations build_command export_library_dependencies

# Variables that CMake sets to values that differ between machines, by the start of their name.
provided_variables: >-
  CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_Fortran_COMPILER CMAKE_CXX_COMPILE_FEATURES CMAKE_C_IMPLICIT
  CMAKE_CXX_IMPLICIT CMAKE_SYSTEM CMAKE_HOST_ CMAKE_GENERATOR CMAKE_COMMAND CMAKE_CTEST_COMMAND CMAKE_ROOT
  CMAKE_VERSION CMAKE_MAJOR_VERSION CMAKE_MINOR_VERSION CMAKE_PATCH_VERSION CMAKE_MINIMUM_REQUIRED_VERSION
  CMAKE_INSTALL_ CMAKE_SHARED_LIBRARY_ CMAKE_SHARED_MODULE_ CMAKE_STATIC_LIBRARY_ CMAKE_EXECUTABLE_SUFFIX CMAKE_AR
  CMAKE_LINKER CMAKE_RANLIB CMAKE_MAKE_PROGRAM CMAKE_BUILD_TOOL CMAKE_CFG_INTDIR CMAKE_LIBRARY_ARCHITECTURE
  CMAKE_USE_PTHREADS_INIT CMAKE_CURRENT_LIST_LINE

# CMAKE_<LANG>_FLAGS_<CONFIG> for Debug, Release, RelWithDebInfo and MinSizeRel.
default_flags:
  gcc: [-g, -O3 -DNDEBUG, -O2 -g -DNDEBUG, -Os -DNDEBUG]
  msvc: [/MDd /Zi /Ob0 /Od /RTC1, /MD /O2 /Ob2 /DNDEBUG, /MD /Zi /O2 /Ob1 /DNDEBUG, /MD /O1 /Ob1 /DNDEBUG]
  nvcc: [-g, -O3 -DNDEBUG, -O2 -g -DNDEBUG, -O1 -DNDEBUG]

# Text in a command, or in the program that it runs, which shows that it asks the GPU for its architecture.
probe_signs: >-
  cudaGetDeviceProperties DevAttrComputeCapability DeviceComputeCapability ATTRIBUTE_COMPUTE_CAPABILITY =compute_cap
  ,compute_cap get_device_capability __nvcc_device_query nvptx-arch deviceQuery

# Settings whose near misses `misspelt-setting` looks for. Each is a target property, and a variable after CMAKE_.
cuda_properties: >-
  CUDA_ARCHITECTURES CUDA_SEPARABLE_COMPILATION CUDA_RESOLVE_DEVICE_SYMBOLS CUDA_STANDARD CUDA_STANDARD_REQUIRED
  CUDA_EXTENSIONS CUDA_RUNTIME_LIBRARY CUDA_VISIBILITY_PRESET CUDA_PTX_COMPILATION CUDA_CUBIN_COMPILATION
  CUDA_FATBIN_COMPILATION CUDA_OPTIX_COMPILATION CUDA_COMPILER_LAUNCHER CUDA_LINKER_LAUNCHER
cuda_variables: >-
  CMAKE_CUDA_FLAGS CMAKE_CUDA_COMPILER CMAKE_CUDA_HOST_COMPILER CMAKE_CUDA_FLAGS_DEBUG CMAKE_CUDA_FLAGS_RELEASE
  CMAKE_CUDA_FLAGS_RELWITHDEBINFO CMAKE_CUDA_FLAGS_MINSIZEREL CMAKE_CUDA_FLAGS_INIT CMAKE_CUDA_COMPILER_ID
  CMAKE_CUDA_HOST_COMPILER_ID CUDA_NVCC_FLAGS CUDA_SEPARABLE_COMPILATION CUDA_PROPAGATE_HOST_FLAGS
# Names of CMake's own that are as near to those, by their start.
cuda_lookalikes: CMAKE_CUDA_COMPILER_A CMAKE_CUDA_COMPILER_ID CUDA_STANDARD_ CUDA_HOST_COMPILER

# The first CMake that has each CUDA feature.
features:
  language: "3.8"
  $<CUDA_COMPILER_ID: "3.15"
  $<CUDA_COMPILER_VERSION: "3.15"
  $<COMPILE_LANG_AND_ID:CUDA: "3.15"
  $<DEVICE_LINK: "3.18"
  cuda_std_11: "3.17"
  cuda_std_14: "3.17"
  cuda_std_17: "3.18"
  cuda_std_20: "3.25.2"
  CUDAToolkit: "3.17"
  CUDA_RUNTIME_LIBRARY: "3.17"
  CUDA_ARCHITECTURES: "3.18"
  CUDAARCHS: "3.20"
  all: "3.23"
  all-major: "3.23"
  native: "3.24"
  CUDA_STANDARD 17: "3.18"
  CUDA_STANDARD 20: "3.25.2"
  CUDA::nvtx3: "3.25"
  CUDA::cuFile: "3.25"
  CUDA::nvptxcompiler_static: "3.25"
  CUDA::nvrtc_static: "3.26"
  CUDA_CUBIN_COMPILATION: "3.27"
  CUDA_FATBIN_COMPILATION: "3.27"
  CUDA_OPTIX_COMPILATION: "3.27"
