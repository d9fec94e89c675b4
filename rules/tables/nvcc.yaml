# nvcc's options. Each word is `short|long`, or one name that takes one dash or two.

# The value follows a blank or `=`.
with_value: >-
  arch|gpu-architecture code|gpu-code gencode|generate-code rdc|relocatable-device-code ccbin|compiler-bindir
  Xcompiler|compiler-options Xlinker|linker-options Xptxas|ptxas-options Xnvlink|nvlink-options
  Xarchive|archive-options arbin|archiver-binary e|entries D|define-macro U|undefine-macro I|include-path
  isystem|system-include include|pre-include l|library L|library-path O|optimize Ofc|Ofast-compile t|threads
  m|machine dp|drive-prefix o|output-file odir|output-directory MF|dependency-output MT|dependency-target-name
  optf|options-file opt-info|optimization-info ldir|libdevice-directory target-dir|target-directory
  hls|host-linker-script jtd|jump-table-density brief-diag|brief-diagnostics ddp|dependency-drive-prefix
  idp|input-drive-prefix std x Werror maxrregcount cudart cudadevrt default-stream ftz fmad prec-div prec-sqrt
  dopt diag-error diag-suppress diag-warn ftemplate-depth ftemplate-backtrace-limit frandom-seed keep-dir time
  run-args compress-mode split-compile split-compile-extended static-global-template-stub device-stack-protector
  device-entity-has-hidden-visibility fdevice-time-trace fdevice-sanitize qpp-config Xcudafe Xcicc Xfatbin

# These also take the value attached, as in -O3.
attached: D U I L l O t m

without_value: >-
  c|compile dc|device-c dw|device-w dlink|device-link dlto|dlink-time-opt G|device-debug g|debug pg|profile
  lineinfo|generate-line-info w|disable-warnings res-usage|resource-usage v|verbose E|preprocess
  M|generate-dependencies MM|generate-nonsystem-dependencies MD|generate-dependencies-with-compile
  MMD|generate-nonsystem-dependencies-with-compile MP|generate-dependency-targets objtemp|objdir-as-tempdir
  noeh|no-exceptions nohdinitlist|no-host-device-initializer-list nohdmoveforward|no-host-device-move-forward
  noprof|dont-use-profile clean|clean-targets nodlink|no-device-link src-in-ptx|source-in-ptx
  ewp|extensible-whole-program astoolspatch|compile-as-tools-patch err-no|display-error-number
  no-err-no|no-display-error-number aug-hls|augment-host-linker-script r|host-relocatable-link
  reloc-ptx|relocatable-ptx use_fast_math cuda cubin fatbin ptx optix-ir ltoir link lib run shared lto gen-opt-lto
  allow-unsupported-compiler use-local-env force-cl-env-setup expt-relaxed-constexpr extended-lambda
  expt-extended-lambda forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts dryrun
  fdevice-syntax-only keep save-temps no-align-double extra-device-vectorization keep-device-functions restrict
  Wreorder Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this Wno-deprecated-declarations
  Wno-deprecated-gpu-targets no-compress

# The values of -Werror. Any other is a host compiler's.
werror_values: >-
  all-warnings cross-execution-space-call reorder default-stream-launch missing-launch-bounds
  ext-lambda-captures-this deprecated-declarations
# Those among them that GCC knows too.
host_werror_values: reorder deprecated-declarations

# The host compiler's values for options that nvcc has too and then refuses, by their start.
host_values:
  O: s g z fast -
  std: gnu c++98 c++0x c++1y c++1z c++2a c++2b c89 c99 c11 c17

# Options that GCC refuses, by their short name.
host_rejects: >-
  arch code gencode rdc ccbin Xcompiler Xptxas Xnvlink Xcudafe Xfatbin maxrregcount default-stream ftz fmad prec-div
  prec-sqrt diag-suppress G expt-relaxed-constexpr extended-lambda expt-extended-lambda use_fast_math lineinfo
  dc dlto restrict res-usage src-in-ptx keep cudart allow-unsupported-compiler forward-unknown-to-host-compiler
  extra-device-vectorization t compress-mode no-compress split-compile split-compile-extended diag-error diag-warn
  err-no no-err-no static-global-template-stub Wext-lambda-captures-this Wdefault-stream-launch Wmissing-launch-bounds

# Host flags that change nothing but diagnostics, or that CUDA sources need as well, by their start.
# nvcc hands them on when CMake calls it.
harmless_host_flags: -Wall -Wextra -Wno- -Wunused -Wshadow -Wsign-compare -fPIC -fdiagnostics-

# How the options of GCC and Clang start. One that is not also nvcc's stops it, unless it is told to forward them.
host_options: >-
  -W -f -march -mtune -mcpu -mavx -msse -mssse -mfma -mfpu -mno- -mpopcnt -maes -pthread -pedantic -pipe -ggdb -g0 -g1
  -g2 -g3 -gdwarf -rdynamic -stdlib -ansi --coverage -mcmodel -mthreads -mf16c -mbmi -iquote -idirafter
  -static-lib -openmp -qopenmp -xHost

# Libraries that every Linux system has.
system_libraries: m dl rt pthread stdc++

# The other programs that compile and link in a Makefile.
host_compilers: cc c++ gcc g++ clang clang++ mpicc mpicxx mpic++
