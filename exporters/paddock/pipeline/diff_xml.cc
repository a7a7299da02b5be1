#include "paddock/pipeline/diff_xml.h"

#include <fmt/format.h>

#include <map>

namespace paddock {
namespace {

/// With the first attribute that usually tells the rows of a list apart, such as `track[id=village_R01]`.
std::string step_to(const XmlElement& element) {
  for (const char* key : {"id", "refId", "name", "folder"}) {
    if (const std::string* value = find_attribute(element.attributes, key))
      return fmt::format("{}[{}={}]", element.name, key, *value);
  }
  return element.name;
}

void compare_elements(const XmlElement& before, const XmlElement& after, const std::string& path,
                      Differences& differences) {
  const Subject element(differences, "element", path);
  element.compare_text("name", before.name, after.name);
  element.compare_text("text", trim(before.text), trim(after.text));
  element.compare_attributes(before.attributes, after.attributes);

  const auto path_to = [&](const std::string& step) { return path.empty() ? step : path + "/" + step; };
  std::multimap<std::string, const XmlElement*> waiting;
  for (const XmlElement& child : before.children) waiting.emplace(step_to(child), &child);
  const XmlElement* previous = nullptr;
  bool is_reordered = false;
  for (const XmlElement& child : after.children) {
    const std::string step = step_to(child);
    const auto found = waiting.lower_bound(step);
    if (!Subject(differences, "element", path_to(step)).both_have(found != waiting.end() && found->first == step, true))
      continue;
    is_reordered = is_reordered || (previous && found->second < previous);
    previous = found->second;
    waiting.erase(found);
    compare_elements(*previous, child, path_to(step), differences);
  }
  for (const auto& [step, child] : waiting) Subject(differences, "element", path_to(step)).note(Change::removed);
  if (is_reordered) element.note("children", "are in another order");
}

}  // namespace

Differences compare_xml(const XmlElement& before, const XmlElement& after) {
  Differences differences;
  compare_elements(before, after, after.name, differences);
  return differences;
}

}  // namespace paddock
