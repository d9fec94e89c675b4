# Projects to migrate. The patch, or what blocks it, is a snapshot in tests/suite/snapshots.
# With real tools, `verify` must also find that nothing is lost, for each of `configurations`.
#
# `cmake` follows `cmake_minimum_required(VERSION 3.10)` and `project(demo CXX)`, unless it has a minimum of its own.
# A source that is named and not given is a stub.

version ladder:
  cmake: |
    find_package(CUDA 9 REQUIRED)
    set(CUDA_NVCC_FLAGS "${CUDA_NVCC_FLAGS} -lineinfo -gencode arch=compute_75,code=sm_75")
    if(CUDA_VERSION VERSION_GREATER_EQUAL 11.1)
      # Ampere
      list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_86,code=[sm_86,compute_86])
    endif()
    cuda_add_executable(app main.cu)

architectures from a function:
  configurations: ["", -DGPUS=80;90]
  cmake: |
    find_package(CUDA REQUIRED)
    set(GPUS 75 86 CACHE STRING "GPUs")
    function(flags_for result)
      set(flags "")
      foreach(gpu ${ARGN})
        set(flags "${flags} -gencode arch=compute_${gpu},code=sm_${gpu}")
      endforeach()
      set(${result} "${flags}" PARENT_SCOPE)
    endfunction()
    flags_for(GENCODE ${GPUS})
    list(APPEND CUDA_NVCC_FLAGS ${GENCODE} -O3)
    cuda_add_executable(app main.cu)

architectures for each target:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_library(old STATIC old.cu OPTIONS -arch=sm_75)
    cuda_add_executable(app main.cu OPTIONS -arch=sm_90 -DFAST)

architectures that a custom command needs too:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CUDA_SEPARABLE_COMPILATION ON)
    list(APPEND CUDA_NVCC_FLAGS -arch=sm_80 -std=c++17)
    add_custom_target(listing COMMAND ${CUDA_NVCC_EXECUTABLE} ${CUDA_NVCC_FLAGS} --version)
    cuda_add_executable(app main.cu)

selected architectures:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_select_nvcc_arch_flags(ARCH_FLAGS Turing 8.6+PTX)
    message(STATUS "Building for ${ARCH_FLAGS_readable}")
    list(APPEND CUDA_NVCC_FLAGS ${ARCH_FLAGS})
    cuda_add_executable(app main.cu)

architectures that the user selects:
  configurations: ["", -DGPUS=Ampere+PTX, -DGPUS=Common]
  cmake: |
    find_package(CUDA REQUIRED)
    set(GPUS "7.5 8.0" CACHE STRING "GPUs")
    cuda_select_nvcc_arch_flags(ARCH_FLAGS ${GPUS})
    list(APPEND CUDA_NVCC_FLAGS ${ARCH_FLAGS})
    cuda_add_executable(app main.cu)

optimisation levels:
  configurations: [-DCMAKE_BUILD_TYPE=Release, -DCMAKE_BUILD_TYPE=RelWithDebInfo]
  cmake: |
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -O2 --use_fast_math)
    cuda_add_executable(app main.cu)

debug flags with no build type:
  configurations: ["", -DCMAKE_BUILD_TYPE=Release, -DCMAKE_BUILD_TYPE=Debug]
  cmake: |
    # Device debugging
    list(APPEND CUDA_NVCC_FLAGS_DEBUG -G)

    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS_RELEASE -DFAST)
    cuda_add_executable(app main.cu)

host flags before an optional search:
  cmake: |
    if(NOT MSVC)
      set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -std=c++14 -DWIDE -fno-strict-aliasing -Wl,--as-needed")
    endif()
    find_package(CUDA QUIET)
    if(NOT ${CUDA_FOUND})
      return()
    endif()
    cuda_add_library(kernels SHARED kernels.cu)

host flags that a wrapper changes:
  configurations: [-DCMAKE_BUILD_TYPE=Release, ""]
  cmake: |
    find_package(CUDA REQUIRED)
    set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -DPAIR=1,2 -ffast-math")
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DQUICK")
    function(add_kernels name)
      string(REPLACE "-ffast-math" "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")
      list(APPEND CUDA_NVCC_FLAGS -Xptxas -v -Xptxas -O2)
      cuda_add_library(${name} ${ARGN} STATIC)
    endfunction()
    add_kernels(kernels kernels.cu)

options inside the arguments of a wrapper:
  cmake: |
    find_package(CUDA REQUIRED)
    macro(add_tool name)
      cuda_add_executable(${name} ${ARGN})
    endmacro()
    add_tool(plain plain.cu)
    add_tool(tuned tuned.cu OPTIONS -DTUNED -maxrregcount 32)

host flags kept back on one platform:
  cmake: |
    find_package(CUDA REQUIRED)
    if(UNIX)
      set(CUDA_PROPAGATE_HOST_FLAGS OFF)
    endif()
    cuda_add_executable(app main.cu)

a definition with quotes:
  cmake: |
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -DNAME="gpu" -DCOUNT=2)
    cuda_add_executable(app main.cu)

the standard:
  cmake: |
    set(CMAKE_CXX_STANDARD 14)
    set(CMAKE_CUDA_STANDARD 14)
    find_package(CUDA REQUIRED)
    cuda_add_library(by_default STATIC a.cu)
    cuda_add_library(chosen STATIC b.cu OPTIONS -std=c++20)

