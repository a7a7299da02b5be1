#pragma once

#include <span>
#include <string>
#include <string_view>

#include "paddock/base/bytes.h"

namespace paddock::report {

/// Safe between tags and in a quoted attribute.
std::string escaped(std::string_view text);
/// The legend's colour, for CSS.
std::string css_color(std::string_view name);
/// A name after a dot of its colour.
std::string chip(std::string_view name);
/// A headed list of text, or nothing if it is empty.
std::string list_section(std::string_view title, std::span<const std::string> items);
/// `root` leads from the page to the index's folder.
Bytes html_page(std::string_view title, std::string_view root, std::string_view body);

}  // namespace paddock::report
