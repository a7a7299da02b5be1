#include "paddock/report/html.h"

#include <fmt/core.h>

#include <kainjow/mustache.hpp>

#include "paddock/base/text.h"
#include "paddock/text/palette.h"

namespace paddock::report {
namespace {

namespace mustache = kainjow::mustache;

const std::map<std::string, std::string_view> kTemplates{
    {
        "page",
#include "page.html.inc"
    },
    {
        "index",
#include "index.html.inc"
    },
    {
        "scene",
#include "scene.html.inc"
    },
    {
        "viewer",
#include "viewer.html.inc"
    },
    {
        "map",
#include "map.html.inc"
    },
    {
        "chip",
#include "chip.html.inc"
    },
    {
        "style",
#include "report.css.inc"
    },
};

/// Null and the empty string become false, so that a template can leave out their section.
mustache::data data_of(const Json& json) {
  if (json.is_boolean()) return {json.get<bool>()};
  if (json.is_null() || (json.is_string() && json.get_ref<const std::string&>().empty())) return {false};
  if (json.is_primitive()) return {json.is_string() ? printable(json.get<std::string>()) : json_line(json)};
  mustache::data data(json.is_array() ? mustache::data::type::list : mustache::data::type::object);
  for (const auto& [key, value] : json.items()) {
    if (json.is_array()) {
      data.push_back(data_of(value));
    } else {
      data.set(key, data_of(value));
    }
  }
  return data;
}

}  // namespace

Bytes render_page(Page page, Json values) {
  values["root"] = page == Page::index ? "" : "../";
  values["version"] = PADDOCK_VERSION;
  mustache::data data = data_of(values);
  const auto add_partial = [&](const std::string& name, const std::string& file) {
    data.set(name, mustache::partial([file] { return std::string(kTemplates.at(file)); }));
  };
  add_partial("body", page == Page::index ? "index" : "scene");
  for (const char* name : {"viewer", "map", "chip"}) add_partial(std::string(name) + "_html", name);
  return to_bytes(mustache::mustache(std::string(kTemplates.at("page"))).render(data));
}

Bytes style_sheet() { return to_bytes(kTemplates.at("style")); }

std::string css_color(std::array<std::uint8_t, 4> color) {
  return fmt::format("#{:02x}{:02x}{:02x}", color[0], color[1], color[2]);
}
std::string css_color(std::string_view name) { return css_color(legend_color(name)); }

Json chip(std::string_view name) { return {{"name", name}, {"color", css_color(name)}}; }

}  // namespace paddock::report