the host compiler:
  cmake: |
    find_package(CUDA REQUIRED)
    if(UNIX)
      # nvcc must use the same compiler.
      set(CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
    endif()
    cuda_add_executable(app main.cu)

options for the host alone:
  cmake: |
    find_package(CUDA REQUIRED)
    add_definitions(-DSHARED_BY_BOTH -Wall -march=x86-64)
    cuda_add_executable(app main.cpp kernel.cu)
    set_target_properties(app PROPERTIES COMPILE_FLAGS "-Os -DHOST" OUTPUT_NAME demo)
    add_definitions(-pedantic)

objects in a plain target:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_compile(objects kernel.cu OPTIONS -DTILE=16)
    add_library(kernels STATIC host.cpp kernel.cu ${objects})
    target_compile_definitions(kernels PRIVATE HOST_ONLY)
    target_link_libraries(kernels PUBLIC ${CUDA_LIBRARIES})

modules in a loop:
  cmake: |
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -arch=sm_80)
    set(programs ray.cu hit.cu)
    cuda_wrap_srcs(scene PTX modules ${programs} OPTIONS --use_fast_math)
    add_custom_target(scene ALL DEPENDS ${modules})

a cubin:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_compile_cubin(image kernel.cu OPTIONS -arch=sm_80)
    add_custom_target(images ALL DEPENDS ${image})

a source that is only included:
  cmake: |
    find_package(CUDA REQUIRED)
    add_library(host STATIC host.cpp snippet.cu)
    cuda_add_executable(app main.cu)

results in lists, paths and templates:
  files:
    config.h.in: |
      #cmakedefine CUDA_FOUND
      #define TOOLKIT "@CUDA_VERSION@"
  cmake: |
    find_package(CUDA REQUIRED)
    set(libraries ${CUDA_CUBLAS_LIBRARIES} ${CUDA_curand_LIBRARY})
    get_filename_component(library_folder ${CUDA_CUDART_LIBRARY} DIRECTORY)
    include_directories(${CUDA_INCLUDE_DIRS} ${CUDA_INCLUDE_DIRS}/crt ${CUDA_TOOLKIT_ROOT_DIR}/extras)
    configure_file(config.h.in config.h)
    cuda_add_executable(app main.cu)
    target_link_libraries(app ${libraries})

no CUDA sources:
  cmake: |
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -arch=sm_80)
    cuda_add_executable(query main.cpp)

keyword links:
  cmake: |
    set(CUDA_LINK_LIBRARIES_KEYWORD PRIVATE)
    find_package(CUDA REQUIRED)
    cuda_add_library(kernels kernels.cu SHARED)
    cuda_add_cublas_to_target(kernels)
    target_link_libraries(kernels PUBLIC m)

an export with no package file:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_library(kernels STATIC kernels.cu)
    target_link_libraries(kernels ${CUDA_curand_LIBRARY})
    install(TARGETS kernels EXPORT KernelsConfig DESTINATION lib)
    install(EXPORT KernelsConfig DESTINATION share)

a search in a function, and a sibling that relies on it:
  files:
    a/CMakeLists.txt: |
      function(setup)
        find_package(CUDA REQUIRED)
      endfunction()
      setup()
      cuda_add_library(a STATIC a.cu)
    b/CMakeLists.txt: |
      cuda_add_library(b STATIC b.cu)
  cmake: |
    add_subdirectory(a)
    add_subdirectory(b)
  # FindCUDA has given these targets no flags for the build type, so Release gains -DNDEBUG.
  configurations: [-DCMAKE_BUILD_TYPE=Debug]

half migrated:
  cmake: |
    enable_language(CUDA)
    set(CMAKE_CUDA_STANDARD 14)
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -arch=sm_80 -DLEGACY)
    add_library(native STATIC native.cu)
    cuda_add_executable(app main.cu)

no project and an old minimum:
  cmake: |
    CMAKE_MINIMUM_REQUIRED(VERSION 2.6)
    FIND_PACKAGE(CUDA) # for the kernels
    IF(CUDA_FOUND)
    	CUDA_ADD_EXECUTABLE(app main.cu)
    	GET_TARGET_PROPERTY(program app LOCATION)
    ENDIF(CUDA_FOUND)
    CUDA_BUILD_CLEAN_TARGET()

code that never runs:
  cmake: |
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -lineinfo)
    macro(add_benchmark name)
      cuda_add_executable(${name} ${name}.cu OPTIONS -DBENCHMARK)
    endmacro()
    cuda_add_executable(app main.cu)

a vendored copy:
  configurations: []
  files:
    cmake/FindCUDA.cmake: |
      option(CUDA_USE_STATIC_CUDA_RUNTIME "" ON)
      macro(CUDA_WRAP_SRCS)
      endmacro()
      macro(CUDA_ADD_LIBRARY)
      endmacro()
  cmake: |
    list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
    find_package(CUDA REQUIRED)
    cuda_add_library(kernels STATIC kernels.cu)

blocked by a device link of its own:
  configurations: []
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_wrap_srcs(app OBJ objects main.cu)
    cuda_compute_separable_compilation_object_file_name(linked app "${objects}")
    add_executable(app ${objects} ${linked})

blocked by flags of a source:
  configurations: []
  cmake: |
    find_package(CUDA REQUIRED)
    set_source_files_properties(main.cu PROPERTIES COMPILE_FLAGS -DIGNORED)
    cuda_add_executable(app main.cu)

blocked by the flags of native targets:
  configurations: []
  cmake: |
    enable_language(CUDA)
    string(APPEND CMAKE_CUDA_FLAGS " --use_fast_math")
    find_package(CUDA REQUIRED)
    add_library(native STATIC native.cu)
    cuda_add_executable(app main.cu)

