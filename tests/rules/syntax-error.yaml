prelude: |
  cmake_minimum_required(VERSION 3.20)
  project(demo CXX CUDA)
cases:
  an included file:
    cmake: |
      include(flags.cmake)
    files:
      flags.cmake: |
        set(a b) set(c d) #~ error: cannot parse
    build: fails
  through a function and a variable:
    cmake: |
      function(load name)
        include(${name}.cmake)
      endfunction()
      load(flags)
    files:
      flags.cmake: |
        endif() #~ error: cannot parse
  behind an option:
    cmake: |
      option(EXTRA "" OFF)
      if(EXTRA)
        include(flags.cmake)
      endif()
    files:
      flags.cmake: |
        endif() #~ warning: when `EXTRA` is on
  a template that nothing includes:
    cmake: |
      configure_file(run.cmake run.cmake)
    files:
      run.cmake: |
        @HEADER@
    build: works
  exclusive branches:
    cmake: |
      if(WIN32)
        if(APPLE)
          include(flags.cmake)
        endif()
      endif()
    files:
      flags.cmake: |
        endif()
