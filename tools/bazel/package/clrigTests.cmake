# CTest tests and targets that run the clrig command. docs/build-integration.md describes them.

function(_clrig_check_arguments function)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${function} does not take \"${arg_UNPARSED_ARGUMENTS}\"")
  endif()
  foreach(keyword IN LISTS ARGN)
    if(NOT DEFINED arg_${keyword})
      message(FATAL_ERROR "${function} needs ${keyword}")
    endif()
  endforeach()
endfunction()

# clrig_add_golden_test(NAME name CASES path... [SHARDS count] [OPTIONS word...])
function(clrig_add_golden_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;SHARDS" "CASES;OPTIONS")
  _clrig_check_arguments(clrig_add_golden_test NAME CASES)
  if(NOT DEFINED arg_SHARDS)
    set(arg_SHARDS 1)
  elseif(NOT arg_SHARDS MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "SHARDS takes a whole number from 1, not \"${arg_SHARDS}\"")
  endif()

  set(paths "")
  foreach(path IN LISTS arg_CASES)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND paths "${path}")
  endforeach()
  # CTest reserves one core for a test.
  set(jobs --jobs 1)
  if(arg_OPTIONS MATCHES "(^|;)--jobs")
    set(jobs "")
  endif()

  foreach(number RANGE 1 ${arg_SHARDS})
    set(name "${arg_NAME}")
    set(shard "")
    if(arg_SHARDS GREATER 1)
      set(name "${arg_NAME}.${number}")
      set(shard --shard ${number}/${arg_SHARDS})
    endif()
    add_test(NAME "${name}" COMMAND clrig::clrig golden ${jobs} ${shard} ${arg_OPTIONS} ${paths})
    set_tests_properties("${name}" PROPERTIES
      SKIP_REGULAR_EXPRESSION "\n0 passed, 0 failed, 0 invalid, [0-9]+ skipped\n$")
  endforeach()
endfunction()

# clrig_add_program_test(NAME name [VERB run|explore|sweep] [OPTIONS word...]
#                        COMMAND target-or-path [argument...])
function(clrig_add_program_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;VERB" "COMMAND;OPTIONS")
  _clrig_check_arguments(clrig_add_program_test NAME COMMAND)
  if(NOT DEFINED arg_VERB)
    set(arg_VERB run)
  elseif(NOT arg_VERB MATCHES "^(run|explore|sweep)$")
    message(FATAL_ERROR "VERB takes run, explore or sweep, not \"${arg_VERB}\"")
  endif()

  # As for add_test, the target may be defined later.
  list(GET arg_COMMAND 0 program)
  set(command "${arg_COMMAND}")
  if(program MATCHES "^[A-Za-z0-9_.+:-]+$")
    string(LENGTH "${program}" length)
    string(SUBSTRING "${arg_COMMAND}" ${length} -1 arguments)
    set(type "$<$<TARGET_EXISTS:${program}>:$<TARGET_PROPERTY:${program},TYPE>>")
    set(built "$<STREQUAL:${type},EXECUTABLE>")
    set(command "$<${built}:$<TARGET_FILE:${program}>>$<$<NOT:${built}>:${program}>${arguments}")
  endif()
  add_test(NAME "${arg_NAME}" COMMAND clrig::clrig ${arg_VERB} ${arg_OPTIONS} -- ${command})
  if(NOT arg_VERB STREQUAL "run")
    # The outputs of the runs are compared, and must hold no times.
    set_tests_properties("${arg_NAME}" PROPERTIES ENVIRONMENT GTEST_PRINT_TIME=0)
  endif()
endfunction()

# clrig_add_stand_in(NAME target OUTPUT file SOURCES path... [CONFIGS path...]
#                    [INCLUDES folder...] [DEFINES name[=value]...])
function(clrig_add_stand_in)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;OUTPUT" "CONFIGS;DEFINES;INCLUDES;SOURCES")
  _clrig_check_arguments(clrig_add_stand_in NAME OUTPUT SOURCES)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  list(TRANSFORM arg_CONFIGS PREPEND --config=)
  list(TRANSFORM arg_DEFINES PREPEND --define=)
  list(TRANSFORM arg_INCLUDES PREPEND --include=)
  # CMake does not know the sources' headers, so it runs in every build. A clean leaves the output,
  # which may turn out to be a real bitstream.
  add_custom_target("${arg_NAME}" ALL
    COMMAND clrig::clrig compile ${arg_CONFIGS} ${arg_DEFINES} ${arg_INCLUDES} -o "${arg_OUTPUT}"
            -- ${arg_SOURCES}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
endfunction()