a source that is listed also when CUDA is off:
  cmake: |
    find_package(CUDA QUIET)
    option(WITH_CUDA "Use CUDA" ${CUDA_FOUND})
    set(sources host.cpp kernels.cu)
    if(WITH_CUDA)
      cuda_add_library(core STATIC ${sources})
    else()
      add_library(core STATIC ${sources})
    endif()
  configurations: [-DWITH_CUDA=ON]

a linker option among the C++ flags, and a renamed export macro:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -Wl,-z,noexecstack -msse2")
    cuda_add_library(kernels SHARED kernels.cu host.cpp)
    set_target_properties(kernels PROPERTIES DEFINE_SYMBOL DLL_EXPORTS)

definitions that reach cuda_compile through a list that cannot be computed:
  cmake: |
    find_package(CUDA REQUIRED)
    execute_process(COMMAND ${CMAKE_COMMAND} -E echo_append -DUSE_DB OUTPUT_VARIABLE definitions)
    list(APPEND CUDA_NVCC_FLAGS ${definitions})
    cuda_compile(objects kernels.cu)
    add_library(core STATIC host.cpp ${objects})
    target_compile_definitions(core PRIVATE USE_DB)

options from a library in a submodule:
  files:
    .gitmodules: |
      [submodule "vendor"]
      path = vendor
    vendor/CMakeLists.txt: |
      add_library(extras INTERFACE)
      set_property(TARGET extras APPEND PROPERTY INTERFACE_COMPILE_OPTIONS -fno-strict-aliasing -msse2)
  cmake: |
    find_package(CUDA REQUIRED)
    add_subdirectory(vendor)
    cuda_add_executable(app main.cu host.cpp)
    target_link_libraries(app extras)

no propagation, in a file that returns where CUDA is missing:
  files:
    cuda.cmake: |
      find_package(CUDA QUIET REQUIRED)
      if(NOT CUDA_FOUND)
        return()
      endif()
      set(CUDA_PROPAGATE_HOST_FLAGS OFF)
  cmake: |
    set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -DHOST_ONLY")
    include(cuda.cmake)
    cuda_add_library(kernels STATIC kernels.cu)

a search for static libraries alone:
  cmake: |
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
    find_package(CUDA REQUIRED) # the runtime is static too
    include(FindCUDA)
    cuda_add_library(kernels SHARED kernels.cu
                                    host.cpp)
    target_link_libraries(kernels m)

cuda_wrap_srcs sees the later definitions of its target:
  cmake: |
    set(ENV{CUDA_BIN_PATH} "${TOOLS}")
    find_package(CUDA REQUIRED)
    cuda_wrap_srcs(core OBJ objects kernels.cu OPTIONS ${EXTRA_FLAGS})
    add_library(core STATIC host.cpp ${objects})
    target_compile_definitions(core PRIVATE WITH_CUDA)

the same variable of architectures in every call:
  cmake: |
    find_package(CUDA REQUIRED)
    option(WITH_TURING "" ON)
    set(gencode -gencode=arch=compute_80,code=sm_80)
    if(WITH_TURING)
      list(APPEND gencode -gencode=arch=compute_75,code=sm_75)
    endif()
    cuda_add_library(kernels STATIC kernels.cu OPTIONS ${gencode})
    cuda_add_executable(app main.cu OPTIONS ${gencode})

the runtime's path is taken apart:
  cmake: |
    find_package(CUDA REQUIRED)
    list(GET CUDA_LIBRARIES 0 runtime)
    get_filename_component(name "${runtime}" NAME)
    add_executable(app main.cpp)
    target_compile_definitions(app PRIVATE "RUNTIME_FILE=${name}")
    target_link_libraries(app ${CUDA_LIBRARIES})

a C++ file that nvcc compiles for one target only:
  cmake: |
    find_package(CUDA REQUIRED)
    set_source_files_properties(solver.cpp PROPERTIES CUDA_SOURCE_PROPERTY_FORMAT OBJ)
    cuda_add_library(on_gpu STATIC solver.cpp)
    add_library(on_cpu STATIC solver.cpp)

flags that an old copy of FindCUDA erases:
  files:
    cmake/FindCUDA.cmake: &erasing |
      set(CUDA_NVCC_FLAGS "" CACHE STRING "")
      option(CUDA_USE_STATIC_CUDA_RUNTIME "" ON)
      macro(cuda_wrap_srcs)
      endmacro()
      macro(cuda_add_library)
      endmacro()
      include(${CMAKE_ROOT}/Modules/FindCUDA.cmake)
  cmake: |
    list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)
    # Check every index.
    list(APPEND CUDA_NVCC_FLAGS -DCHECKED)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)

flags that an old copy of FindCUDA erases in an optional directory:
  files:
    cmake/FindCUDA.cmake: *erasing
    gpu/CMakeLists.txt: |
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu)
  cmake: |
    list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)
    list(APPEND CUDA_NVCC_FLAGS -DCHECKED)
    option(USE_GPU "" ON)
    if(USE_GPU)
      add_subdirectory(gpu)
    endif()

blocked by flags that an old copy of FindCUDA erases for one directory:
  files:
    cmake/FindCUDA.cmake: *erasing
    first/CMakeLists.txt: |
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu)
    second/CMakeLists.txt: |
      find_package(CUDA REQUIRED)
      cuda_add_library(kernels kernels.cu)
  cmake: |
    list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)
    list(APPEND CUDA_NVCC_FLAGS -DCHECKED)
    add_subdirectory(first)
    add_subdirectory(second)

