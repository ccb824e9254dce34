# The libFuzzer targets. Without ERRKB_SANITIZE=address they are listed only for the linter.
add_library(fuzzing OBJECT EXCLUDE_FROM_ALL fuzzing.cpp)
target_include_directories(fuzzing PUBLIC ..)
target_link_libraries(fuzzing PUBLIC PkgConfig::ICU)
add_library(json_mutator OBJECT EXCLUDE_FROM_ALL json_mutator.cpp)
target_link_libraries(json_mutator PRIVATE errkb_model)

# RUNS is the length of the seeded run that is a test. Further arguments are libraries.
function(errkb_fuzzer name runs)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzzing ${ARGN} errkb_core)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  if(ERRKB_SANITIZE STREQUAL address)
    add_dependencies(tests fuzz_${name})
    add_test(NAME fuzz_${name} COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/run.py"
      "${PROJECT_BINARY_DIR}" ${name} -seed=1 -runs=${runs})
  endif()
endfunction()

errkb_fuzzer(text 5000)
errkb_fuzzer(patterns 5000)
errkb_fuzzer(pickle 5000)
errkb_fuzzer(counters 5000)
errkb_fuzzer(archives 2000)
errkb_fuzzer(records 1000 json_mutator)
errkb_fuzzer(conditions 2000 json_mutator)
errkb_fuzzer(rules 300 json_mutator errkb_static)
errkb_fuzzer(framing 5000 errkb_lsp errkb_static)
errkb_fuzzer(logs 300 errkb_static)
errkb_fuzzer(results 300 json_mutator errkb_static)
add_dependencies(fuzz_results errkb_cli)  # It writes the seeds.
