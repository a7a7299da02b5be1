#include "edits/snapshot.h"

#include <fmt/format.h>

#include "paddock/passes/pose.h"
#include "paddock/scene/transform.h"

namespace paddock::test {
namespace {

template <class Vector>
void put(std::vector<double>& row, const Vector& vector) {
  for (int i = 0; i < Vector::length(); ++i) row.push_back(vector[i]);
}

Scene posed_at(Scene scene, float seconds) {
  for (const Animation& animation : scene.animations) {
    float length = 0;
    for (const Channel& channel : animation.channels) length = std::max(length, channel.times.back());
    for (Channel channel : animation.channels) {
      channel.values = {value_at(channel, animation.loops && length > 0 ? std::fmod(seconds, length) : seconds)};
      if (channel.path == ChannelPath::color) scene.materials[channel.target].color = channel.values[0];
      if (channel.path == ChannelPath::weight)
        scene.meshes[channel.target].weights[channel.morph] = channel.values[0].x;
      take_first_frame(scene, {.channels = {channel}});
    }
  }
  settle_meshes(scene);
  return scene;
}

/// The mean of a picture is enough to tell the tests' apart, and lasts through DXT.
void put_look(std::vector<double>& row, const Material& material) {
  const bool is_opaque = material.alpha_mode == AlphaMode::opaque;
  put(row, vec4(vec3(material.color), is_opaque ? 1 : material.color.a));
  put(row, vec3(material.alpha_mode, material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 0,
                material.double_sided));
  if (!material.image) return;
  put(row, vec3(material.wrap_u, material.wrap_v, material.nearest));
  vec4 mean(0);
  for (const Rgba& texel : material.image->pixels.texels)
    mean += vec4(texel[0], texel[1], texel[2], is_opaque ? 0 : texel[3]);
  put(row, mean / (400.0F * static_cast<float>(material.image->pixels.texels.size())));
}

/// A row for each corner, with the face's normal, so that the order of the corners does not matter.
void add_faces(const Scene& scene, const Classification& classification, Snapshot& rows) {
  const std::vector<dmat4> world = world_matrices(scene);
  for (const FaceGroup& group : classification.groups) {
    // The game puts an item box's model at its marker by itself.
    if (scene.nodes[group.node].name == "cube") continue;
    const Primitive& primitive = primitive_of(scene, group);
    const Material& material = material_of(scene, group);
    for (const Index face : group.faces) {
      Triangle triangle;
      for (int i = 0; i < 3; ++i)
        triangle[i] = transform_point(world[group.node], primitive.positions[primitive.faces[face][i]]);
      for (int i = 0; i < 3; ++i) {
        const Index vertex = primitive.faces[face][i];
        std::vector<double>& row = rows.emplace_back(scene.nodes[group.node].name, std::vector<double>()).second;
        put(row, triangle[i]);
        put(row, normalize_or(area_normal(triangle), vec3(0)) * (mirrors(world[group.node]) ? -1.0F : 1.0F));
        put(row, vec3(group.verdict.drawn, is_solid(group.verdict), group.verdict.role));
        if (!group.verdict.drawn) continue;
        put_look(row, material);
        const Rgba color = primitive.colors.empty() ? Rgba{255, 255, 255, 255} : primitive.colors[vertex];
        put(row, vec3(color[0], color[1], color[2]) / 255.0F);
        if (material.image)
          put(row, uv_matrix(material.uv) * vec3(primitive.uvs.empty() ? vec2(0) : primitive.uvs[vertex], 1));
      }
    }
  }
}

}  // namespace

Snapshot snapshot_of(const ClassifiedScene& classified) {
  const Scene& scene = classified.scene;
  Snapshot rows;
  for (const float seconds : {0.31F, 2.87F}) add_faces(posed_at(scene, seconds), classified.classification, rows);
  const auto add = [&](const std::string& label, vec4 values) {
    put(rows.emplace_back(label, std::vector<double>()).second, values);
  };
  // The markers of movable objects follow their models.
  for (const Marker& marker : scene.markers) {
    if (marker.kind != "movable" && !marker.name.starts_with("drifting"))
      add(marker.name, {marker.pose.position, marker.kind.size()});
  }
  for (const Section& section : scene.course.value().sections)
    add("a gate", {bounds_of(section.gate).centre(), section.next.size()});
  add("the laps", vec4(static_cast<float>(scene.course->laps.value_or(0))));
  if (scene.fog) add("the fog", {scene.fog->color.r, scene.fog->mode, scene.fog->start, scene.fog->end});
  if (scene.minimap) add("the minimap", {scene.minimap->centre, scene.minimap->scale, scene.minimap->width});
  return rows;
}

std::string first_mismatch(const Snapshot& wanted, Snapshot found) {
  const auto is_near = [](double a, double b) { return std::abs(a - b) < 0.03; };
  for (const auto& row : wanted) {
    const auto partner = std::ranges::find_if(
        found, [&](const auto& other) { return std::ranges::equal(row.second, other.second, is_near); });
    if (partner == found.end()) return fmt::format("lacks \"{}\": {:.3f}", row.first, fmt::join(row.second, " "));
    found.erase(partner);
  }
  return found.empty() ? "" : fmt::format("has too much of \"{}\"", found.front().first);
}

}  // namespace paddock::test
