# What `diagnose` knows besides the `errors` of each rule. In a pattern, `...` stands for any text.

# Other tools' words for an error, and the words that the patterns use.
synonyms:
  "undefined symbol: ": "undefined reference to '"
  "unresolved external symbol ": "undefined reference to '"
  "duplicate symbol: ": "multiple definition of '"
  "error LNK2005: ": "multiple definition of '"
  "fatal error C1083: Cannot open include file: '": "fatal error: "
  "': No such file or directory": ": No such file or directory"
  "fatal error: '": "fatal error: "
  "' file not found": ": No such file or directory"
  "unable to find library -l": "cannot find -l"
  cudaErrorNoKernelImageForDevice: no kernel image is available for execution on the device
  CUDA_ERROR_NO_BINARY_FOR_GPU: no kernel image is available for execution on the device
  cudaErrorInvalidDeviceFunction: invalid device function
  cudaErrorUnsupportedPtxVersion: the provided PTX was compiled with an unsupported toolchain
  cudaErrorLaunchOutOfResources: too many resources requested for launch
  cudaErrorInsufficientDriver: CUDA driver version is insufficient for CUDA runtime version
  cudaErrorNoDevice: no CUDA-capable device is detected

# What precedes the toolkit's version in a log or a CMake cache.
toolkit_versions:
  - "The CUDA compiler identification is NVIDIA "
  - "Cuda compilation tools, release "
  - "CUDA_VERSION:STRING="
  - "set(CMAKE_CUDA_COMPILER_TOOLKIT_VERSION \""

# Causes that no rule can see in the project's files.
outside_causes:
  - errors: [CUDA driver version is insufficient for CUDA runtime version]
    causes:
      - The driver is older than the toolkit; compare `nvidia-smi` with `nvcc --version`
      - No NVIDIA driver is loaded, or the container was started without the GPU
  - errors: [no CUDA-capable device is detected]
    causes:
      - The machine or container has no GPU, or `CUDA_VISIBLE_DEVICES` hides it
  - errors: [the provided PTX was compiled with an unsupported toolchain]
    causes:
      - The driver is older than the toolkit, and there is no machine code for this GPU
  - errors: [no kernel image is available for execution on the device, invalid device function]
    causes:
      - The GPU is not among the architectures built; compare `nvidia-smi --query-gpu=compute_cap --format=csv` with `cuobjdump -lelf`
  - errors: [too many resources requested for launch]
    causes:
      - The block has more threads than the kernel's registers allow
  - errors: [an illegal memory access was encountered, unspecified launch failure, misaligned address]
    causes:
      - A kernel has a bug; `compute-sanitizer` finds the line
  - errors:
      - No CMAKE_CUDA_COMPILER could be found
      - Failed to find nvcc
      - Could not find nvcc
      - Could not find 'nvcc' executable
      - Failed to detect a default CUDA architecture
      - Specify CUDA_TOOLKIT_ROOT_DIR
      - "Could NOT find CUDA"
      - "nvcc: ...not found"
      - "nvcc: No such file or directory"
    causes:
      - The toolkit is not installed, or its `bin` is not on `PATH`; set `CUDACXX` and configure in a fresh folder
  - errors: [No CUDA toolset found]
    causes:
      - The toolkit's Visual Studio integration is not installed for this Visual Studio
  - errors: [unsupported GNU version, unsupported Microsoft Visual Studio version, unsupported clang version]
    causes:
      - The host compiler is newer than the toolkit supports; set `CUDAHOSTCXX` and configure in a fresh folder
  - errors: [Cannot find compiler 'cl.exe' in PATH]
    causes:
      - The build was not started from a Visual Studio developer prompt
  - errors: ["Unsupported gpu architecture"]
    causes:
      - The architecture comes from `-D`, `CUDAARCHS` or an old cache; `nvcc --list-gpu-arch` lists those that work
  - errors: ["error while loading shared libraries: libcu", "error while loading shared libraries: libn"]
    causes:
      - The toolkit's or the driver's libraries are not installed here, or their folder is not on `LD_LIBRARY_PATH`
  - errors: ["cannot find -lcu", "cannot find -lnv", "cannot find -lnpp"]
    causes:
      - The library is linked by its bare name, and the toolkit's folder is not searched; link its `CUDA::` target
  - errors: ["undefined reference to 'cu", "undefined reference to 'npp", "undefined reference to '__cudaRegisterF"]
    causes:
      - The toolkit library that has this function is not linked, or stands before its user on the link line
