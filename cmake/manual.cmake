# The man pages and the completion scripts, both made from the command table, and the pages in docs/.
set(manual "${PROJECT_BINARY_DIR}/manual")
set(manual_files "")

function(errkb_man_page language folder)
  set(page "${manual}/${language}/errkb.1")
  file(MAKE_DIRECTORY "${manual}/${language}")
  add_custom_command(OUTPUT "${page}" COMMAND write_man_page ${language} "${page}"
    DEPENDS write_man_page VERBATIM)
  install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/${folder}")
  set(manual_files ${manual_files} "${page}" PARENT_SCOPE)
endfunction()

function(errkb_completion shell folder name)
  set(script "${manual}/${name}")
  add_custom_command(OUTPUT "${script}" COMMAND errkb_cli completion ${shell} --lang en > "${script}"
    DEPENDS errkb_cli VERBATIM)
  install(FILES "${script}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}")
  set(manual_files ${manual_files} "${script}" PARENT_SCOPE)
endfunction()

errkb_man_page(en man1)
errkb_man_page(zh zh_CN/man1)
errkb_completion(bash bash-completion/completions errkb)
errkb_completion(zsh zsh/site-functions _errkb)
errkb_completion(fish fish/vendor_completions.d errkb.fish)
add_custom_target(errkb_manual ALL DEPENDS ${manual_files})

install(FILES README.md README.zh.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