a renamed export macro in a library that may be shared:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_library(kernels kernels.cu host.cpp)
    set_target_properties(kernels PROPERTIES DEFINE_SYMBOL DLL_EXPORTS)
  configurations: [-DBUILD_SHARED_LIBS=ON, -DBUILD_SHARED_LIBS=OFF]

a plain program calls the runtime of a library that may be shared:
  files:
    main.cpp: |
      #include <cuda_runtime.h>
      int main() { return cudaDeviceSynchronize(); }
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_library(kernels kernels.cu)
    add_executable(app main.cpp)
    target_link_libraries(app kernels)
  configurations: [-DBUILD_SHARED_LIBS=ON]

a package, beside that of a bundled library:
  cmake: |
    find_package(CUDA REQUIRED)
    add_subdirectory(bundled)
    cuda_add_library(kernels kernels.cu)
    install(TARGETS kernels EXPORT demoTargets DESTINATION lib)
    install(EXPORT demoTargets DESTINATION share)
    configure_file(demoConfig.cmake.in demoConfig.cmake @ONLY)
  files:
    demoConfig.cmake.in: |
      include(${CMAKE_CURRENT_LIST_DIR}/@PROJECT_NAME@Targets.cmake)
    bundled/Config.cmake.in: |
      include(${CMAKE_CURRENT_LIST_DIR}/@export_name@.cmake)
    bundled/CMakeLists.txt: |
      set(export_name bundledTargets)
      add_library(bundled INTERFACE)
      install(TARGETS bundled EXPORT ${export_name})
      install(EXPORT ${export_name} DESTINATION share)
      configure_file(Config.cmake.in bundledConfig.cmake @ONLY)

one source in two programs:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(tool main.cu OPTIONS -DTOOL)
    cuda_add_executable(app main.cu OPTIONS -DAPP)

flags in an earlier directory that compiles nothing:
  cmake: |
    add_subdirectory(docs)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
  files:
    docs/CMakeLists.txt: |
      list(APPEND CUDA_NVCC_FLAGS -DELSEWHERE)

a standard that is chosen after the objects are compiled:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_compile(objects kernel.cu)
    list(APPEND CUDA_NVCC_FLAGS -std=c++14)
    add_library(kernels STATIC host.cpp ${objects})

a search in a macro, and options that a function passes on:
  cmake: |
    macro(find_cuda)
      find_package(CUDA REQUIRED)
    endmacro()
    find_cuda()
    list(APPEND CUDA_NVCC_FLAGS -DTWICE -DTWICE)
    list(REMOVE_DUPLICATES CUDA_NVCC_FLAGS)
    cuda_add_executable(app main.cu OPTIONS -DOWN)

a macro's parameter with the name of a new loop's variable:
  cmake: |
    macro(find_cuda config)
      find_package(CUDA REQUIRED)
    endmacro()
    find_cuda(fast)
    set(CUDA_PROPAGATE_HOST_FLAGS OFF)
    cuda_add_executable(app main.cu)

a C++11 flag that only Windows hands on:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -std=c++11")
    if(UNIX)
      set(CUDA_PROPAGATE_HOST_FLAGS OFF)
    endif()
    cuda_add_executable(app main.cu)

a C++11 flag that an option keeps back:
  configurations: [-DOWN_FLAGS=ON, -DOWN_FLAGS=OFF]
  cmake: |
    find_package(CUDA REQUIRED)
    set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -std=c++11")
    if(OWN_FLAGS)
      set(CUDA_PROPAGATE_HOST_FLAGS OFF)
    endif()
    cuda_add_executable(app main.cu)

COMPILE_FLAGS that replace earlier ones:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cpp kernel.cu)
    set_target_properties(app PROPERTIES COMPILE_FLAGS -Os)
    set_target_properties(app PROPERTIES COMPILE_FLAGS -DHOST)

flags that a subdirectory puts in the cache:
  cmake: |
    find_package(CUDA REQUIRED)
    add_subdirectory(settings)
    cuda_add_executable(app main.cu)
  files:
    settings/CMakeLists.txt: |
      set(CUDA_NVCC_FLAGS -DFOR_NVCC CACHE STRING "" FORCE)

C++ flags that a subdirectory sets for its parent:
  cmake: |
    find_package(CUDA REQUIRED)
    add_subdirectory(settings)
    cuda_add_executable(app main.cu)
  files:
    settings/CMakeLists.txt: |
      set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -DFOR_BOTH" PARENT_SCOPE)

an architecture that a function puts in the cache:
  cmake: |
    find_package(CUDA REQUIRED)
    function(choose_gpu)
      if(NOT OLD_GPU)
        set(CUDA_NVCC_FLAGS "-gencode=arch=compute_89,code=sm_89;-std=c++14" CACHE STRING "" FORCE)
      endif()
    endfunction()
    choose_gpu()
    cuda_add_executable(app main.cu)

subdirs, which CMake enters after the flags below it:
  cmake: |
    subdirs(tools)
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -DLATER -arch=sm_80)
    set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -DFOR_BOTH")
  files:
    tools/CMakeLists.txt: |
      cuda_add_executable(app main.cu)

