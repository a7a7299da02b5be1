#include "paddock/ragdoll/figure.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>
#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "paddock/scene/transform.h"

namespace paddock::dismount {
namespace {

constexpr dvec3 kTopOfTheStairs{-2, -2, 12.025};
/// A step's time grows with the cube of this. The game's figure has 13.
constexpr std::size_t kMostParts = 40;

struct Anatomy {
  std::string_view name_ending, english;
  double weight;
  SoundClass sound;
};

constexpr std::array<Anatomy, 8> kAnatomy{{{"paa", "head", 3, SoundClass::head},
                                           {"kaula", "neck", 4, SoundClass::head},
                                           {"kroppa", "torso", 1.5, SoundClass::trunk},
                                           {"kasivarsi", "upper arm", 0.45, SoundClass::trunk},
                                           {"kyynarvarsi", "forearm", 0.35, SoundClass::limb},
                                           {"reisi", "thigh", 0.55, SoundClass::trunk},
                                           {"saari", "shin", 0.4, SoundClass::limb},
                                           {"jalkatera", "foot", 0.15, SoundClass::limb}}};

/// A Scene holds floats. The file's own numbers have few decimals, so this brings them back.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }
dvec3 rounded(dvec3 v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }
dvec3 z_up(dvec3 v) { return {v.x, -v.z, v.y}; }

/// The file gives degrees about X, then Y, then Z.
dquat rounded_rotation(const dmat4& world) {
  const dmat3 basis(glm::normalize(z_up(world[0])), -glm::normalize(z_up(world[2])), glm::normalize(z_up(world[1])));
  const double x = std::atan2(-basis[2][1], basis[2][2]);
  const dmat3 rest = glm::mat3_cast(glm::angleAxis(-x, dvec3(1, 0, 0))) * basis;
  const dvec3 angles = glm::radians(
      rounded(glm::degrees(dvec3(x, std::atan2(rest[2][0], rest[2][2]), std::atan2(rest[0][1], rest[1][1])))));
  return glm::angleAxis(angles.x, dvec3(1, 0, 0)) * glm::angleAxis(angles.y, dvec3(0, 1, 0)) *
         glm::angleAxis(angles.z, dvec3(0, 0, 1));
}

bool is_within(dvec3 v, double low, double high) {
  return v.x >= low && v.y >= low && v.z >= low && v.x <= high && v.y <= high && v.z <= high;
}

Part part_of(const Scene& scene, const Body& body, const dmat4& world) {
  const double unit = scene.unit;
  Part part{.name = scene.nodes[body.node].name,
            .node = body.node,
            .start = {rounded(z_up(world[3]) / unit), rounded_rotation(world)},
            .is_ball = body.shape == BodyShape::sphere,
            .size = rounded(glm::abs(z_up(body.size)) / unit),
            .mass = rounded(body.mass)};
  if (!is_within(part.size, 0.001, 100) || !is_within(dvec3(part.mass), 0.001, 1e5) ||
      !is_within(part.start.position, -1000, 1000) || !std::isfinite(part.start.rotation.w)) {
    throw Error(fmt::format(
        R"(body "{}" is out of range: sizes go from 0.001 to 100, masses from 0.001 to 100,000, and places to 1,000)",
        part.name));
  }
  if (part.is_ball) part.sound = SoundClass::head;
  part.title = part.name;
  const std::string name = fold_case(part.name);
  for (const Anatomy& known : kAnatomy) {
    if (!name.ends_with(known.name_ending)) continue;
    std::tie(part.weight, part.sound) = std::pair(known.weight, known.sound);
    part.title = fmt::format("{}{}",
                             name.starts_with("oikea")   ? "right "
                             : name.starts_with("vasen") ? "left "
                                                         : "",
                             known.english);
  }
  return part;
}

double lowest_point_of(const Part& part) {
  const dvec3 up = glm::conjugate(part.start.rotation) * dvec3(0, 0, 1);
  return part.start.position.z - (part.is_ball ? part.size.x : glm::dot(glm::abs(up), part.size)) / 2;
}

}  // namespace

Figure::Figure(const Scene& scene) {
  if (scene.bodies.empty()) throw Error(scene.id + " is no ragdoll: it has no bodies");
  if (scene.bodies.size() > kMostParts || scene.joints.size() > 2 * kMostParts)
    throw Error(
        fmt::format("{} has more than the limit of {} bodies or {} joints", scene.id, kMostParts, 2 * kMostParts));
  const std::vector<dmat4> world = world_matrices(scene);
  for (const Body& body : scene.bodies) parts.push_back(part_of(scene, body, world[body.node]));
  std::ranges::stable_sort(parts, {}, [&](const Part& part) {
    return parse_number(attribute_or_empty(scene.nodes[part.node].attributes, "ID")).value_or(0);
  });

  // The game's figure stands above z = 0. Another may not.
  dvec3 offset = kTopOfTheStairs;
  offset.z -= std::min(lowest_point_of(std::ranges::min(parts, {}, lowest_point_of)), 0.0);
  std::map<std::uint32_t, std::size_t> by_node;
  for (Part& part : parts) {
    part.start.position += offset;
    by_node.emplace(part.node, &part - parts.data());
  }
  for (const Joint& joint : scene.joints) {
    Link link{.anchor = rounded(z_up(joint.anchor) / double{scene.unit}) + offset};
    if (joint.kind == JointKind::hinge) link.axis = glm::normalize(z_up(joint.axis));
    if (joint.low_limit) link.low = glm::radians(rounded(*joint.low_limit));
    if (joint.high_limit) link.high = glm::radians(rounded(*joint.high_limit));
    if (!by_node.contains(joint.node1) || !by_node.contains(joint.node2) || joint.node1 == joint.node2 ||
        !is_within(link.anchor, -2000, 2000) || !is_within(link.axis.value_or(dvec3(0)), -2, 2))
      throw Error(fmt::format(R"(joint "{}" does not join two bodies at a place in range)", joint.name));
    link.part1 = by_node[joint.node1];
    link.part2 = by_node[joint.node2];
    links.push_back(link);
  }
}

std::size_t Figure::find(const std::string& name) const {
  if (name.empty()) return std::ranges::max_element(parts, {}, &Part::mass) - parts.begin();
  const auto squeezed = [](std::string_view text) {
    std::string letters = fold_case_and_accents(text);
    std::erase_if(letters, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
    return letters;
  };
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (same_ignoring_case(parts[i].name, name)) return i;
  }
  std::vector<std::string> names;
  for (const Part& part : parts) {
    if (squeezed(part.title) == squeezed(name) || squeezed(part.name) == squeezed(name)) return names.size();
    names.push_back(part.title == part.name ? part.name : fmt::format("{} ({})", part.title, part.name));
  }
  throw Error(fmt::format(R"(the figure has no body "{}"; it has: {})", name, join(names, ", ")));
}

std::vector<Block> stairs() {
  std::vector<Block> blocks;
  for (int step = 1; step <= 12; ++step) blocks.push_back({{15 + 1.5 * step, 1, step}, {0, 10 - step, step / 2.0}});
  blocks.push_back({{37, 10, 12.5}, {0, -7.5, 6.25}});
  return blocks;
}

Placement with_y_up(const Placement& placement) {
  const auto& [p, q] = placement;
  return {{p.x, p.z, 0 - p.y}, {q.w, q.x, q.z, 0 - q.y}};
}

}  // namespace paddock::dismount
