# Included before project(), as it chooses the compiler: libFuzzer comes with Clang alone.
set(ERRKB_SANITIZE "" CACHE STRING "address (ASan, UBSan and the fuzzers) or thread (TSan)")
if(NOT ERRKB_SANITIZE)
  return()
endif()

set(CMAKE_C_COMPILER clang-22 CACHE STRING "")
set(CMAKE_CXX_COMPILER clang++-22 CACHE STRING "")
set(CMAKE_BUILD_TYPE None CACHE STRING "")
add_compile_options(-gline-tables-only -Wno-deprecated-declarations)
add_link_options(-fuse-ld=lld-22)

if(ERRKB_SANITIZE STREQUAL address)
  add_compile_options(-O1 -D_GLIBCXX_ASSERTIONS
    -fsanitize=address,undefined -fno-sanitize-recover=all
    "-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizers-ignored.txt"
    -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp
    "-fsanitize-coverage-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizers-ignored.txt")
  add_link_options(-fsanitize=address,undefined)
elseif(ERRKB_SANITIZE STREQUAL thread)
  add_compile_options(-O0 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
else()
  message(FATAL_ERROR "ERRKB_SANITIZE is address or thread, not ${ERRKB_SANITIZE}")
endif()
