# The toolchain of scripts/wheel, which names its folder in ERRKB_TOOLCHAIN. Headers and libraries
# come from there alone: the host's would tie the wheel to the host's glibc.
set(toolchain "$ENV{ERRKB_TOOLCHAIN}")
set(CMAKE_C_COMPILER "${toolchain}/bin/x86_64-conda-linux-gnu-gcc")
set(CMAKE_CXX_COMPILER "${toolchain}/bin/x86_64-conda-linux-gnu-g++")
set(CMAKE_FIND_ROOT_PATH "${toolchain}" "${toolchain}/x86_64-conda-linux-gnu/sysroot")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} "${toolchain}/lib/pkgconfig")
unset(ENV{PKG_CONFIG_PATH})
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${toolchain}/include")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-rpath-link,${toolchain}/lib")
