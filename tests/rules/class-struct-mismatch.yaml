prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
files:
  refine.cu: |
    #include "mesh.h"
    #include "declared.h"
    template <typename T> __global__ void refine(T* mesh) {}
    int main() { refine<Mesh><<<1, 1>>>(nullptr); }
  mesh.h: |
    #pragma once
    struct Mesh { int size; };
  declared.h: |
    struct Mesh;
cases:
  in two headers:
    cmake: |
      add_executable(app refine.cu)
    files:
      declared.h: |
        class Mesh; //~ warning: declared as a `class` but also as a `struct`
    build: works
  FindCUDA, through a function and a variable:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      function(add_program)
        cuda_add_executable(app ${sources})
      endfunction()
      set(sources refine.cu)
      add_program()
    files:
      mesh.h: |
        class Mesh final { int size; };
      declared.h: |
        struct Mesh; //~ warning
  one keyword:
    cmake: |
      add_executable(app refine.cu)
  another namespace:
    cmake: |
      add_executable(app refine.cu)
    files:
      declared.h: |
        namespace other { class Mesh; }
  a comment and a dead branch:
    cmake: |
      add_executable(app refine.cu)
    files:
      declared.h: |
        // class Mesh;
        #if 0
        class Mesh;
        #endif
  no kernel gets the type:
    cmake: |
      add_executable(app main.cu)
    files:
      main.cu: |
        class Mesh;
        struct Mesh { int size; };
        template <typename T> __global__ void refine(T* mesh) {}
        int main() { refine<int><<<1, 1>>>(nullptr); }
  exclusive branches:
    cmake: |
      if(WIN32)
        if(UNIX)
          add_executable(app refine.cu)
        endif()
      endif()
    files:
      declared.h: |
        class Mesh;
  a template and its specialisation:
    cmake: |
      add_executable(app main.cu)
    files:
      main.cu: |
        template <int Corners> class Cell; //~ warning
        template <> struct Cell<3> { int nodes[3]; };
        template <typename T> __global__ void measure() {}
        int main() { measure<Cell<3>><<<1, 1>>>(); }
