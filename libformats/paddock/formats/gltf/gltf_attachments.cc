#include "paddock/formats/gltf/gltf_attachments.h"

#include <algorithm>

namespace paddock::gltf {
namespace {

void attach_light(const Json& json, Index node, Scene& scene) {
  const std::string type = text_of(member(json, "type"));
  if (type != "point" && type != "spot")
    return scene.warnings.add("only point and spot lights are kept; left out", scene.nodes[node].name);
  Light light{node, saturate(vector_of(member(json, "color"), vec3(1))),
              std::max(number_of(member(json, "intensity"), 1), 0.0F)};
  if (type == "spot") {
    light.outer_cone = std::clamp(number_of(member(member(json, "spot"), "outerConeAngle"), glm::quarter_pi<float>()),
                                  0.01F, glm::half_pi<float>());
    light.inner_cone =
        std::clamp(number_of(member(member(json, "spot"), "innerConeAngle")), 0.0F, light.outer_cone * 0.999F);
  }
  scene.lights.push_back(light);
}

void attach_camera(const Json& json, Index node, Scene& scene) {
  const Json& lens = member(json, "perspective");
  const Camera camera{node, number_of(member(lens, "yfov")), number_of(member(lens, "znear")),
                      number_of(member(lens, "zfar"))};
  if (camera.vertical_fov > 0 && camera.vertical_fov < 3.14F && camera.near_plane > 0 &&
      (camera.far_plane == 0 || camera.far_plane > camera.near_plane)) {
    scene.cameras.push_back(camera);
  } else {
    scene.warnings.add("only perspective cameras are kept; left out", scene.nodes[node].name);
  }
}

/// `keys` has a slope in, a value and a slope out for each time.
void sample_spline(std::span<const vec4> times, std::span<const vec4> keys,
                   const std::function<void(float, vec4)>& add) {
  constexpr int kSteps = 8;
  for (std::size_t key = 0; key < times.size(); ++key) {
    add(times[key].x, keys[3 * key + 1]);
    for (int step = 1; step < kSteps && key + 1 < times.size(); ++step) {
      const float span = times[key + 1].x - times[key].x, s = static_cast<float>(step) / kSteps, rest = 1 - s;
      add(times[key].x + s * span, rest * rest * ((1 + 2 * s) * keys[3 * key + 1] + s * span * keys[3 * key + 2]) +
                                       s * s * ((3 - 2 * s) * keys[3 * key + 4] - rest * span * keys[3 * key + 3]));
    }
  }
}

/// Keys that are not finite, or not later than the one before, are dropped.
Channel read_channel(GltfFile& file, const tinygltf::AnimationSampler& sampler, ChannelPath path) {
  const std::vector<vec4> times = file.vectors(sampler.input);
  const std::vector<vec4> keys = file.vectors(sampler.output);
  const bool is_spline = sampler.interpolation == "CUBICSPLINE";
  if (keys.size() != times.size() * (is_spline ? 3 : 1)) file.fail("an animation's times and values differ in number");
  if (keys.size() > limits::kAnimationKeys / 3)
    file.fail(fmt::format("it is past the limit of {} animation keys", limits::kAnimationKeys));
  Channel channel{.path = path, .step = sampler.interpolation == "STEP"};
  const auto add = [&](float time, vec4 value) {
    if (path == ChannelPath::rotation) value = glm::normalize(glm::dvec4(value));
    if (!is_finite(value) || !is_finite(time) || time < 0 || (!channel.times.empty() && time <= channel.times.back()))
      return;
    channel.times.push_back(time);
    channel.values.push_back(value);
  };
  if (is_spline) sample_spline(times, keys, add);
  for (std::size_t key = 0; key < times.size() && !is_spline; ++key) add(times[key].x, keys[key]);
  return channel;
}

}  // namespace

void attach_to_node(const GltfFile& file, Index file_node, Index scene_node, Scene& scene) {
  const Json& json = file.raw("nodes", file_node);
  if (const Json& camera = member(json, "camera"); !camera.is_null())
    attach_camera(file.raw("cameras", index_of(camera)), scene_node, scene);
  const auto lights_of = [](const Json& holder) -> const Json& {
    return member(member(holder, "extensions"), "KHR_lights_punctual");
  };
  if (const Json& light = member(lights_of(json), "light"); !light.is_null())
    attach_light(item(member(lights_of(file.json()), "lights"), index_of(light)), scene_node, scene);

  const Json& extras = member(json, "extras");
  const Json& box = member(member(extras, "box"), "size");
  const Body body{scene_node, box.is_null() ? BodyShape::sphere : BodyShape::box,
                  vector_of(box, vec3(2 * number_of(member(member(extras, "sphere"), "radius")))),
                  number_of(member(extras, "mass"))};
  if (glm::all(glm::greaterThan(vec4(body.size, body.mass), vec4(0))) && is_finite(body.size))
    scene.bodies.push_back(body);
}

void add_animations(GltfFile& file, const NodePlaces& places, Scene& scene) {
  constexpr std::array<std::string_view, 3> kPaths{"translation", "rotation", "scale"};
  std::size_t keys = 0;
  for (std::size_t i = 0; i < file.model().animations.size(); ++i) {
    const tinygltf::Animation& stored = file.model().animations[i];
    const Json& loop = member(member(file.raw("animations", i), "extras"), "loop");
    Animation animation{stored.name, loop.is_null() ? !stored.name.starts_with("once") : flag_of(loop)};
    for (const tinygltf::AnimationChannel& use : stored.channels) {
      const auto* const path = std::ranges::find(kPaths, use.target_path);
      if (path == kPaths.end()) {
        scene.warnings.add(Omission::morphing, stored.name);
        continue;
      }
      Channel channel = read_channel(file, file.at(stored.samplers, use.sampler, "animation sampler"),
                                     static_cast<ChannelPath>(path - kPaths.begin()));
      for (auto [place, end] = places.equal_range(use.target_node); place != end && !channel.times.empty(); ++place) {
        if ((keys += channel.times.size()) > limits::kAnimationKeys)
          file.fail(fmt::format("it is past the limit of {} animation keys", limits::kAnimationKeys));
        channel.node = place->second;
        animation.channels.push_back(channel);
      }
    }
    if (!animation.channels.empty()) scene.animations.push_back(std::move(animation));
  }
}

}  // namespace paddock::gltf
