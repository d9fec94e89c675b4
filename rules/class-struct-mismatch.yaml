severity: warning
summary: A kernel's template argument is declared both as a class and as a struct
why: >-
  MSVC puts the keyword into a type's mangled name, so host and device code can disagree on the name of the kernel,
  and the launch fails. Use one keyword everywhere.
errors:
  - "invalid device function"
bad:
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.20)
    project(demo CXX CUDA)
    add_executable(app main.cu)
  main.cu: |
    class Mesh;
    struct Mesh { int size; };
    template <typename T> __global__ void refine(T* mesh) {}
    int main() { refine<Mesh><<<1, 1>>>(nullptr); }
good:
  main.cu: |
    struct Mesh;
    struct Mesh { int size; };
    template <typename T> __global__ void refine(T* mesh) {}
    int main() { refine<Mesh><<<1, 1>>>(nullptr); }
