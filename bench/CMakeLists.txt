add_executable(re2_set EXCLUDE_FROM_ALL re2_set.cpp)
target_link_libraries(re2_set PRIVATE PkgConfig::RE2)
set_target_properties(re2_set PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