libraries that are also linked with CUDA turned off:
  without_cuda: -DUSE_CUDA=OFF
  cmake: |
    option(USE_CUDA "Use the GPU" ON)
    add_executable(app main.cpp)
    if(USE_CUDA)
      find_package(CUDA REQUIRED)
      cuda_add_library(kernels kernels.cu)
      target_link_libraries(app kernels ${CUDA_curand_LIBRARY})
    endif()
    target_link_libraries(app ${CUDA_LIBRARIES} ${CUDA_CUBLAS_LIBRARIES})

a search that moves out of its option:
  without_cuda: -DUSE_CUDA=OFF
  files:
    kernels.cu: |
      static_assert(false, "only the build without CUDA is run");
  cmake: |
    option(USE_CUDA "Use the GPU" ON)
    function(add_kernels)
      if(USE_CUDA)
        find_package(CUDA)
      endif()
      if(CUDA_FOUND)
        cuda_add_library(kernels kernels.cu)
      else()
        add_library(kernels fallback.cpp)
      endif()
    endfunction()
    add_kernels()

a search that moves above the default of CUDA_FOUND:
  cmake: |
    function(add_kernels)
      set(CUDA_FOUND FALSE)
      find_package(CUDA)
      if(CUDA_FOUND)
        cuda_add_library(kernels kernels.cu)
      endif()
    endfunction()
    add_kernels()

a version that is empty until the search moves out of its option:
  cmake: |
    function(add_kernels)
      if(USE_CUDA)
        find_package(CUDA)
      endif()
      if(CUDA_VERSION)
        cuda_add_library(kernels kernels.cu)
      endif()
    endfunction()
    add_kernels()

results that tell whether an optional toolkit is there:
  cmake: |
    find_package(CUDA QUIET)
    add_executable(app main.cpp)
    if(CUDA_VERSION)
      target_link_libraries(app ${CUDA_LIBRARIES})
    endif()

CUDA_FOUND as text:
  cmake: |
    find_package(CUDA QUIET)
    add_executable(app main.cpp)
    target_compile_definitions(app PRIVATE HAS_GPU=${CUDA_FOUND})
    if(CUDA_FOUND)
      cuda_add_library(kernels kernels.cu)
    endif()

a toolkit that is chosen inside a function:
  cmake: |
    function(add_kernels)
      set(CUDA_TOOLKIT_ROOT_DIR ${MY_TOOLKIT})
      find_package(CUDA REQUIRED)
      cuda_add_library(kernels kernels.cu)
    endfunction()
    add_kernels()

a host compiler that is chosen inside a function:
  cmake: |
    find_package(CUDA REQUIRED)
    function(add_kernels)
      set(CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
      cuda_add_library(kernels kernels.cu)
    endfunction()
    add_kernels()

a template above the directory that finds CUDA:
  cmake: |
    add_subdirectory(gpu)
    configure_file(version.h.in version.h)
  files:
    version.h.in: |
      #define BUILT_WITH "@CUDA_VERSION@"
    gpu/CMakeLists.txt: |
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu)

the shared runtime in a list that is not linked here:
  cmake: |
    set(CUDA_USE_STATIC_CUDA_RUNTIME OFF CACHE BOOL "" FORCE)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    set_property(GLOBAL PROPERTY DEMO_DEPENDENCIES ${CUDA_LIBRARIES})

a source that the language compiles in a FindCUDA target:
  cmake: |
    enable_language(CUDA)
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -DONLY_OLD)
    cuda_add_executable(app main.cu)
    target_sources(app PRIVATE newer.cu)

a build type of the project's own:
  configurations: [-DCMAKE_BUILD_TYPE=Profile, -DCMAKE_BUILD_TYPE=Release]
  cmake: |
    find_package(CUDA REQUIRED)
    set(CMAKE_CXX_FLAGS_PROFILE "-O2 -pg -DPROFILING")
    set(CMAKE_CXX_FLAGS_WARNINGS "-Wall")
    set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_WARNINGS}")
    cuda_add_executable(app main.cu)

settings of the language that would start to count:
  cmake: |
    set(CMAKE_CUDA_COMPILER /opt/cuda-9.0/bin/nvcc)
    set(CMAKE_CUDA_RUNTIME_LIBRARY None)
    set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
    find_package(CUDA REQUIRED)
    set(CUDA_SEPARABLE_COMPILATION ON)
    cuda_add_executable(app main.cu)
    set_target_properties(app PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF OUTPUT_NAME demo)

blocked by a runtime that native targets are given:
  cmake: |
    enable_language(CUDA)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
    find_package(CUDA REQUIRED)
    add_library(newer newer.cu)
    cuda_add_executable(app main.cu)

blocked by a macro for C++ alone:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    target_compile_definitions(app PRIVATE $<$<COMPILE_LANGUAGE:CXX>:HOST_CODE>)

blocked by a variable inside FindCUDA:
  cmake: |
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_INCLUDE_DIRS_USER ${PROJECT_SOURCE_DIR}/include)
    cuda_add_executable(app main.cu)

link-time optimisation:
  cmake: |
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)

objects that are marked as such, of a list with C++ files:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_compile(objects kernels.cu main.cpp other.cpp)
    set_source_files_properties(${objects} PROPERTIES EXTERNAL_OBJECT TRUE GENERATED TRUE)
    add_executable(app main.cpp ${objects})

blocked by objects that are also linked:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_compile(objects kernels.cu)
    add_executable(app main.cpp ${objects})
    set(extras m ${objects})
    add_executable(tool main.cpp)
    target_link_libraries(tool ${extras})

blocked by a source that is hidden after it is compiled:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_compile(objects kernels.cu)
    set_source_files_properties(kernels.cu PROPERTIES HEADER_FILE_ONLY ON)
    add_executable(app main.cpp kernels.cu ${objects})

