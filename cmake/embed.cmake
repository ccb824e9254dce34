# Writes generated/NAME.hpp, where errkb::generated::NAME lists each file's name, text and
# SHA-256.
function(errkb_embed_text name)
  set(content "#pragma once\n#include <array>\n#include <string_view>\n")
  list(LENGTH ARGN count)
  string(APPEND content "namespace errkb::generated {\n"
    "struct ${name}_entry { std::string_view name; std::string_view text; std::string_view sha256; };\n"
    "inline constexpr std::array<${name}_entry, ${count}> ${name}{{\n")
  foreach(path IN LISTS ARGN)
    file(READ "${path}" text)
    get_filename_component(file_name "${path}" NAME)
    string(SHA256 digest "${text}")
    string(APPEND content "{\"${file_name}\", R\"embedded(${text})embedded\", \"${digest}\"},\n")
  endforeach()
  string(APPEND content "}};\n}\n")
  # Copied only when it differs, so that configuring again rebuilds nothing.
  set(header "${PROJECT_BINARY_DIR}/embedded/generated/${name}.hpp")
  file(WRITE "${header}.new" "${content}")
  file(COPY_FILE "${header}.new" "${header}" ONLY_IF_DIFFERENT)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

# Sets RESULT to a digest of the files' content.
function(errkb_digest_files result)
  set(digests "")
  foreach(path IN LISTS ARGN)
    file(SHA256 "${path}" digest)
    string(APPEND digests "${digest}")
  endforeach()
  string(SHA256 digest "${digests}")
  set(${result} "${digest}" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()
