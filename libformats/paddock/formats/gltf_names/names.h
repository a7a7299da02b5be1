#pragma once

#include <optional>
#include <string>
#include <vector>

#include "paddock/base/warnings.h"
#include "paddock/formats/gltf_names/extras.h"
#include "paddock/scene/name_tags.h"

/// What the names and `extras` of a glTF's nodes mean. The writer makes them here, and the reader understands them
/// here.
namespace paddock::gltf {

/// A file's `generator` begins with this until another program has saved it.
constexpr std::string_view kOwnMark = "Paddock";

/// The values of extra::kRole.
namespace node_role {
constexpr const char* kVisual = "visual";
constexpr const char* kHidden = "hidden";
constexpr const char* kTemplate = "template";
constexpr const char* kFrame = "frame";
constexpr const char* kCollision = "collision";
constexpr const char* kBacking = "backing";
constexpr const char* kTrigger = "trigger";
constexpr const char* kGate = "gate";
constexpr const char* kRoute = "route";
constexpr const char* kRoutePoint = "route_point";
constexpr const char* kMarker = "marker";
constexpr const char* kSetting = "setting";
constexpr const char* kRail = "rail";
constexpr const char* kRailPoint = "rail_point";
}  // namespace node_role

bool is_own_role(std::string_view role);
bool is_own_group(std::string_view group);

/// The nodes at the top that only hold others.
constexpr const char* kCourseGroup = "course";
constexpr const char* kMarkersGroup = "markers";
constexpr const char* kRailsGroup = "rails";
constexpr const char* kCollisionGroup = "collision";
constexpr const char* kTriggersGroup = "triggers";
/// The name of the node that holds the scene's settings, and its extra::kGroup.
constexpr const char* kSettingsName = "paddock";
constexpr const char* kSettingsGroup = "scene";
constexpr const char* kRouteName = "route";
/// The tag of a rail, and its value for one that is a ring.
constexpr const char* kRailTag = "rail";
constexpr const char* kClosedRail = "closed";
/// Ends the name of a material that only shows what faces are.
constexpr const char* kLegendMark = " (legend)";
/// Godot makes a collider of a mesh whose name ends in this.
constexpr const char* kColliderSuffix = "-colonly";

std::string gate_name(double number);
std::string grid_name(std::size_t slot);
std::string route_point_name(double gate, std::size_t point);

/// "fog.start [400]". `values` is a JSON list.
std::string setting_name(std::string_view key, std::string_view values);
struct NamedSetting {
  std::string_view key, values;
};
std::optional<NamedSetting> split_setting_name(std::string_view name);

/// Whether it is named like one of the settings that Paddock reads.
bool is_setting_name(std::string_view name);

/// What the end of a name, such as "-col", asks Godot to make.
struct GodotCollider {
  bool is_convex = false;
  bool is_drawn = true;
};
std::optional<GodotCollider> godot_collider_of(std::string_view name);

/// The tags of a name, unless its brackets hold none that Paddock knows. Warns of those that it does not know.
TaggedName read_name(const std::string& name, Warnings& warnings);

/// What a node is for.
enum class Purpose : std::uint8_t {
  plain,
  group,
  settings,
  setting,
  collision,
  trigger,
  gate,
  route,
  route_point,
  grid,
  marker,
  rail,
  rail_point,
  rail_line,  ///< A mesh of lines below a rail.
  gate_part,  ///< The mesh of the gate from which it hangs.
  backing
};

struct Identity {
  Purpose purpose = Purpose::plain;
  TaggedName name;
  std::vector<double> numbers;  ///< In its name: one for "gate 3" and two for "route 3-1". A copy of 3 is 3.001.
};

/// All that a node's purpose may be told from.
struct NodeClues {
  std::string name;
  bool has_mesh = false;   ///< Itself, or on a child that has no name.
  bool has_faces = false;  ///< That mesh is not only lines.
  bool has_own_mesh = false;
  bool has_camera_or_light = false;
  bool has_collider = false;
  bool has_children = false;
  bool has_settings = false;   ///< Among its children.
  bool has_rails = false;      ///< Likewise.
  bool is_in_a_course = true;  ///< False in a file whose names do not add up to one.
  const Identity* parent = nullptr;
  // From its `extras`, if those are Paddock's:
  std::string role, group, marker;
  bool is_editable = false, has_slot = false;
};

Identity identify(const NodeClues& node, Warnings& warnings);

}  // namespace paddock::gltf
