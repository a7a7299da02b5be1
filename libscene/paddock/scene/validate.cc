// The invariants of a Scene. They are checked once, after every import, so that no later code has to check an index, a
// float or a name. An importer repairs what it can first, so a failure here is a limit or a fault of its own.
#include "paddock/scene/validate.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/scene/transform.h"

namespace paddock {
namespace {

void require(bool holds, std::string_view what, std::string_view name = {}) {
  if (holds) return;
  throw Error(name.empty() ? std::string(what) : fmt::format("{} (\"{}\")", what, name));
}

bool is_unit(vec4 v) { return std::abs(glm::dot(v, v) - 1) < 2e-3F; }
bool is_unit(vec3 v) { return is_unit(vec4(v, 0)); }
bool is_unit(quat q) { return is_unit(vec4(q.x, q.y, q.z, q.w)); }
bool is_valid_pose(const Pose& pose) { return is_finite(pose.position) && is_unit(pose.forward) && is_unit(pose.up); }

template <class Range>
bool all_finite(const Range& values) {
  return std::ranges::all_of(values, [](const auto& value) { return is_finite(value); });
}

void check_text(std::string_view name, const Attributes& attributes = {}) {
  const auto is_text = [](const auto& pair) { return is_utf8(pair.first) && is_utf8(pair.second); };
  require(is_utf8(name) && std::ranges::all_of(attributes, is_text), "text is not UTF-8", repair_utf8(name));
}

void check_deformation(const Scene& scene, const Mesh& mesh) {
  require(mesh.bones.size() <= limits::kBones && mesh.weights.size() <= limits::kMorphs,
          fmt::format("more than the limit of {} bones or {} morphs", limits::kBones, limits::kMorphs), mesh.name);
  for (const Bone& bone : mesh.bones) {
    require(bone.node < scene.nodes.size(), "a bone names a missing node", mesh.name);
    for (int column = 0; column < 4; ++column)
      require(is_finite(vec4(bone.inverse_bind[column])), "a bone is not finite", mesh.name);
  }
  const auto is_sound = [&](const Influence& influence) {
    return std::ranges::max(influence.bones) < mesh.bones.size() &&
           std::abs(glm::dot(influence.weights, vec4(1)) - 1) < 1e-3F &&
           glm::all(glm::greaterThanEqual(influence.weights, vec4(0)));
  };
  for (const Primitive& primitive : mesh.primitives) {
    const std::size_t count = primitive.positions.size();
    const auto fits = [count](const auto& values) {
      return values.empty() || (values.size() == count && all_finite(values));
    };
    const auto morph_fits = [&](const Morph& morph) {
      return !morph.positions.empty() && fits(morph.positions) && fits(morph.normals) && fits(morph.uvs);
    };
    require(primitive.influences.size() == (mesh.bones.empty() ? 0 : count) &&
                std::ranges::all_of(primitive.influences, is_sound) && fits(primitive.bind_positions) &&
                fits(primitive.bind_normals),
            "a skin does not fit its mesh", mesh.name);
    require(primitive.morphs.size() == mesh.weights.size() && all_finite(mesh.weights) &&
                std::ranges::all_of(primitive.morphs, morph_fits),
            "a morph does not fit its mesh", mesh.name);
  }
}

void check_mesh(const Scene& scene, const Mesh& mesh) {
  check_text(mesh.name);
  check_text(mesh.extras);
  require(!mesh.primitives.empty(), "a mesh is empty", mesh.name);
  if (mesh.deforms()) check_deformation(scene, mesh);
  for (const Primitive& primitive : mesh.primitives) {
    const std::size_t count = primitive.positions.size();
    const auto fits = [count](const auto& values) { return values.empty() || values.size() == count; };
    const auto in_range = [count](const Face& face) { return std::max({face[0], face[1], face[2]}) < count; };
    require(primitive.material < scene.materials.size(), "a mesh names a missing material", mesh.name);
    require(!primitive.faces.empty(), "a mesh has a part with no faces", mesh.name);
    require(fits(primitive.normals) && fits(primitive.uvs) && fits(primitive.second_uvs) && fits(primitive.colors) &&
                fits(primitive.tangents),
            "a mesh's vertex arrays differ in length", mesh.name);
    require(std::ranges::all_of(primitive.faces, in_range), "a face names a missing vertex", mesh.name);
    require(all_finite(primitive.positions) && all_finite(primitive.uvs) && all_finite(primitive.second_uvs),
            "a vertex is not finite", mesh.name);
    require(std::ranges::all_of(primitive.normals, [](vec3 normal) { return is_unit(normal); }),
            "a normal is not of unit length", mesh.name);
    require(std::ranges::all_of(primitive.tangents,
                                [](vec4 tangent) { return is_unit(vec3(tangent)) && std::abs(tangent.w) == 1; }),
            "a tangent is not of unit length", mesh.name);
  }
}

void check_nodes(const Scene& scene) {
  require(scene.nodes.size() <= limits::kNodes, fmt::format("more than the limit of {} nodes", limits::kNodes));
  std::size_t triangles = 0;
  std::size_t vertices = 0;
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    const Node& node = scene.nodes[i];
    check_text(node.name, node.attributes);
    check_text(node.extras);
    require(node.parent == kNoIndex || node.parent < i, "a node comes before its parent", node.name);
    require(
        is_finite(node.transform.translation) && is_finite(node.transform.scale) && is_unit(node.transform.rotation),
        "a transform is not finite", node.name);
    if (node.mesh == kNoIndex) continue;
    require(node.mesh < scene.meshes.size(), "a node names a missing mesh", node.name);
    require(scene.meshes[node.mesh].bones.empty() || (node.parent == kNoIndex && node.transform == Transform()),
            "a skinned mesh is placed by its node", node.name);
    for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
      triangles += primitive.faces.size();
      vertices += primitive.positions.size();
    }
    if (triangles > limits::kTriangles || vertices > limits::kVertices) {
      throw Error(
          fmt::format("more than the limit of {} triangles or {} vertices", limits::kTriangles, limits::kVertices));
    }
  }
  const std::vector<dmat4> world = world_matrices(scene);
  for (std::size_t i = 0; i < world.size(); ++i) {
    for (int column = 0; column < 4; ++column) {
      require(glm::length(world[i][column]) <= limits::kCoordinate, "nested transforms overflow", scene.nodes[i].name);
    }
  }
}

