#include "paddock/games/kartrider/kart_parameters.h"

#include <algorithm>

#include "paddock_sim.h"

namespace paddock::kartrider {
namespace {

/// The demo's section has whole values, and that of later clients has offsets.
constexpr std::string_view kDemoSection = "Dynamics", kLaterSection = "BodyParam";
constexpr std::array kParameterSections{kDemoSection, kLaterSection};

const XmlElement* section_in(const Table& file) {
  for (const std::string_view name : kParameterSections) {
    const auto found = std::ranges::find_if(file.rows(), [&](const XmlElement* row) { return row->is(name); });
    if (found != file.rows().end()) return *found;
  }
  return nullptr;
}

std::optional<float> parse_parameter(std::string_view text) {
  if (same_ignoring_case(trim(text), "true")) return 1.0F;
  if (same_ignoring_case(trim(text), "false")) return 0.0F;
  const std::optional<double> number = parse_number(text);
  return number && std::abs(*number) <= limits::kCoordinate ? std::optional(static_cast<float>(*number)) : std::nullopt;
}

Attributes made_whole(const Attributes& stored, bool is_later, Warnings& warnings) {
  pdk_kr_parameters values;
  if (is_later) {
    pdk_kr_class_parameters(PDK_KR_STANDARD, &values);
  } else if (stored.empty()) {
    pdk_kr_standard_parameters(&values);
  } else {
    pdk_kr_fallback_parameters(&values);
  }

  Attributes whole;
  for (Index i = 0; const char* name = pdk_kr_parameter_name(i); ++i) {
    const std::string* text = find_attribute(stored, name);
    const std::optional<float> number = text ? parse_parameter(*text) : std::nullopt;
    if (text && !number)
      warnings.add("parameters that are not numbers are passed over", fmt::format("{}=\"{}\"", name, *text));
    if (number && is_later) pdk_kr_apply_offset(&values, i, *number);
    // A sum of floats is shown without its rounding.
    whole.emplace_back(name, number && !is_later ? fmt::format("{}", *number)
                                                 : fmt::format("{:.6g}", *pdk_kr_parameter_at(&values, i)));
  }
  if (is_later) whole.emplace_back(PDK_KR_SPEED_CLASS_NAME, "standard");
  const Attributes known = whole;
  std::ranges::copy_if(stored, std::back_inserter(whole), [&](const auto& pair) {
    return !find_attribute(known, pair.first) && !same_ignoring_case(pair.first, PDK_KR_SPEED_CLASS_NAME);
  });
  return whole;
}

}  // namespace

Attributes whole_parameters(const Table& file, bool is_of_a_later_client, Warnings& warnings) {
  if (const XmlElement* section = section_in(file))
    return made_whole(section->attributes, section->is(kLaterSection), warnings);
  if (!file.rows().empty()) warnings.add("its parameters have neither Dynamics nor BodyParam");
  if (is_of_a_later_client) warnings.add("it has no parameters of its own, so it gets the speed class's");
  return made_whole({}, is_of_a_later_client, warnings);
}

void complete_early_parameters(Scene& scene) {
  if (!scene.kart || find_attribute(scene.kart->parameters, "StepTime")) return;
  const bool is_later =
      std::erase_if(scene.attributes, [](const auto& pair) { return pair.first == kLaterSection; }) > 0;
  scene.kart->parameters = made_whole(scene.kart->parameters, is_later, scene.warnings);
}

bool is_used_parameter(std::string_view name) {
  std::vector<std::string_view> used{PDK_KR_SPEED_CLASS_NAME, "addModelFolder", "EngineSound", "t1ImageName"};
  for (Index i = 0; pdk_kr_parameter_name(i); ++i) used.emplace_back(pdk_kr_parameter_name(i));
  return std::ranges::any_of(used, [&](std::string_view known) { return same_ignoring_case(known, name); });
}

void check_parameter_names(const XmlElement& before, const XmlElement& after, Warnings& warnings) {
  constexpr std::size_t kMostSlips = 2;
  for (const std::string_view section : kParameterSections) {
    const std::vector<const XmlElement*> was = before.find_all(section), is = after.find_all(section);
    if (was.empty() || is.empty()) continue;
    std::vector<std::string> known;
    for (Index i = 0; pdk_kr_parameter_name(i); ++i) known.emplace_back(pdk_kr_parameter_name(i));
    for (const auto& [name, value] : was.front()->attributes) known.push_back(name);
    for (const auto& [name, value] : is.front()->attributes) {
      if (std::ranges::count(known, name) > 0) continue;
      const auto slips_from = [&given = name](const std::string& word) {
        return spelling_distance(fold_case(given), fold_case(word));
      };
      const std::string& nearest = *std::ranges::min_element(known, {}, slips_from);
      if (slips_from(nearest) <= kMostSlips)
        warnings.add(fmt::format("the parameter {} looks misspelt; did you mean {}?", name, nearest));
    }
  }
}

}  // namespace paddock::kartrider
