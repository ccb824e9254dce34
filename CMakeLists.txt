cmake_minimum_required(VERSION 3.22)

file(STRINGS include/errkb.h version REGEX "#define ERRKB_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
include(cmake/missing.cmake)
errkb_require_tools()
include(cmake/sanitizers.cmake)
project(errkb VERSION ${version} DESCRIPTION "Error-signature knowledge base" LANGUAGES C CXX)

option(ERRKB_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ERRKB_UNITY "Compile a layer as one file: quicker from scratch, slower after an edit" ON)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -ftree-vectorize -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of the time that a file takes goes into the headers that it shares with its neighbours.
set(CMAKE_UNITY_BUILD ${ERRKB_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# GCC 12 sees overlapping copies in std::string's operator+ where there are none.
add_compile_options(-Wall -Wextra -Wshadow $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# GCC 13 takes a reference into an object for one into the temporary key that it was found by.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options(-Wno-dangling-reference)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
add_subdirectory(src)
include(cmake/install.cmake)

if(ERRKB_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
