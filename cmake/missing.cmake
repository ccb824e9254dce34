# Looks for dependencies without stopping at the first that is absent, so that one command
# installs them all. Each is given with its Debian package.

function(errkb_stop_for_packages what packages)
  list(REMOVE_DUPLICATES packages)
  list(JOIN what ", " what)
  list(JOIN packages " " packages)
  # CMake does not wrap indented lines.
  message(FATAL_ERROR "errkb cannot be built without: ${what}\n"
    "On Debian and its relatives, run:\n  sudo apt-get install ${packages}\n")
endfunction()

# Nothing else can be looked for without these, so their absence names every package.
function(errkb_require_tools)
  set(absent "")
  if(NOT CMAKE_CXX_COMPILER AND NOT CMAKE_TOOLCHAIN_FILE
      AND "$ENV{CXX}$ENV{CMAKE_TOOLCHAIN_FILE}" STREQUAL "")
    find_program(compiler NAMES c++ g++ clang++ icpx NO_CACHE)
    if(NOT compiler)
      list(APPEND absent "a C++ compiler")
    endif()
  endif()
  find_package(PkgConfig QUIET)
  if(NOT PKG_CONFIG_FOUND)
    list(APPEND absent pkg-config)
  endif()
  if(absent)
    file(STRINGS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/packages.txt" packages REGEX "^build ")
    list(TRANSFORM packages REPLACE "^build ([^|]+).*" "\\1")
    errkb_stop_for_packages("${absent}" "${packages}")
  endif()
endfunction()

macro(errkb_note_unless found what package)
  if(NOT ${found})
    list(APPEND errkb_absent "${what}")
    list(APPEND errkb_absent_packages ${package})
  endif()
endmacro()

# Gives PkgConfig::PREFIX.
macro(errkb_find_module package prefix module)
  pkg_check_modules(${prefix} IMPORTED_TARGET ${module})
  errkb_note_unless(${prefix}_FOUND ${module} ${package})
endmacro()

# Further arguments are those of find_package.
macro(errkb_find_package package name)
  find_package(${name} ${ARGN} QUIET)
  errkb_note_unless(${name}_FOUND ${name} ${package})
endmacro()

macro(errkb_find_header package folder header)
  find_path(${folder} ${header})
  errkb_note_unless(${folder} ${header} ${package})
endmacro()

function(errkb_stop_if_absent)
  if(errkb_absent)
    errkb_stop_for_packages("${errkb_absent}" "${errkb_absent_packages}")
  endif()
endfunction()