blocked by a language that FindCUDA ignores:
  cmake: |
    find_package(CUDA REQUIRED)
    set_source_files_properties(kernels.cu PROPERTIES LANGUAGE CXX)
    cuda_add_executable(app main.cpp kernels.cu)

blocked by a format that comes too late:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu host.cpp)
    set_source_files_properties(host.cpp PROPERTIES CUDA_SOURCE_PROPERTY_FORMAT OBJ)

blocked by a test for a command:
  cmake: |
    find_package(CUDA)
    if(COMMAND cuda_add_executable)
      cuda_add_executable(app main.cu)
    endif()

blocked by a stand-in for a command:
  cmake: |
    find_package(CUDA)
    if(NOT CUDA_FOUND)
      macro(cuda_add_executable)
        add_executable(${ARGV})
      endmacro()
    endif()
    cuda_add_executable(app main.cpp kernels.cu)

results that are read by computed names:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    foreach(package CUDA Missing)
      if(${package}_FOUND)
        target_compile_definitions(app PRIVATE HAVE_${package})
      endif()
    endforeach()
    foreach(library CUBLAS CUFFT)
      target_link_libraries(app ${CUDA_${library}_LIBRARIES})
    endforeach()

blocked by a source that is compiled twice:
  cmake: |
    find_package(CUDA REQUIRED)
    foreach(real float double)
      cuda_compile(object kernels.cu OPTIONS -DREAL=${real})
      list(APPEND objects ${object})
    endforeach()
    add_library(kernels host.cpp ${objects})

objects whose target defines a part of another macro's name:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_compile(objects kernels.cu)
    add_library(kernels host.cpp ${objects})
    target_compile_definitions(kernels PRIVATE DEBUG)

asserts that stay in a Release build:
  cmake: |
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -UNDEBUG)
    cuda_add_executable(app main.cu)

the default host compiler in a custom command:
  cmake: |
    enable_language(C)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    add_custom_command(OUTPUT extra.o
      COMMAND ${CUDA_NVCC_EXECUTABLE} -ccbin ${CUDA_HOST_COMPILER} -c ${PROJECT_SOURCE_DIR}/extra.cu -o extra.o)
    add_custom_target(extra ALL DEPENDS extra.o SOURCES extra.cu)

results that the project changes before FindCUDA reads them:
  cmake: |
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_INCLUDE_DIRS ${PROJECT_SOURCE_DIR})
    list(REMOVE_ITEM CUDA_LIBRARIES ${CUDA_cudart_static_LIBRARY})
    list(APPEND CUDA_LIBRARIES ${CUDA_CUDART_LIBRARY})
    list(APPEND CUDA_cublas_LIBRARY ${CUDA_curand_LIBRARY})
    cuda_add_executable(app main.cu)
    cuda_add_cublas_to_target(app)

blocked by a target with one of the toolkit's names:
  cmake: |
    find_package(CUDA REQUIRED)
    add_library(CUDA::cublas INTERFACE IMPORTED)
    target_link_libraries(CUDA::cublas INTERFACE ${CUDA_cublas_LIBRARY})
    cuda_add_executable(app main.cu)
    target_link_libraries(app CUDA::cublas)

a library that is linked and tested as a file, through a variable:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    set(random ${CUDA_curand_LIBRARY})
    if(EXISTS ${random})
      target_link_libraries(app ${random})
    endif()

links that are read back:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    get_target_property(libraries app LINK_LIBRARIES)
    add_executable(tool main.cpp)
    target_link_libraries(tool ${libraries})

what newer policies make an error:
  cmake: |
    cmake_minimum_required(VERSION 2.8.12)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    list(APPEND CUDA_NVCC_FLAGS -arch=sm_80)
    set(programs "$ENV{ProgramFiles(x86)}")
    include(WriteCompilerDetectionHeader)
    cuda_add_executable(app main.cu)
    set_property(TARGET app APPEND PROPERTY LINK_DIRECTORIES lib)
    export(TARGETS app NAMESPACE built:: FILE built.cmake)
    include(${PROJECT_BINARY_DIR}/built.cmake)
    set(source main.cpp)
    add_executable(tool "\${source}")
    add_custom_target(docs)
    target_link_libraries(docs m)
    if(NOT programs)
      break()
    endif()

a second search that chooses the shared runtime:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    add_subdirectory(plugin)
  files:
    plugin/CMakeLists.txt: |
      set(CUDA_USE_STATIC_CUDA_RUNTIME OFF)
      find_package(CUDA REQUIRED)
      cuda_add_library(plugin SHARED plugin.cu)

a standard that later flags replace:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CUDA_NVCC_FLAGS -std=c++14)
    set(CUDA_NVCC_FLAGS -lineinfo)
    cuda_add_executable(app main.cu)

blocked by flags that are emptied before the objects' target:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CUDA_NVCC_FLAGS -DKERNELS)
    list(REMOVE_DUPLICATES CUDA_NVCC_FLAGS)
    cuda_compile(objects kernels.cu)
    unset(CUDA_NVCC_FLAGS)
    add_library(core host.cpp ${objects})

a second search that undoes a change to its results:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CUDA_INCLUDE_DIRS include)
    set(CUDA_LIBRARIES ${CUDA_CUDA_LIBRARY})
    add_subdirectory(tool)
  files:
    tool/CMakeLists.txt: |
      find_package(CUDA REQUIRED)
      add_executable(tool main.cpp)
      target_include_directories(tool PRIVATE ${CUDA_INCLUDE_DIRS})
      target_link_libraries(tool ${CUDA_LIBRARIES})
    tool/main.cpp: |
      #include <cuda_runtime.h>
      int main() { return cudaDeviceReset(); }

