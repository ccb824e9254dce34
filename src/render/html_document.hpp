// Wraps HTML in a document that carries its styles and scripts, and may load nothing else.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "model/language.hpp"
#include "render/html.hpp"

namespace errkb::render {

/// The text of a file in render/web. Its CSS applies only under an element of class `errkb`.
std::string_view web_file(std::string_view name);

/// `web_files` names the .css and .js files to include. No other style or script can take effect.
std::string html_document(const std::string& title, const Html& body, model::Language language,
                          std::initializer_list<std::string_view> web_files);

/// A <style>, the same for every fragment, and then a <div> that needs nothing else.
std::string html_fragment(const Html& body, model::Language language);

}  // namespace errkb::render
