prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
files:
  main.cu: |
    #include "scale.h"
    int main() { return scale(2); }
  scale.h: |
    #pragma once
    int scale(int value);
  scale.cu: |
    #include "scale.h"
    int scale(int value) { return 3 * value; }
cases:
  left out of the program:
    cmake: |
      add_executable(app main.cu) #~ error: `scale` is defined only in `scale.cu`
    fixed-unsafely: |
      add_executable(app main.cu scale.cu)
    build: fails
  through a function and a variable:
    cmake: |
      function(add_program name)
        add_executable(${name} ${ARGN})
      endfunction()
      set(sources main.cu)
      add_program(app ${sources}) #~ error
      add_program(whole main.cu scale.cu)
    fixed-unsafely: |
      function(add_program name)
        add_executable(${name} ${ARGN})
      endfunction()
      set(sources main.cu)
      add_program(app ${sources})
      target_sources(app PRIVATE scale.cu)
      add_program(whole main.cu scale.cu)
    build: fails
  FindCUDA:
    cmake: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu OPTIONS -O2) #~ error
    fixed-unsafely: |
      cmake_minimum_required(VERSION 3.10)
      project(demo CXX)
      find_package(CUDA REQUIRED)
      cuda_add_executable(app main.cu scale.cu OPTIONS -O2)
    build: fails
  its library is not linked:
    cmake: |
      add_library(scale STATIC scale.cu)
      add_executable(app main.cu) #~ error
    fixed-unsafely: |
      add_library(scale STATIC scale.cu)
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE scale)
    build: fails
  a library that the program uses calls it:
    cmake: |
      add_library(api STATIC api.cpp) #~ error
      add_executable(app start.cpp)
      target_link_libraries(app PRIVATE api)
    files:
      api.cpp: |
        #include "scale.h"
        int api() { return scale(2); }
      start.cpp: |
        int api();
        int main() { return api(); }
    fixed-unsafely: |
      add_library(api STATIC api.cpp scale.cu)
      add_executable(app start.cpp)
      target_link_libraries(app PRIVATE api)
    build: fails
  the linker never takes the caller:
    cmake: |
      add_library(api STATIC api.cpp)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE api)
    files:
      api.cpp: |
        #include "scale.h"
        int api() { return scale(2); }
    build: works
  another source defines it:
    cmake: |
      add_executable(app main.cu fallback.cpp)
    files:
      fallback.cpp: |
        int scale(int value) { return value; }
    build: works
  a macro defines it:
    cmake: |
      add_executable(app main.cu fallback.cpp)
    files:
      fallback.cpp: |
        #include "define.h"
        IDENTITY(scale)
      define.h: |
        #define IDENTITY(name) int name(int value) { return value; }
    build: works
  the file is included:
    cmake: |
      add_executable(app all.cu)
    files:
      all.cu: |
        #include "main.cu"
        #include "scale.cu"
    build: works
  a macro hides the call:
    cmake: |
      add_executable(app guarded.cu)
    files:
      guarded.cu: |
        #include "scale.h"
        int main() {
        #ifdef SCALED
          return scale(2);
        #endif
        }
    build: works
  a library that we cannot read:
    cmake: |
      add_executable(app main.cu)
      target_link_libraries(app PRIVATE prebuilt)
  exclusive branches:
    cmake: |
      if(USE_GPU)
        add_executable(app main.cu scale.cu)
      else()
        add_executable(app main.cu fallback.cpp)
      endif()
    files:
      fallback.cpp: |
        int scale(int value) { return value; }
  a Makefile with one recipe:
    files:
      Makefile: |
        app: main.cu scale.h #~ error: not built into `app`
        	nvcc -O2 main.cu -o app
    fixed-unsafely:
      Makefile: |
        app: main.cu scale.cu scale.h
        	nvcc -O2 main.cu scale.cu -o app
    build: fails
  a Makefile with variables and a pattern rule:
    files:
      Makefile: |
        NVCC ?= nvcc
        SOURCES = \
          main.cu
        OBJECTS := $(SOURCES:.cu=.o)

        all: app
        app: $(OBJECTS) #~ error
        	@$(NVCC) $(LDFLAGS) -o $@ $^ -lm
        %.o: %.cu
        	$(NVCC) -c $< -o $@
    fixed-unsafely:
      Makefile: |
        NVCC ?= nvcc
        SOURCES = \
          main.cu scale.cu
        OBJECTS := $(SOURCES:.cu=.o)

        all: app
        app: $(OBJECTS)
        	@$(NVCC) $(LDFLAGS) -o $@ $^ -lm
        %.o: %.cu
        	$(NVCC) -c $< -o $@
    build: fails
  a Makefile with a rule for each object:
    files:
      Makefile: |
        app: main.o #~ error
        	nvcc main.o -o app
        main.o: main.cu
        	nvcc -c main.cu
    build: fails
  no fix where the recipe takes only the first prerequisite:
    files:
      Makefile: |
        app: main.cu #~ error
        	nvcc -o $@ $<
    build: fails
  no fix where the source is named after the program:
    files:
      Makefile: |
        main: main.cu #~ error
        	nvcc -o $@ $@.cu
    build: fails
  no fix where one variable is the stem of both:
    files:
      Makefile: |
        NAME = main
        $(NAME): $(NAME).cu #~ error
        	nvcc $(NAME).cu -o $(NAME)
    build: fails
  no fix where the program is named after the list of sources:
    files:
      Makefile: |
        SOURCE = main.cu
        all: $(SOURCE) #~ error
        	nvcc $(SOURCE) -o $(SOURCE:.cu=)
    build: fails
  no fix where a function makes the program's name from the list:
    files:
      Makefile: |
        SOURCE = main.cu
        PROGRAM := $(basename $(SOURCE))
        all: $(SOURCE) #~ error
        	nvcc $(SOURCE) -o $(PROGRAM)
    build: fails
  no fix where a function takes the prerequisites:
    files:
      Makefile: |
        all: main.cu #~ error
        	nvcc $^ -o $(basename $^)
    build: fails
  no fix where another program is given the list:
    files:
      Makefile: |
        SOURCE = main.cu
        app: $(SOURCE) #~ error
        	nvcc $(SOURCE) -o app
        backup:
        	cp $(SOURCE) saved.txt
    build: fails
  no fix where a test reads the list:
    files:
      Makefile: |
        SOURCE = main.cu
        ifeq ($(SOURCE),main.cu)
        all: check
        endif
        app: $(SOURCE) #~ warning: when `app` is the goal
        	nvcc $(SOURCE) -o app
  a Makefile that also prints and removes the list:
    files:
      Makefile: |
        OBJECTS = main.o
        app: $(OBJECTS) #~ error
        	@echo linking $^
        	nvcc -o $@ $^
        %.o: %.cu
        	nvcc -I$(dir $<) -c $< -o $@
        clean:
        	-$(RM) app $(OBJECTS)
    fixed-unsafely:
      Makefile: |
        OBJECTS = main.o scale.o
        app: $(OBJECTS)
        	@echo linking $^
        	nvcc -o $@ $^
        %.o: %.cu
        	nvcc -I$(dir $<) -c $< -o $@
        clean:
        	-$(RM) app $(OBJECTS)
    build: fails
  a goal that is not the default:
    files:
      Makefile: |
        app: main.cu scale.cu
        	nvcc -o $@ $^
        small: main.cu #~ warning: when `small` is the goal
        	nvcc -o $@ $^
    fixed-unsafely:
      Makefile: |
        app: main.cu scale.cu
        	nvcc -o $@ $^
        small: main.cu scale.cu
        	nvcc -o $@ $^
  a complete Makefile with a suffix rule:
    files:
      Makefile: |
        .SUFFIXES: .cu
        app: main.o scale.o
        	nvcc -o $@ $^
        .cu.o:
        	nvcc -c $<
    build: works
  a Makefile that computes its sources:
    files:
      Makefile: |
        app: main.cu $(wildcard s*.cu)
        	nvcc -o $@ $^
    build: works
  a Makefile with a condition:
    files:
      Makefile: |
        SOURCES = main.cu
        ifndef SMALL
        SOURCES += scale.cu
        endif
        app: $(SOURCES)
        	nvcc -o $@ $^
    build: works
  a Makefile that includes another:
    files:
      Makefile: |
        SOURCES = main.cu
        include more.mk
        app: $(SOURCES)
        	nvcc -o $@ $^
  a generated Makefile:
    files:
      Makefile: |
        # Generated by a script. Do not edit.
        app: main.cu
        	nvcc -o $@ $^
  a library that is static or shared:
    cmake: |
      option(AS_SHARED "" OFF)
      if(AS_SHARED)
        add_library(api SHARED api.cpp) #~ warning: when `AS_SHARED` is on
      else()
        add_library(api STATIC api.cpp) #~ error
      endif()
      add_executable(app start.cpp)
      target_link_libraries(app PRIVATE api)
    files:
      api.cpp: |
        #include "scale.h"
        int api() { return scale(2); }
      start.cpp: |
        int api();
        int main() { return api(); }
    fixed-unsafely: |
      option(AS_SHARED "" OFF)
      if(AS_SHARED)
        add_library(api SHARED api.cpp scale.cu)
      else()
        add_library(api STATIC api.cpp scale.cu)
      endif()
      add_executable(app start.cpp)
      target_link_libraries(app PRIVATE api)
  a file far from the program's sources:
    cmake: |
      add_executable(app far.cu)
    files:
      far.cu: |
        int distant();
        int main() { return distant(); }
      vendor/other/src/distant.cu: |
        int distant() { return 0; }
  a static variable that is written like a declaration:
    files:
      host.cpp: |
        #include <complex>
        static const std::complex<float> unit(0, 1);
        int main() { const std::complex<float> unit(0, 1); return int(unit.real()); }
      unit.cu: |
        __constant__ float2 unit = {0, 1};
    cmake: |
      add_executable(app host.cpp)
    build: works
  an option chooses sources that are not known:
    cmake: |
      if(WITH_BACKEND)
        execute_process(COMMAND list-backend OUTPUT_VARIABLE backend)
        add_executable(app main.cu ${backend})
      endif()
  a last source inside a generator expression:
    cmake: |
      add_executable(app main.cu $<$<CONFIG:Debug>: checks.cu >) #~ error: scale
    fixed-unsafely: |
      add_executable(app main.cu $<$<CONFIG:Debug>: checks.cu >)
      target_sources(app PRIVATE scale.cu)
