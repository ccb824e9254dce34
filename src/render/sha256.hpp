// The digest by which a Content-Security-Policy names the script and style that it allows.
#pragma once

#include <string>
#include <string_view>

namespace errkb::render {

std::string sha256_in_base64(std::string_view bytes);

}  // namespace errkb::render
