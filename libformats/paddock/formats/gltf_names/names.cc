// A node may say what it is for in several ways, which can disagree once someone has edited the file. kPrecedence, at
// the end, lists those ways, and the first that has an answer counts.
#include "paddock/formats/gltf_names/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "paddock/base/limits.h"
#include "paddock/scene/statement.h"

namespace paddock::gltf {
namespace {

constexpr const char* kGateWord = "gate";
constexpr const char* kGridWord = "grid";

/// The numbers of a name such as "route 3-1"; none unless it is `word`, a space and numbers.
std::vector<double> numbers_after(std::string_view word, const std::string& name) {
  std::vector<double> numbers;
  if (!fold_case(name).starts_with(std::string(word) + " ")) return numbers;
  for (const std::string& part : split(std::string_view(name).substr(word.size() + 1), '-')) {
    const std::optional<double> number = parse_number(part);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

/// Each may fill in more of `identity` as it answers.
using Clue = std::optional<Purpose> (*)(const NodeClues&, Identity& identity);

std::optional<Purpose> as_child_of_settings(const NodeClues& node, Identity& /*identity*/) {
  const bool is_one = node.parent && node.parent->purpose == Purpose::settings && !node.has_mesh && !node.has_children;
  return is_one ? std::optional(Purpose::setting) : std::nullopt;
}

/// An export that is not for editing has the game's own names, which mean nothing.
std::optional<Purpose> by_extras(const NodeClues& node, Identity& identity) {
  if (node.is_editable) return std::nullopt;
  if (node.role.empty() && !node.group.empty())
    return node.group == kSettingsGroup ? Purpose::settings : Purpose::group;
  if (node.role == node_role::kVisual) return Purpose::plain;
  if (node.role == node_role::kHidden || node.role == node_role::kTemplate) {
    identity.name.tags = {{node.role, ""}};
    return Purpose::plain;
  }
  if (node.role == node_role::kCollision) return Purpose::collision;
  if (node.role == node_role::kBacking) return Purpose::backing;
  if (node.role == node_role::kTrigger) return Purpose::trigger;
  if (node.role == node_role::kRail) return Purpose::rail;
  if (node.role != node_role::kMarker || node.has_slot) return std::nullopt;
  identity.name.tags = {{"marker", node.marker}};
  return Purpose::marker;
}

std::optional<Purpose> by_reserved_name(const NodeClues& node, Identity& identity) {
  const std::string base = fold_case(without_copy_number(identity.name.base));
  if (base == kRouteName && node.is_in_a_course) return Purpose::route;
  if (node.has_own_mesh) return std::nullopt;
  if (base == kSettingsName && (node.has_settings || !node.has_children)) return Purpose::settings;
  const std::array groups{kCourseGroup, kMarkersGroup, kCollisionGroup, kTriggersGroup};
  return !node.parent && std::ranges::count(groups, base) > 0 ? std::optional(Purpose::group) : std::nullopt;
}

std::optional<Purpose> by_numbered_name(const NodeClues& node, Identity& identity) {
  if (!node.is_in_a_course) return std::nullopt;
  for (const auto& [word, purpose] : {std::pair(kGateWord, Purpose::gate), std::pair(kGridWord, Purpose::grid),
                                      std::pair(kRouteName, Purpose::route_point)}) {
    identity.numbers = numbers_after(word, identity.name.base);
    if (identity.numbers.empty()) continue;
    // Blender puts a copy's number after the tags.
    const std::string copy_number = node.name.substr(without_copy_number(node.name).size());
    if (!identity.name.tags.empty()) identity.numbers.back() += parse_number("0" + copy_number).value_or(0);
    return purpose;
  }
  return std::nullopt;
}

/// An editor leaves an empty where an export had a shape. It is named like "ground road".
std::optional<Purpose> as_child_of_collision(const NodeClues& node, Identity& identity) {
  const bool is_in_group = node.parent && node.parent->purpose == Purpose::group &&
                           same_ignoring_case(without_copy_number(node.parent->name.base), kCollisionGroup);
  const std::string_view first_word = std::string_view(identity.name.base).substr(0, identity.name.base.find(' '));
  if (!is_in_group || !(node.has_mesh || (!node.has_collider && std::ranges::count(kTagNames, first_word) > 0)))
    return std::nullopt;
  return Purpose::collision;
}

std::optional<Purpose> by_marker_tag(const NodeClues& node, Identity& identity) {
  return !node.has_mesh && find_attribute(identity.name.tags, "marker") ? std::optional(Purpose::marker) : std::nullopt;
}

/// A mesh under `collision` stays what it is, and has its rails as well.
std::optional<Purpose> by_rail_tag(const NodeClues& node, Identity& identity) {
  if (find_attribute(identity.name.tags, kRailTag))
    return node.has_faces ? as_child_of_collision(node, identity).value_or(Purpose::rail) : Purpose::rail;
  const bool is_group = !node.parent && !node.has_mesh && node.has_rails &&
                        same_ignoring_case(without_copy_number(node.name), kRailsGroup);
  return is_group ? std::optional(Purpose::group) : std::nullopt;
}

/// The bare empties that hang from a rail are its points, whatever they are called.
std::optional<Purpose> as_child_of_rail(const NodeClues& node, Identity& identity) {
  const bool is_bare = !node.has_mesh && !node.has_children && !node.has_collider && !node.has_camera_or_light &&
                       identity.name.tags.empty();
  return is_bare && node.parent && node.parent->purpose == Purpose::rail ? std::optional(Purpose::rail_point)
                                                                         : std::nullopt;
}

struct Precedence {
  Clue clue;
  bool needs_tags;  ///< The name's brackets are read, and warned of, only if the name comes to count.
};

constexpr std::array<Precedence, 8> kPrecedence{{{as_child_of_settings, false},
                                                 {by_extras, false},
                                                 {by_rail_tag, true},
                                                 {by_reserved_name, true},
                                                 {by_numbered_name, true},
                                                 {as_child_of_collision, true},
                                                 {by_marker_tag, true},
                                                 {as_child_of_rail, true}}};

}  // namespace

bool is_own_role(std::string_view role) {
  using namespace node_role;
  const std::array roles{kVisual, kHidden, kTemplate,   kFrame,  kCollision, kBacking, kTrigger,
                         kGate,   kRoute,  kRoutePoint, kMarker, kSetting,   kRail,    kRailPoint};
  return std::ranges::count(roles, role) > 0;
}

bool is_own_group(std::string_view group) {
  return std::ranges::count(
             std::array{kCourseGroup, kMarkersGroup, kCollisionGroup, kTriggersGroup, kSettingsGroup, kRailsGroup},
             group) > 0;
}

std::string gate_name(double number) { return fmt::format("{} {:.9g}", kGateWord, number); }

std::string grid_name(std::size_t slot) { return fmt::format("{} {}", kGridWord, slot); }

std::string route_point_name(double gate, std::size_t point) {
  return fmt::format("{} {:.9g}-{}", kRouteName, gate, point);
}

std::string setting_name(std::string_view key, std::string_view values) { return fmt::format("{} {}", key, values); }

std::optional<NamedSetting> split_setting_name(std::string_view name) {
  // So short a name cannot nest its lists past the limit.
  if (name.size() > limits::kNesting) return std::nullopt;
  name = without_copy_number(name);
  const std::size_t open = name.find(" [");
  if (open == std::string_view::npos) return std::nullopt;
  return NamedSetting{name.substr(0, open), name.substr(open + 1)};
}

bool is_setting_name(std::string_view name) {
  constexpr std::array<std::string_view, 14> kKeys{"id",    "title",   "mode",        "difficulty", "game",
                                                   "rules", "kind",    "slope_limit", "unit",       "source_axes",
                                                   "fog",   "minimap", "kart",        "exported"};
  const std::optional<NamedSetting> setting = split_setting_name(name);
  return setting && std::ranges::count(kKeys, setting->key.substr(0, setting->key.find('.'))) > 0;
}

std::optional<GodotCollider> godot_collider_of(std::string_view name) {
  const std::string folded = fold_case(name);
  // Godot looks past a copy's number, and takes "$col" anywhere.
  const std::string_view stem = std::string_view(folded).substr(0, folded.find_last_not_of("0123456789_. ") + 1);
  for (const auto& [word, collider] : {std::pair("convcolonly", GodotCollider{true, false}),
                                       {"colonly", {false, false}},
                                       {"convcol", {true, true}},
                                       {"col", {false, true}}}) {
    const std::string suffix = word;
    if (stem.ends_with("-" + suffix) || stem.ends_with("_" + suffix) || folded.find("$" + suffix) != std::string::npos)
      return collider;
  }
  return std::nullopt;
}

TaggedName read_name(const std::string& name, Warnings& warnings) {
  TaggedName tagged = parse_tagged_name(name);
  for (const auto& [word, value] : tagged.tags) {
    if (!is_known_tag(word))
      warnings.add("words in brackets that are no tags (docs/editing.md lists them)",
                   fmt::format("{} in {}", word, name));
  }
  std::erase_if(tagged.tags, [](const auto& tag) { return !is_known_tag(tag.first); });
  return tagged.tags.empty() ? TaggedName{name} : tagged;
}

Identity identify(const NodeClues& node, Warnings& warnings) {
  Identity identity{.name = {node.name}};
  bool has_tags = false;
  for (const auto& [clue, needs_tags] : kPrecedence) {
    if (needs_tags && !has_tags) identity.name = read_name(node.name, warnings);
    has_tags = needs_tags;
    if (const std::optional<Purpose> purpose = clue(node, identity)) {
      identity.purpose = *purpose;
      break;
    }
  }
  return identity;
}

}  // namespace paddock::gltf
