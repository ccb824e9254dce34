if(SKBUILD)
  include(cmake/python.cmake)
  return()
endif()

include(CMakePackageConfigHelpers)

install(TARGETS errkb errkb_static EXPORT errkb)
install(TARGETS errkb_cli)
install(FILES include/errkb.h TYPE INCLUDE)
install(DIRECTORY schema DESTINATION "${CMAKE_INSTALL_DATADIR}/errkb" PATTERN migrations EXCLUDE)
include(cmake/manual.cmake)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/errkb")
install(EXPORT errkb NAMESPACE errkb:: FILE errkbConfig.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(errkbConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/errkbConfigVersion.cmake" DESTINATION "${package_folder}")

# Paths are relative to the file itself, since `cmake --install --prefix` picks the prefix later.
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN ERRKB_STATIC_LINK_FLAGS " " pc_private_libraries)
configure_file(cmake/errkb.pc.in errkb.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/errkb.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/deb.cmake)
endif()
