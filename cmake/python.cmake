# What pip installs. The library is in the package once, and the command there links it.
get_target_property(libraries errkb_cli LINK_LIBRARIES)
list(TRANSFORM libraries REPLACE "^errkb_static$" errkb)
set_target_properties(errkb_cli PROPERTIES
  LINK_LIBRARIES "${libraries};${ERRKB_STATIC_LINK_FLAGS}" INSTALL_RPATH "$ORIGIN/..")
target_link_options(errkb_cli PRIVATE LINKER:--as-needed)
set_target_properties(errkb_static PROPERTIES EXCLUDE_FROM_ALL ON)
# Dependencies outside the loader's path, as in a module system or a home folder, stay found.
set_target_properties(errkb errkb_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# A wheel cannot hold the symbolic links of a versioned library.
set_property(TARGET errkb PROPERTY VERSION)
set_property(TARGET errkb PROPERTY SOVERSION)

install(TARGETS errkb LIBRARY DESTINATION errkb)
install(TARGETS errkb_cli RUNTIME DESTINATION errkb/bin)
install(TARGETS errkb_launcher RUNTIME DESTINATION "${SKBUILD_SCRIPTS_DIR}")
