# The C++ tests. Those in e2e/ drive the built programs from pytest; scripts/test runs both.
find_package(doctest REQUIRED)

add_library(test_main OBJECT EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_include_directories(test_main PUBLIC .)
target_compile_definitions(test_main PUBLIC ERRKB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_custom_target(tests)

function(errkb_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${folder}_tests EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_main ${ARGN})
  target_compile_options(${folder}_tests PRIVATE -O1)
  add_test(NAME ${folder} COMMAND ${folder}_tests)
  add_dependencies(tests ${folder}_tests)
endfunction()

foreach(layer pattern text match rank evidence input summary)
  errkb_tests(${layer} errkb_core)
endforeach()
target_link_libraries(summary_tests PRIVATE errkb_draft)
errkb_tests(capi errkb nlohmann_json::nlohmann_json Threads::Threads)
errkb_tests(threads errkb Threads::Threads)

# Built against the installed package by e2e/test_install.py; listed here for the linter.
add_executable(first_match EXCLUDE_FROM_ALL install/first_match.c)
target_link_libraries(first_match PRIVATE errkb)

# Likewise by e2e/test_viewer.py.
file(GLOB viewer_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/viewer/*.c")
add_executable(viewer EXCLUDE_FROM_ALL ${viewer_sources})
set_target_properties(viewer PROPERTIES UNITY_BUILD OFF)
target_compile_definitions(viewer PRIVATE _GNU_SOURCE)
target_link_libraries(viewer PRIVATE errkb ncursesw Threads::Threads)

add_subdirectory(fuzz)