void check_material(const Material& material) {
  check_text(material.name, material.attributes);
  check_text(material.texture);
  check_text(material.extras);
  require(vec4(saturate(vec3(material.color)), saturate(material.color.a)) == material.color &&
              saturate(material.emissive) == material.emissive && material.alpha_cutoff >= 0 &&
              is_finite(material.alpha_cutoff),
          "a colour is out of range", material.name);
  require(is_finite(vec4(material.uv.offset, material.uv.scale)) && is_finite(material.uv.rotation),
          "a texture's transform is not finite", material.name);
  const PbrParameters pbr = material.pbr.value_or(PbrParameters());
  const vec3 shares(pbr.metallic, pbr.roughness, pbr.occlusion_strength);
  require(saturate(shares) == shares && is_finite(vec2(pbr.normal_scale, pbr.emission_strength)) &&
              pbr.emission_strength >= 0,
          "a material's metal or roughness is out of range", material.name);
}

bool has_target(const Scene& scene, const Channel& channel) {
  if (channel.is_of_node()) return channel.target < scene.nodes.size();
  if (channel.is_of_material()) return channel.target < scene.materials.size();
  return channel.target < scene.meshes.size() && channel.morph < scene.meshes[channel.target].weights.size();
}

bool is_valid_key(const Scene& scene, const Channel& channel, vec4 value) {
  if (channel.path == ChannelPath::rotation) return is_unit(value);
  if (channel.path == ChannelPath::color) return value == vec4(saturate(vec3(value)), saturate(value.a));
  if (channel.path != ChannelPath::frame) return is_finite(value);
  return value.x >= 0 && value.x <= static_cast<float>(scene.materials[channel.target].frames.size());
}

void check_animation(const Scene& scene, const Animation& animation) {
  check_text(animation.name);
  require(!animation.channels.empty(), "an animation is empty", animation.name);
  for (const Channel& channel : animation.channels) {
    const auto& times = channel.times;
    require(has_target(scene, channel), "an animation names a missing node, morph or material", animation.name);
    require(!times.empty() && times.size() == channel.values.size() && all_finite(times) && times.front() >= 0 &&
                std::ranges::adjacent_find(times, std::greater_equal()) == times.end(),
            "an animation's times do not rise", animation.name);
    require(std::ranges::all_of(channel.values, [&](vec4 value) { return is_valid_key(scene, channel, value); }),
            "an animation key is not finite, or out of range", animation.name);
    const auto is_sound = [](const SplineKey& key) {
      return key.time >= 0 && is_finite(key.time) && all_finite(std::array{key.slope_in, key.value, key.slope_out});
    };
    require(
        std::ranges::all_of(channel.spline, is_sound) &&
            std::ranges::adjacent_find(channel.spline, std::greater_equal(), &SplineKey::time) == channel.spline.end(),
        "a curve is not finite, or its times do not rise", animation.name);
  }
}

