#pragma once

#include <string_view>

#include "paddock/base/bytes.h"
#include "paddock/text/json.h"

namespace paddock::report {

enum class Page : std::uint8_t { index, scene };

/// Fills in a page's Mustache templates, which escape every value. A null or an empty text counts as false.
Bytes render_page(Page page, Json values);
Bytes style_sheet();

/// The legend's colour, for CSS.
std::string css_color(std::string_view name);
std::string css_color(std::array<std::uint8_t, 4> color);
/// The values of the template for a name after a dot of its colour.
Json chip(std::string_view name);

}  // namespace paddock::report
