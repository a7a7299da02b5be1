#include "paddock/games/dismount/ragdoll.h"

#include <algorithm>
#include <map>

#include "paddock/base/error.h"
#include "paddock/import/importer.h"
#include "paddock/io/encoding.h"
#include "paddock/io/xml.h"
#include "paddock/passes/shapes.h"
#include "paddock/scene/transform.h"

namespace paddock::dismount {
namespace {

enum StoredShape : int { kBox = 1, kTube = 2, kBall = 3 };

/// An element whose values are the text of its children.
class Fields {
 public:
  Fields(const XmlElement& element, std::string_view file, std::string place)
      : element_(element), file_(file), place_(std::move(place)) {}

  std::string text(std::string_view name) const {
    return element_.child(name) ? std::string(trim(element_.child(name)->text)) : "";
  }

  float number(std::string_view name) const {
    const std::optional<double> value = parse_number(child(name).text);
    if (!value || std::abs(*value) > limits::kCoordinate)
      fail(fmt::format("<{}> is \"{}\", not a number with a decimal point", name, text(name)));
    return static_cast<float>(*value);
  }

  float size(std::string_view name) const {
    if (number(name) <= 0) fail(fmt::format("<{}> must be above 0", name));
    return number(name);
  }

  Fields part(std::string_view name) const { return {child(name), file_, fmt::format("{}, <{}>", place_, name)}; }
  vec3 position() const {
    return {part("Position").number("X"), part("Position").number("Y"), part("Position").number("Z")};
  }
  /// Yaw, pitch and roll in radians.
  vec3 angles() const {
    return glm::radians(vec3(part("Rotation").number("Y"), part("Rotation").number("P"), part("Rotation").number("R")));
  }

  [[noreturn]] void fail(std::string_view problem) const { throw Error(file_, fmt::format("{}: {}", place_, problem)); }

 private:
  const XmlElement& child(std::string_view name) const {
    if (!element_.child(name)) fail(fmt::format("<{}> is missing", name));
    return *element_.child(name);
  }

