# How `verify` weighs the options that it finds. Each word is the start of an option.

# Options of GCC and Clang whose value is the next word.
host_with_value: -D -U -I -isystem -iquote -idirafter -include -o -x -MT -MF -MQ -Xlinker -L

# Host options that say which files to read and write, or that are the default.
host_ignored: -c -E -o -x -M -m64 -pipe -O0 -includecuda_runtime.h

# Host options that a compile step passes over, since they are the linker's.
host_for_linker: -Wl, -Xlinker -L -l -rdynamic -shared -static

# Host options that start like warnings, and are none.
host_forwarding: -Wl, -Wp, -Wa,

# Host options that a source may gain without changing what it computes.
host_harmless_to_add: -O1 -O2 -O3 -Os -g -fPIC -fPIE -pthread

# Options of any compiler that change only what it prints.
diagnostics: >-
  -W -w -v -pedantic -fdiagnostics -fmessage-length -fmax-errors -ftemplate-backtrace --verbose --warn --diag_
  --disable-warnings --promote_warnings --display_error_number --no_display_error_number --no_wrap_diagnostics
  --brief_diagnostics --reorder --Werror --werror --resource-usage

# Macros that nvcc defines to mirror its own options.
nvcc_macros: __CUDA __NV CUDA_DOUBLE_MATH_FUNCTIONS

# What nvcc tells cicc and ptxas that is compared under another heading, or that names files.
device_ignored: -o -arch -m64 --compile-only --gen_module_id_file --gnu_version --clang_version

# What nvcc tells nvlink that changes the code it links.
device_link_options: -dlto -lto --dlink-time-opt -kernels-used --kernels-used

# Options of a link command that change its result, and among them those that CMake derives from the libraries.
link_options: -Wl, -Xlinker -fopenmp -fsanitize -flto -fuse-ld -static -shared -pg --coverage -fprofile -rdynamic -stdlib
link_ignored: -Wl,-rpath -Wl,--dependency-file -Wl,-Bstatic -Wl,-Bdynamic

# Other names of the standards.
standards: {c++0x: c++11, c++1y: c++14, c++1z: c++17, c++2a: c++20, c++2b: c++23}
