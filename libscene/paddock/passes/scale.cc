#include "paddock/passes/scale.h"

#include <fmt/format.h>

#include "paddock/base/limits.h"
#include "paddock/base/text.h"

namespace paddock {
namespace {

void scale_course(Course& course, float factor) {
  for (Section& section : course.sections) {
    for (Triangle& triangle : section.gate) {
      for (vec3& corner : triangle) corner *= factor;
    }
    for (Pose& pose : section.line) pose.position *= factor;
  }
  for (Pose& pose : course.grid) pose.position *= factor;
}

/// Each number among the words of `text`.
void scale_numbers(std::string& text, float factor) {
  std::vector<std::string> parts = split(text, ' ');
  for (std::string& part : parts) {
    const std::optional<double> number = parse_number(part);
    if (number && std::abs(*number) <= limits::kCoordinate)
      part = fmt::format("{}", static_cast<float>(*number) * factor);
  }
  text = join(parts, " ");
}

void scale_marker(Marker& marker, float factor) {
  marker.pose.position *= factor;
  for (auto& [name, value] : marker.attributes) {
    if (name == "corner0" || name == "corner1" || name == "corner2") scale_numbers(value, factor);
  }
}

void scale_mesh(Mesh& mesh, float factor) {
  const auto scale_all = [factor](std::vector<vec3>& points) {
    for (vec3& point : points) point *= factor;
  };
  for (Primitive& primitive : mesh.primitives) {
    scale_all(primitive.positions);
    scale_all(primitive.bind_positions);
    for (Morph& morph : primitive.morphs) scale_all(morph.positions);
  }
  for (Bone& bone : mesh.bones) bone.inverse_bind[3] *= glm::dvec4(dvec3(factor), 1);
}

void scale_animation(Animation& animation, float factor) {
  for (Channel& channel : animation.channels) {
    if (channel.path != ChannelPath::translation) continue;
    for (vec4& value : channel.values) value *= factor;
    for (SplineKey& key : channel.spline)
      key = {key.time, key.slope_in * factor, key.value * factor, key.slope_out * factor};
  }
}

}  // namespace

void scale_scene(Scene& scene, float factor) {
  if (factor == 1) return;
  scene.unit *= factor;
  for (int axis = 0; axis < 3; ++axis) scene.to_source[axis] /= static_cast<double>(factor);

  for (Node& node : scene.nodes) node.transform.translation *= factor;
  for (Mesh& mesh : scene.meshes) scale_mesh(mesh, factor);
  for (Animation& animation : scene.animations) scale_animation(animation, factor);
  for (Camera& camera : scene.cameras) {
    camera.near_plane *= factor;
    camera.far_plane *= factor;
  }
  for (Light& light : scene.lights) {
    light.intensity = std::min(light.intensity * factor * factor, limits::kCoordinate);
    light.range *= factor;
  }
  for (Body& body : scene.bodies) body.size *= factor;
  for (Joint& joint : scene.joints) joint.anchor *= factor;
  for (auto& [name, value] : scene.attributes) {
    if (!scene.bodies.empty() && same_ignoring_case(name, kGravityAttribute)) scale_numbers(value, factor);
  }
  for (Marker& marker : scene.markers) scale_marker(marker, factor);
  for (Rail& rail : scene.rails) {
    for (vec3& point : rail.points) point *= factor;
  }
  if (scene.course) scale_course(*scene.course, factor);
  if (scene.fog) {
    scene.fog->start *= factor;
    scene.fog->end *= factor;
    scene.fog->density /= factor;
  }
  if (scene.minimap) {
    scene.minimap->centre *= factor;
    scene.minimap->scale /= factor;
  }
  if (scene.kart) {
    scene.kart->half_width *= factor;
    scene.kart->half_length *= factor;
  }
}

}  // namespace paddock