a source in a generator expression, which FindCUDA passes over:
  cmake: |
    find_package(CUDA REQUIRED)
    set(sources main.cu $<$<CONFIG:Release>:fast.cu>)
    cuda_add_executable(app ${sources})
  files:
    fast.cu: ""

blocked by a tested macro that unknown flags may give to objects:
  cmake: |
    find_package(CUDA REQUIRED)
    file(STRINGS ${CMAKE_BINARY_DIR}/flags.txt flags)
    cuda_compile(objects kernels.cu OPTIONS ${flags})
    add_library(core host.cpp ${objects})
    target_compile_definitions(core PRIVATE CHECKED UNTESTED)
  files:
    kernels.cu: |
      #ifdef CHECKED
      #endif

a runtime that FindCUDA passes on, beside a private link to it:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CUDA_LINK_LIBRARIES_KEYWORD PUBLIC)
    cuda_add_library(kernels SHARED kernels.cu)
    target_link_libraries(kernels PRIVATE ${CUDA_LIBRARIES})
    add_executable(app main.cpp)
    target_link_libraries(app kernels)
  files:
    main.cpp: |
      #include <cuda_runtime.h>
      int main() { return cudaDeviceReset(); }

a program that looks up its own symbols, and a compiler on PATH:
  cmake: |
    cmake_minimum_required(VERSION 2.8.12)
    project(demo CXX)
    set(CMAKE_CXX_COMPILER g++)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cpp kernels.cu)
  files:
    main.cpp: |
      #include <dlfcn.h>
      int main() { return !dlsym(dlopen(nullptr, RTLD_NOW), "main"); }

host options in lists that hold keywords too:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu host.cpp)
    set(private PRIVATE "SHELL:-include stdio.h" $<$<CONFIG:Release>:-mavx>)
    set(public PUBLIC -mfma)
    target_compile_options(app ${private} -msse4 ${public})

host options in two properties of one command:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu host.cpp)
    set_target_properties(app PROPERTIES COMPILE_FLAGS_DEBUG -g COMPILE_OPTIONS -mavx COMPILE_FLAGS -mfma)

a host option that is removed again:
  cmake: |
    find_package(CUDA REQUIRED)
    add_definitions(-mavx)
    cuda_add_executable(app main.cu host.cpp)
    remove_definitions(-mavx)

blocked by host options that cannot be guarded:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu host.cpp)
    set(property COMPILE_FLAGS)
    set_target_properties(app PROPERTIES ${property} -mavx)
    macro(options_of target)
      target_compile_options(${target} ${ARGN})
    endmacro()
    options_of(app PRIVATE -mfma)
    function(options)
      target_compile_options(${ARGV})
    endfunction()
    options(app PRIVATE -msse4)
    set(order "-DFIRST=a>b")
    target_compile_options(app PRIVATE ${order})

blocked by host options that are read back:
  cmake: |
    find_package(CUDA REQUIRED)
    add_compile_options(-mavx)
    get_directory_property(options COMPILE_OPTIONS)
    set(CUDA_NVCC_FLAGS -Xcompiler ${options})
    cuda_add_executable(app main.cu host.cpp)

blocked by definitions that are removed later:
  cmake: |
    find_package(CUDA REQUIRED)
    add_definitions(-mavx -mfma -DKERNELS)
    cuda_compile(objects kernels.cu)
    remove_definitions(-mavx -DKERNELS)
    add_library(core host.cpp ${objects})

libraries for every link as C++:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CMAKE_CXX_STANDARD_LIBRARIES -lutil)
    cuda_add_executable(app main.cu)

include folders that C++ gets only later, or not at all:
  cmake: |
    find_package(CUDA REQUIRED)
    set(folder first)
    cuda_include_directories(${PROJECT_SOURCE_DIR}/${folder})
    set(folder second)
    include_directories(${PROJECT_SOURCE_DIR}/${folder})
    cuda_include_directories(${PROJECT_SOURCE_DIR}/second)
    cuda_include_directories(${PROJECT_SOURCE_DIR}/gpu)
    add_subdirectory(gpu)
    include_directories(${PROJECT_SOURCE_DIR}/gpu)
  files:
    first/first.h: ""
    second/second.h: ""
    gpu/CMakeLists.txt: |
      cuda_add_executable(app main.cu)

a wrapper whose further arguments start with the name:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CUDA_SEPARABLE_COMPILATION ON)
    function(add_program folder)
      cuda_add_executable(${ARGN})
    endfunction()
    add_program(tools app main.cu)

blocked by a name and sources in one variable:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CUDA_SEPARABLE_COMPILATION ON)
    set(arguments app main.cu)
    cuda_add_executable(${arguments})

flags that the project tests:
  cmake: |
    find_package(CUDA REQUIRED)
    if(CUDA_NVCC_FLAGS STREQUAL "")
      set(CUDA_NVCC_FLAGS -std=c++14 -arch=sm_75)
    endif()
    if(CUDA_NVCC_FLAGS MATCHES sm_7 AND "-std=c++14" IN_LIST CUDA_NVCC_FLAGS)
      add_definitions(-DTURING)
    endif()
    cuda_add_executable(app main.cu)