  const XmlElement& element_;
  std::string_view file_;
  std::string place_;
};

quat about(int axis, float angle) { return glm::angleAxis(angle, mat3(1)[axis]); }

/// The game mixes up the order of a quaternion's parts, twice, and its hinges depend on that.
vec3 hinge_axis(vec3 angles) {
  const auto shift = [](quat q) { return quat(q.x, q.y, q.z, q.w); };
  return shift(shift(about(2, angles.x) * about(0, angles.z)) * about(1, -angles.y)) * vec3(1, 0, 0);
}

struct StoredBody {
  std::string name;
  Transform world;
  Body body;
  Primitive look;
};

StoredBody read_body(const Fields& fields) {
  const vec3 angles = fields.angles();
  StoredBody result{
      fields.text("Name"),
      {from_z_up(fields.position()), from_z_up(about(0, -angles.x) * about(1, angles.z) * about(2, -angles.y))},
      {.mass = fields.size("Mass")}};
  const float shape = fields.number("Shape");
  if (shape == static_cast<float>(kBall)) {
    result.body.shape = BodyShape::sphere;
    result.body.size = vec3(fields.size("BallDiameter"));
    result.look = capsule_shape(result.body.size.x / 2, 0);
    return result;
  }
  if (shape != static_cast<float>(kBox) && shape != static_cast<float>(kTube))
    fields.fail(fmt::format("shape {} is not known; 1, 2 and 3 are", shape));
  // A tube collides as a box too, and only looks like a capsule. Its length leaves out the caps.
  const Fields box = fields.part("BoxDimensions");
  result.body.size = scale_from_z_up({box.size("X"), box.size("Y"), box.size("Z")});
  result.look =
      shape == static_cast<float>(kBox)
          ? box_shape(result.body.size)
          : capsule_shape(fields.size("TubeDiameter") / 2, fields.size("TubeLength") + fields.size("TubeDiameter"));
  return result;
}

Joint read_joint(const Fields& fields, JointKind kind, const std::map<std::string, Index>& bodies) {
  const auto body = [&](std::string_view name) {
    if (!bodies.contains(fields.text(name)))
      fields.fail(fmt::format("<{}> names body \"{}\", which is not there", name, fields.text(name)));
    return bodies.at(fields.text(name));
  };
  Joint joint{fields.text("Name"), kind, body("Body1"), body("Body2"), from_z_up(fields.position())};
  if (joint.node1 == joint.node2) fields.fail("it joins a body to itself");
  if (kind != JointKind::hinge) return joint;
  // Rounding leaves specks where there should be zeros.
  joint.axis = glm::normalize(glm::round(from_z_up(hinge_axis(fields.angles())) * 1e6F)) + 0.0F;
  if (fields.number("LoStopFlag") != 0) joint.low_limit = fields.number("LoStopValue");
  if (fields.number("HiStopFlag") != 0) joint.high_limit = fields.number("HiStopValue");
  if (joint.high_limit && joint.low_limit > joint.high_limit) fields.fail("its low stop is above its high stop");
  return joint;
}

/// No body is another's child, as a physics engine moves each on its own.
Index add_body(Scene& scene, StoredBody stored, const std::string& id) {
  const Index mesh = append(scene.meshes, Mesh{stored.name, {std::move(stored.look)}});
  stored.body.node = append(
      scene.nodes, Node{.name = stored.name, .transform = stored.world, .mesh = mesh, .attributes = {{"ID", id}}});
  scene.bodies.push_back(stored.body);
  return stored.body.node;
}

void import(Importer& importer) {
  const std::string label = importer.file().label();
  importer.scene().facts.files = {{FileRole::other_sound, "*data/*.mp3"}, {FileRole::other_sound, "*data/*.wav"}};
  const XmlElement model = parse_xml(importer.file().read(), label, importer.options().code_page(kWesternCodePage));
  const auto fields_of = [&](const XmlElement* element, std::size_t index) {
    if (index == limits::kBodies)
      throw Error(label, fmt::format("more than the limit of {} bodies or joints", limits::kBodies));
    return Fields(*element, label,
                  fmt::format("{} {} (\"{}\")", element->name, index + 1, Fields(*element, label, "").text("Name")));
  };
  Scene& scene = importer.scene();
  scene.kind = SceneKind::ragdoll;
  scene.rule_set = kModelRules;
  scene.to_source = to_z_up_matrix();
  scene.materials.push_back({.name = "body", .color = {0.72F, 0.56F, 0.4F, 1}});

  std::map<std::string, Index> by_id;
  for (const XmlElement* element : model.find_all("Body")) {
    const Fields fields = fields_of(element, by_id.size());
    if (!by_id.emplace(fields.text("ID"), add_body(scene, read_body(fields), fields.text("ID"))).second)
      fields.fail("its <ID> is used twice");
  }
  if (by_id.empty()) throw Error(label, "the model has no <Body>");
  for (const auto& [name, kind] :
       {std::pair("RevoluteJoint", JointKind::hinge), std::pair("SphericalJoint", JointKind::ball)}) {
    for (const XmlElement* element : model.find_all(name))
      scene.joints.push_back(read_joint(fields_of(element, scene.joints.size()), kind, by_id));
  }
  if (!model.find_all("PrismaticJoint").empty())
    scene.warnings.add("sliding joints are left out: their fields are not known");

  for (const XmlElement& setting : model.children) {
    if (!trim(setting.text).empty()) scene.attributes.emplace_back(setting.name, trim(setting.text));
  }
}

/// The name does not end in .xml, so it is known by a Model that has Bodies.
bool detect(const Probe& probe) {
  constexpr std::size_t kEnough = 16384;
  const auto start = probe.head.first(std::min<std::size_t>(probe.head.size(), 64));
  if (std::ranges::count(start, '<') == 0 || !trim(decode_ascii_of(start)).starts_with('<')) return false;
  const std::string text = fold_case(decode_ascii_of(probe.source.read_up_to(0, kEnough)));
  return text.find("<bodies", text.find("<model")) != std::string::npos;
}

}  // namespace

const Format kRagdollFormat{.name = "ragdoll", .detect = detect, .import = import};

}  // namespace paddock::dismount
