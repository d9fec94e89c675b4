# Runs one of the scripts that FindCUDA generates, and prints its commands in place of running them.
# Each command starts with character 30, and each of its words ends with character 31.

function(execute_process)
  string(ASCII 30 record)
  string(ASCII 31 end_of_word)
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE 1 ${last})
    if(ARGV${index} MATCHES "^RESULT_VARIABLE$")
      break()
    endif()
    string(APPEND record "${ARGV${index}}${end_of_word}")
  endforeach()
  message("${record}")
  set(CUDA_result 0 PARENT_SCOPE)
endfunction()

include("${script_to_replay}")