architectures in a variable that the project tests:
  cmake: |
    find_package(CUDA REQUIRED)
    set(ARCH -arch=sm_75)
    if(ARCH MATCHES sm_7)
      add_definitions(-DTURING)
    endif()
    list(APPEND CUDA_NVCC_FLAGS ${ARCH})
    cuda_add_executable(app main.cu)

blocked by a test of the language's compiler:
  cmake: |
    find_package(CUDA REQUIRED)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER 11)
      list(APPEND CUDA_NVCC_FLAGS -DNEW)
    endif()
    cuda_add_executable(app main.cu)

flags that the project searches for one other word:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CUDA_NVCC_FLAGS -std=c++14 -arch=sm_75)
    if(NOT CUDA_NVCC_FLAGS MATCHES lineinfo)
      list(APPEND CUDA_NVCC_FLAGS -lineinfo)
    endif()
    cuda_add_executable(app main.cu)

exports and a Boost version that newer policies refuse or change:
  cmake: |
    cmake_minimum_required(VERSION 3.0)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    export(TARGETS app FILE ${PROJECT_BINARY_DIR}/targets.cmake)
    export(TARGETS app FILE targets.cmake)
    install(FILES ${PROJECT_BINARY_DIR}/targets.cmake DESTINATION lib)
    get_directory_property(definitions DEFINITIONS)
    if(Boost_VERSION LESS 105500)
      add_definitions(-DOLD_BOOST)
    endif()

a standard that is chosen by a check which always passes:
  cmake: |
    include(CheckCXXCompilerFlag)
    check_cxx_compiler_flag(-std=c++11 HAS_CXX11)
    find_package(CUDA REQUIRED)
    if(HAS_CXX11)
      string(APPEND CMAKE_CXX_FLAGS " -std=c++11")
    else()
      string(APPEND CMAKE_CXX_FLAGS " -std=c++0x")
    endif()
    cuda_add_executable(app main.cu)

a library by name, which the original does not find:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_library(kernels SHARED kernels.cu)
    target_link_libraries(kernels cuda)

blocked by settings in a copy of FindCUDA:
  files:
    cmake/FindCUDA.cmake: |
      set(CUDA_NVCC_FLAGS "-std=c++11" CACHE STRING "")
      option(CUDA_PROPAGATE_HOST_FLAGS "" OFF)
      option(CUDA_USE_STATIC_CUDA_RUNTIME "" ON)
      macro(cuda_wrap_srcs)
      endmacro()
      macro(cuda_add_library)
      endmacro()
  cmake: |
    list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)

blocked by a fallback for a language that is not found:
  cmake: |
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
      enable_language(CUDA)
      add_executable(app main.cu)
    else()
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu)
    endif()

all of NPP in a target that is exported without a package file:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_library(kernels SHARED kernels.cu)
    target_link_libraries(kernels ${CUDA_npp_LIBRARY} ${CUDA_cudadevrt_LIBRARY})
    export(TARGETS kernels FILE targets.cmake)

a target of a module that only FindCUDA has loaded:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    target_link_libraries(app Threads::Threads)

a command of a module that only FindCUDA has loaded:
  cmake: |
    find_package(CUDA REQUIRED)
    FIND_PACKAGE_HANDLE_STANDARD_ARGS(Compiler DEFAULT_MSG CMAKE_CXX_COMPILER)
    cuda_add_executable(app main.cu)

a default for a result, which comes too late:
  cmake: |
    find_package(CUDA REQUIRED)
    set(CUDA_TOOLKIT_ROOT_DIR /opt/cuda CACHE PATH "")
    cuda_add_executable(app main.cu)
    target_compile_definitions(app PRIVATE ROOT=${CUDA_TOOLKIT_ROOT_DIR})

a component, which FindCUDA ignores:
  cmake: |
    find_package(CUDA REQUIRED cublas)
    cuda_add_library(kernels SHARED kernels.cu)

first values for the C++ flags:
  cmake: |
    cmake_minimum_required(VERSION 3.10)
    set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_SOURCE_DIR}/defaults.cmake)
    project(demo CXX)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
  files:
    defaults.cmake: |
      set(CMAKE_CXX_FLAGS_RELEASE_INIT "-O2 -ffast-math")

C++ flags that are cached before the project:
  cmake: |
    cmake_minimum_required(VERSION 3.10)
    set(CMAKE_CXX_FLAGS -mavx CACHE STRING "")
    project(demo CXX)
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)

blocked by a property of FindCUDA's cache entry:
  cmake: |
    find_package(CUDA REQUIRED)
    set_property(CACHE CUDA_NVCC_FLAGS PROPERTY VALUE -lineinfo)
    cuda_add_executable(app main.cu)

the toolkit's root in nothing but a link:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    target_link_libraries(app -L${CUDA_TOOLKIT_ROOT_DIR}/lib64 ${CUDA_TOOLKIT_ROOT_DIR}/lib64/libcudadevrt.a)

a library that is linked and also copied:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    set(blas ${CUDA_cublas_LIBRARY})
    target_link_libraries(app ${blas})
    add_custom_command(TARGET app POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy ${blas} .)
    set(fft ${CUDA_cufft_LIBRARY})
    target_link_libraries(app ${fft})
    add_executable(tool main.cpp)
    set_target_properties(tool PROPERTIES LINK_FLAGS ${fft})

the device runtime for one build type:
  cmake: |
    find_package(CUDA REQUIRED)
    cuda_add_executable(app main.cu)
    target_link_libraries(app optimized ${CUDA_cudadevrt_LIBRARY})