void check_attachments(const Scene& scene) {
  const std::size_t nodes = scene.nodes.size();
  for (const Light& light : scene.lights) {
    const bool cones_fit = light.inner_cone >= 0 && light.outer_cone <= glm::half_pi<float>() &&
                           (light.outer_cone == 0 || light.inner_cone < light.outer_cone);
    require(light.node < nodes && saturate(light.color) == light.color && light.intensity >= 0 && light.range >= 0 &&
                is_finite(vec2(light.intensity, light.range)) && cones_fit,
            "a light is out of range");
  }
  for (const Body& body : scene.bodies) {
    const vec4 measures(body.size, body.mass);
    require(body.node < nodes && is_finite(measures) && glm::all(glm::greaterThan(measures, vec4(0))),
            "a body is out of range");
  }
  for (const Joint& joint : scene.joints) {
    check_text(joint.name);
    require(joint.node1 < nodes && joint.node2 < nodes && is_finite(joint.anchor) && is_unit(joint.axis) &&
                is_finite(vec2(joint.low_limit.value_or(0), joint.high_limit.value_or(0))),
            "a joint is out of range", joint.name);
  }
}

void check_course(const Course& course) {
  const std::size_t count = course.sections.size();
  require(course.finish < count, "the course has no finish");
  require(std::ranges::all_of(course.grid, is_valid_pose), "a start position is not finite");
  for (const Section& section : course.sections) {
    check_text(section.name);
    check_text(section.tag);
    require(!section.line.empty() && std::ranges::all_of(section.line, is_valid_pose),
            "a centre line is empty or not finite", section.name);
    require(is_unit(section.normal) && std::ranges::all_of(section.gate, all_finite<Triangle>), "a gate is not finite",
            section.name);
    require(std::ranges::all_of(section.next, [count](Index next) { return next < count; }),
            "a section leads to a missing one", section.name);
  }
}

void check_rails(std::span<const Rail> rails) {
  std::size_t points = 0;
  for (const Rail& rail : rails) {
    check_text(rail.name);
    require(rail.points.size() >= 2 && all_finite(rail.points), "a rail has fewer than two points, or is not finite",
            rail.name);
    points += rail.points.size();
  }
  require(points <= limits::kRailPoints, "its rails are past the limit on points");
}

}  // namespace

void validate(const Scene& scene) {
  check_text(scene.id, scene.attributes);
  require(scene.unit > 0 && is_finite(scene.unit) && glm::length(scene.to_source * glm::dvec4(1)) < limits::kCoordinate,
          "the scale is out of range");
  for (const Material& material : scene.materials) check_material(material);
  for (const Mesh& mesh : scene.meshes) check_mesh(scene, mesh);
  check_nodes(scene);
  check_attachments(scene);
  for (const Animation& animation : scene.animations) check_animation(scene, animation);
  for (const Camera& camera : scene.cameras) {
    require(camera.node < scene.nodes.size() && camera.vertical_fov > 0 && camera.vertical_fov < glm::pi<float>() &&
                camera.near_plane > 0 && camera.aspect >= 0 &&
                is_finite(vec3(camera.near_plane, camera.far_plane, camera.aspect)) &&
                (camera.far_plane == 0 || camera.far_plane > camera.near_plane),
            "a camera is out of range");
  }
  for (const Marker& marker : scene.markers) {
    check_text(marker.name, marker.attributes);
    check_text(marker.kind);
    require(is_valid_pose(marker.pose), "a marker is not finite", marker.name);
  }
  check_rails(scene.rails);
  if (scene.course) check_course(*scene.course);
  if (const auto& fog = scene.fog) {
    require(is_finite(fog->color) && is_finite(vec3(fog->start, fog->end, fog->density)), "the fog is not finite");
  }
  if (const auto& map = scene.minimap) require(is_finite(vec3(map->centre, map->scale)), "the minimap is not finite");
  if (const auto& kart = scene.kart) {
    check_text({}, kart->parameters);
    require(is_finite(vec2(kart->half_width, kart->half_length)), "the kart's size is not finite");
  }
}

}  // namespace paddock
