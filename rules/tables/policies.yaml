# Policies that raising `cmake_minimum_required` turns on, and the signs that a project relies on the old behaviour.
# A policy may have several rows.
#   sign:  a regular expression over the project's CMake code, with comments removed and commands in lower case
#   word:  texts, with blanks between them, of which every match of the sign holds one; far quicker to search for
#   check: a test on the model, in src/migrate/minimum.rs
#   keep:  the command that keeps the old behaviour, where it is not `cmake_policy(SET <id> OLD)`
#   global: the first project() decides it for all directories, whatever their own minimum
- {id: CMP0002, since: "2.6", check: duplicate-target, why: two targets share a name}
- {id: CMP0004, since: "2.6", check: padded-library, why: a library name has blanks around it}
- {id: CMP0005, since: "2.6", word: add_definitions, sign: 'add_definitions\([^)]*\\"', why: a definition is escaped by hand}
- {id: CMP0014, since: "2.8", check: subdirectory-without-list, why: a subdirectory has no CMakeLists.txt}
- {id: CMP0015, since: "2.8.1", check: relative-link-directory, why: a link directory is relative}
- {id: CMP0018, since: "2.8.9", word: CMAKE_SHARED_LIBRARY_C, sign: '(set|APPEND)[( ]CMAKE_SHARED_LIBRARY_C(XX)?_FLAGS ', why: the flags for shared libraries are changed}
- {id: CMP0021, since: "2.8.12", word: INCLUDE_DIRECTORIES, sign: '\bset_\w+\([^)]* INCLUDE_DIRECTORIES "?[a-z.]', why: an include directory is relative}
- {id: CMP0022, since: "2.8.12", word: LINK_INTERFACE_LIBRARIES, sign: '\bLINK_INTERFACE_LIBRARIES\b', why: LINK_INTERFACE_LIBRARIES is used}
- {id: CMP0023, since: "2.8.12", check: mixed-link-signatures, why: plain and keyword links are mixed}
- {id: CMP0024, since: "3.0", word: export(, sign: '\bexport\([^)]* FILE [^)]*\)\n(.*\n){0,3}include\([^)]*BINARY_DIR', why: the result of export() is included}
- {id: CMP0025, since: "3.0", word: COMPILER_ID, sign: 'COMPILER_ID\}?"? STREQUAL "?Clang', absent: AppleClang, why: Apple's compiler is tested for as Clang}
- {id: CMP0026, since: "3.0", word: LOCATION, sign: 'get_(target_)?property\([^)]* (\w+_)?LOCATION(_[\w${}]+)?\)', check: reads-own-location, why: the LOCATION of a target is read}
- {id: CMP0029, since: "3.0", word: subdir_depends, sign: '\bsubdir_depends\(', why: subdir_depends() is called}
- {id: CMP0033, since: "3.0", word: export_library_dependencies, sign: 'export_library_dependencies\(', why: export_library_dependencies() is called}
- {id: CMP0035, since: "3.0", word: variable_requires, sign: '\bvariable_requires\(', why: variable_requires() is called}
- {id: CMP0036, since: "3.0", word: build_name, sign: '\bbuild_name\(', why: build_name() is called}
- {id: CMP0037, since: "3.0", check: reserved-target-name, why: a target has a reserved name}
- {id: CMP0038, since: "3.0", check: self-link, why: a target links itself}
- {id: CMP0039, since: "3.0", check: linked-utility, why: a custom target is given libraries}
- {id: CMP0040, since: "3.0", check: command-for-missing-target, why: a custom command names a target that may not exist}
- {id: CMP0043, since: "3.0", word: COMPILE_DEFINITIONS_, sign: '\bCOMPILE_DEFINITIONS_[A-Z$]', why: COMPILE_DEFINITIONS_<CONFIG> is used}
- {id: CMP0045, since: "3.0", check: property-of-missing-target, why: a property is read from a target that may not exist}
- {id: CMP0046, since: "3.0", check: missing-dependency, why: a dependency may not be a target}
- {id: CMP0048, since: "3.0", word: PROJECT_VERSION, sign: 'set\(PROJECT_VERSION(?s:.*)\nproject\(', why: PROJECT_VERSION is set before project()}
- {id: CMP0049, since: "3.0", word: '\${', sign: 'add_(library|executable)\([^)]*\\\$\{', why: a variable in a source's name is expanded late}
- {id: CMP0050, since: "3.0", word: add_custom_command, sign: 'add_custom_command\(SOURCE ', why: add_custom_command(SOURCE) is called}
- {id: CMP0053, since: "3.1", check: at-reference, why: an @VARIABLE@ is expanded in an argument}
- {id: CMP0053, since: "3.1", word: '$ENV{', sign: '\$ENV\{\w*\(', why: the name of an environment variable has parentheses}
- {id: CMP0054, since: "3.1", check: quoted-variable-test, why: a quoted variable name is tested}
- {id: CMP0055, since: "3.2", check: stray-break, why: break() stands outside a loop}
- {id: CMP0059, since: "3.3", word: 'DEFINITIONS)', sign: '\bget_(directory_)?property\([^)]* DEFINITIONS\)', why: the DEFINITIONS of a directory are read}
- {id: CMP0062, since: "3.3", check: installs-export, why: the result of export() is installed}
- {id: CMP0063, since: "3.3", word: _VISIBILITY_PRESET, sign: 'CMAKE_C(XX)?_VISIBILITY_PRESET', why: visibility presets skip static libraries}
- {id: CMP0065, since: "3.4", check: plugin-host, keep: set(CMAKE_ENABLE_EXPORTS ON), why: a program's symbols may be looked up at run time}
- {id: CMP0069, since: "3.9", word: INTERPROCEDURAL_OPTIMIZATION, sign: 'INTERPROCEDURAL_OPTIMIZATION', why: interprocedural optimisation is asked for}
- {id: CMP0072, since: "3.11", word: OpenGL, sign: 'find_package\(OpenGL\b', absent: OpenGL_GL_PREFERENCE, keep: set(OpenGL_GL_PREFERENCE LEGACY), why: libGL is linked rather than GLVND}
- {id: CMP0073, since: "3.12", word: _LIB_DEPENDS, sign: '_LIB_DEPENDS\}', why: a target's _LIB_DEPENDS is read}
- {id: CMP0076, since: "3.13", word: target_sources, sign: 'target_sources\([^)]*\b(PUBLIC|INTERFACE) [\w.]', why: relative paths are given to target_sources()}
- {id: CMP0077, since: "3.13", check: option-over-variable, why: an option() replaces a variable}
- {id: CMP0078, since: "3.13", word: swig_add_, sign: 'swig_add_(library|module)\(', why: SWIG's targets have their old names}
- {id: CMP0080, since: "3.13", word: (BundleUtilities, sign: '(?m)^include\(BundleUtilities', why: BundleUtilities is included while configuring}
- {id: CMP0081, since: "3.13", word: LINK_DIRECTORIES, sign: '\bLINK_DIRECTORIES "?[\w.]', why: a target's link directory is relative}
- {id: CMP0084, since: "3.14", word: (Qt, sign: 'find_package\(Qt[ )]', why: FindQt is used}
- {id: CMP0091, since: "3.15", word: /MD /MT -MD -MT, sign: '[/-]M[DT]d?\b', global: true, why: the MSVC runtime is chosen by flag}
- {id: CMP0092, since: "3.15", word: /W, sign: 'REPLACE "?/W(3|\[)', global: true, why: the default /W3 is replaced}
- {id: CMP0093, since: "3.15", word: Boost_VERSION, sign: 'Boost_VERSION\}?"? ?((LESS|GREATER|EQUAL)\w* "?\d{6}|[/%])', why: Boost_VERSION is taken for one number}
- {id: CMP0094, since: "3.15", word: Python, sign: 'find_package\(Python[23]? ', why: the newest Python is preferred to the first}
- {id: CMP0103, since: "3.18", check: repeated-export, why: export() writes one file twice}
- {id: CMP0105, since: "3.18", word: _link_options, sign: '(add|target)_link_options\(', absent: "_LINK:", why: link options would reach the device link}
- {id: CMP0106, since: "3.18", word: (Documentation, sign: 'include\(Documentation\)', why: the Documentation module is used}
- {id: CMP0110, since: "3.19", word: add_test, sign: 'add_test\((NAME )?"\\"', why: a test name is quoted by hand}
- {id: CMP0115, since: "3.20", check: source-without-extension, why: a source is named without its extension}
- {id: CMP0117, since: "3.20", word: /GR, sign: 'REPLACE "?/GR\b', global: true, why: the default /GR is replaced}
- {id: CMP0120, since: "3.20", word: WriteCompilerDetectionHeader, sign: 'include\(WriteCompilerDetectionHeader', why: WriteCompilerDetectionHeader is used}
- {id: CMP0126, since: "3.21", check: cache-over-variable, why: a cache entry replaces a variable}
- {id: CMP0127, since: "3.22", word: cmake_dependent_option, sign: 'cmake_dependent_option\([^\n]*"[^"\n]*\([^"\n]*" \w+\)', why: a dependent option has parentheses in its condition}
- {id: CMP0140, since: "3.25", word: return(, sign: '\breturn\([^)P]', why: return() has arguments}
- {id: CMP0145, since: "3.27", word: (Dart, sign: '(include|find_package)\(Dart\b', why: the Dart modules are used}
- {id: CMP0148, since: "3.27", word: (PythonInterp (PythonLibs, sign: 'find_package\(Python(Interp|Libs)\b', why: FindPythonInterp or FindPythonLibs is used}
