#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "paddock/pipeline/inspect.h"
#include "paddock/tree/problems.h"

namespace paddock {
namespace {

std::string spaced(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

bool is_worth_showing(const Json& value) {
  if (value.is_object()) return std::ranges::any_of(value, is_worth_showing);
  return value.is_string() ? !value.get_ref<const std::string&>().empty()
                           : !value.empty() && value != 0 && value != false;
}

std::string inline_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (!value.is_structured()) return json_line(value);
  std::vector<std::string> parts;
  for (const auto& [key, item] : value.items()) {
    if (value.is_array()) {
      parts.push_back(inline_text(item));
    } else if (is_worth_showing(item) || (item.is_number() && (key == "min" || key == "max"))) {
      parts.push_back(fmt::format(item.is_structured() ? fmt::runtime("{} ({})") : fmt::runtime("{} {}"), spaced(key),
                                  inline_text(item)));
    }
  }
  return join(parts, ", ");
}

/// The same facts as the JSON, less the zeros, under the first member as a title.
std::string block_text(const Json& object, const std::string& indent) {
  constexpr std::size_t kLongestInline = 96;
  std::string out;
  for (const auto& [key, value] : object.items()) {
    if (!is_worth_showing(value) || key == "path" || key == "id") continue;
    if (value.is_array() && value.front().is_object()) {
      out += indent + spaced(key) + "\n";
      for (const Json& item : value) out += fmt::format("{}  {}\n", indent, printable(inline_text(item)));
      continue;
    }
    const std::string text = printable(inline_text(value));
    const bool unfold = value.is_object() && text.size() > kLongestInline && indent.size() < 4;
    out += unfold ? indent + spaced(key) + "\n" + block_text(value, indent + "  ")
                  : fmt::format("{}{:<{}} {}\n", indent, printable(spaced(key)), 21 - indent.size(), text);
  }
  return out;
}

}  // namespace

ExitStatus run_info(const Options& options) {
  const Description result = describe_inputs(options.input, console());
  const std::vector<Json>& inputs = result.inputs;
  const std::vector<Json>& scenes = result.scenes;
  if (options.print.json) {
    print(json_text({{"inputs", inputs}, {"scenes", scenes}, {"failures", messages_of(result.failures)}}));
  } else {
    std::vector<std::string> blocks;
    blocks.reserve(inputs.size() + scenes.size());
    for (const Json& input : inputs)
      blocks.push_back(printable(input["path"].get<std::string>()) + "\n" + block_text(input, "  "));
    for (const Json& scene : scenes)
      blocks.push_back("scene " + printable(scene["id"].get<std::string>()) + "\n" + block_text(scene, "  "));
    print(join(blocks, "\n"));
  }
  return status_of(result);
}

}  // namespace paddock
