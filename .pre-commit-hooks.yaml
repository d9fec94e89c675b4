# A staged file stands for its whole project, and sources count because rules read them.
# One run at a time, since two files may belong to the same project.
- id: cmake-cuda-lint
  name: cmake-cuda-lint
  description: Find faults in CMake projects that use CUDA
  entry: cmake-cuda-lint
  language: rust
  files: &files (^|/)(CMakeLists\.txt|CMakePresets\.json|[Mm]akefile|GNUmakefile|\.cmake-cuda-lint\.yaml)$|\.(cmake|cmake\.in|cu|cuh)$
  require_serial: true

- id: cmake-cuda-lint-fix
  name: cmake-cuda-lint --fix
  description: Find faults in CMake projects that use CUDA, and apply the safe fixes
  entry: cmake-cuda-lint --fix
  language: rust
  files: *files
  require_serial: true
