#include "paddock/text/json.h"

#include <array>
#include <charconv>

namespace paddock {
namespace {

constexpr int kOneLine = -1;

std::string printed(const Json& json, int indent) {
  const std::string text = json.dump(indent, ' ', false, Json::error_handler_t::replace);
  // JSON lets some controls stand as they are, on which a terminal would act.
  return printable_lines(text) == text ? text : json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace

double tidy(float value) {
  std::array<char, 32> digits{};
  // Scientific, since the plain form of a large number has more digits than are needed.
  const char* end =
      std::to_chars(digits.data(), digits.data() + digits.size(), value + 0, std::chars_format::scientific).ptr;
  return parse_number({digits.data(), end}).value_or(0);
}

Json json_of(vec3 v) { return Json::array({tidy(v.x), tidy(v.y), tidy(v.z)}); }

Json json_of(const Bounds& bounds) {
  return bounds.empty() ? Json() : Json{{"min", json_of(bounds.min)}, {"max", json_of(bounds.max)}};
}

Json json_of(const Attributes& attributes) {
  Json object = Json::object();
  for (const auto& [name, value] : attributes) {
    object.emplace(name, value);
  }
  return object;
}

Json json_of(const Facts& facts) {
  Json object = Json::object();
  for (const auto& [name, value] : facts) object[name] = std::visit([](const auto& held) { return Json(held); }, value);
  return object;
}

Json json_of(const MenuEntry& menu) {
  Json object = Json::object();
  for (const auto& [key, text] : {std::pair("title", &menu.title), {"theme", &menu.theme}, {"mode", &menu.mode}}) {
    if (!text->empty()) object[key] = *text;
  }
  if (menu.difficulty) object["difficulty"] = *menu.difficulty;
  return object;
}

std::string json_text(const Json& json) { return printed(json, 2) + "\n"; }

std::string json_line(const Json& json) { return printed(json, kOneLine); }

std::string ascii_json_line(const Json& json) { return json.dump(kOneLine, ' ', true, Json::error_handler_t::replace); }

}  // namespace paddock
