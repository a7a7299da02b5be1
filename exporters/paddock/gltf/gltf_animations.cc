#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "paddock/base/error.h"
#include "paddock/gltf/gltf_materials.h"
#include "paddock/passes/pose.h"

namespace paddock {
namespace {

class AnimationWriter {
 public:
  AnimationWriter(GltfBuilder& gltf, const MaterialWriter& materials, const Scene& scene)
      : gltf_(gltf), materials_(materials), scene_(scene) {
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
      if (const int node = gltf.main_nodes[i]; node >= 0 && gltf.model.nodes[node].mesh >= 0)
        nodes_of_mesh_.emplace(scene.nodes[i].mesh, node);
    }
  }

  void add(const Animation& source) {
    json_ = {{"name", defused_name(source.name)},
             {"extras", with_foreign({{extra::kLoop, source.loops}, {extra::kClip, source.is_clip}}, source.extras,
                                     extra::Holder::animation)}};
    std::map<Index, std::vector<const Channel*>> weights;
    // Transforms come first, as in a pack, so that a scene gives the same file by way of one.
    for (const Channel& channel : source.channels) {
      if (channel.is_transform()) add_to_node(channel);
    }
    for (const Channel& channel : source.channels) {
      if (channel.path == ChannelPath::weight) {
        weights[channel.target].push_back(&channel);
      } else if (channel.path == ChannelPath::frame) {
        add_frames(channel);
      } else if (channel.is_of_material()) {
        add_pointers(channel);
      } else if (channel.path == ChannelPath::visibility) {
        add_to_node(channel);
      }
    }
    for (const auto& [mesh, channels] : weights) add_weights(mesh, channels);
    if (json_.contains("channels")) gltf_.animations.push_back(std::move(json_));
  }

 private:
  /// Returns the sampler's index.
  std::size_t add_sampler(const std::vector<float>& times, std::span<const float> values, int components,
                          const char* interpolation) {
    const auto [known, is_new] = times_.try_emplace(times);
    if (is_new) known->second = gltf_.add_floats(times, 1, 0, true);
    json_["samplers"].push_back({{"input", known->second},
                                 {"output", gltf_.add_floats(values, components, 0)},
                                 {"interpolation", interpolation}});
    return json_["samplers"].size() - 1;
  }

  /// Of channels whose splines have the same times. `components` is of each, and `width` of the accessor.
  std::size_t add_spline(std::span<const Channel* const> channels, int components, int width) {
    std::vector<float> times, values;
    for (std::size_t i = 0; i < channels.front()->spline.size(); ++i) {
      times.push_back(channels.front()->spline[i].time);
      for (vec4 SplineKey::*part : {&SplineKey::slope_in, &SplineKey::value, &SplineKey::slope_out}) {
        for (const Channel* channel : channels)
          std::copy_n(&(channel->spline[i].*part).x, components, std::back_inserter(values));
      }
    }
    return add_sampler(times, values, width, "CUBICSPLINE");
  }

  std::size_t add_sampler(const Channel& channel, int components) {
    if (channel.spline.size() > 1) return add_spline(std::array{&channel}, components, components);
    std::vector<float> values;
    for (const vec4& value : channel.values) values.insert(values.end(), &value.x, &value.x + components);
    return add_sampler(channel.times, values, components, channel.step ? "STEP" : "LINEAR");
  }

  void add_channel(std::size_t sampler, int node, const char* path) {
    json_["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
  }

  /// Scales the node to nothing while the channel's value does not pass.
  template <class Shows>
  void add_switch(const Channel& channel, int node, const Shows& shows) {
    spend(channel.values.size());
    std::vector<float> scales;
    for (const vec4& value : channel.values) scales.insert(scales.end(), 3, shows(value.x) ? 1.0F : 0.0F);
    add_channel(add_sampler(channel.times, scales, 3, "STEP"), node, "scale");
  }

  void add_to_node(const Channel& channel) {
    // Godot skips the second scene, and logs an error for each channel that leads there.
    const int node = gltf_.main_nodes[channel.target];
    if (node < 0) return;
    if (channel.is_transform()) {
      add_channel(add_sampler(channel, channel.path == ChannelPath::rotation ? 4 : 3), node,
                  std::array{"translation", "rotation", "scale"}.at(static_cast<std::size_t>(channel.path)));
    } else if (gltf_.switches.contains(channel.target)) {
      add_switch(channel, gltf_.switches[channel.target], [](float value) { return value != 0; });
    }
  }

  void add_frames(const Channel& channel) {
    for (const auto& [frame, node] : gltf_.frame_nodes[channel.target])
      add_switch(channel, node, [frame = frame](float value) { return static_cast<Index>(value) == frame; });
    Json listed{{"materials", materials_.materials_of(channel.target)}};
    for (std::size_t i = 0; i < channel.times.size(); ++i)
      listed["keys"].push_back({tidy(channel.times[i]), static_cast<Index>(channel.values[i].x)});
    json_["extras"][extra::kFrames].push_back(std::move(listed));
  }

  void add_pointers(const Channel& channel) {
    const bool is_color = channel.path == ChannelPath::color;
    const Material& source = scene_.materials[channel.target];
    if (!is_color && !source.image) return;
    if (is_color && materials_.is_editable() && breaks_blender_if_tinted(source)) return;
    const char* part = channel.path == ChannelPath::uv_offset  ? "offset"
                       : channel.path == ChannelPath::uv_scale ? "scale"
                                                               : "rotation";
    const std::string property =
        is_color ? "baseColorFactor" : fmt::format("baseColorTexture/extensions/KHR_texture_transform/{}", part);
    std::optional<std::size_t> sampler;
    for (const int material : materials_.materials_of(channel.target)) {
      if (!sampler) sampler = add_sampler(channel, is_color ? 4 : channel.path == ChannelPath::uv_rotation ? 1 : 2);
      Json target{{"path", "pointer"}};
      target["extensions"][gltf_.use("KHR_animation_pointer")]["pointer"] =
          fmt::format("/materials/{}/pbrMetallicRoughness/{}", material, property);
      json_["channels"].push_back({{"sampler", *sampler}, {"target", target}});
    }
  }

  /// glTF has one channel for all of a mesh's weights, so each gets the keys of the others too.
  void add_weights(Index mesh, std::span<const Channel* const> channels) {
    if (!nodes_of_mesh_.contains(mesh)) return;
    const auto is_in_step = [&, morph = Index{0}](const Channel* channel) mutable {
      return channel->morph == morph++ &&
             std::ranges::equal(channel->spline, channels[0]->spline, {}, &SplineKey::time, &SplineKey::time);
    };
    const bool is_one_spline = channels[0]->spline.size() > 1 &&
                               channels.size() == scene_.meshes[mesh].weights.size() &&
                               std::ranges::all_of(channels, is_in_step);
    const std::size_t sampler = is_one_spline ? add_spline(channels, 1, 1) : add_merged_keys(mesh, channels);
    for (auto [next, end] = nodes_of_mesh_.equal_range(mesh); next != end; ++next)
      add_channel(sampler, next->second, "weights");
  }

  std::size_t add_merged_keys(Index mesh, std::span<const Channel* const> channels) {
    const bool step = std::ranges::all_of(channels, &Channel::step);
    std::vector<float> times;
    for (const Channel* channel : channels) {
      for (const float time : channel->times) {
        times.push_back(time);
        if (channel->step && !step) times.push_back(std::nextafter(time, 0.0F));
      }
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    const std::vector<float>& still = scene_.meshes[mesh].weights;
    spend(times.size() * still.size());
    std::vector<float> values;
    for (const float time : times) {
      const auto row = values.insert(values.end(), still.begin(), still.end());
      for (const Channel* channel : channels) row[channel->morph] = value_at(*channel, time).x;
    }
    return add_sampler(times, values, 1, step ? "STEP" : "LINEAR");
  }

  void spend(std::size_t keys) {
    if ((added_keys_ += keys) > limits::kAnimationKeys)
      throw Error(fmt::format("as glTF, its morphs and frames are past the limit of {} keys", limits::kAnimationKeys));
  }

  GltfBuilder& gltf_;
  const MaterialWriter& materials_;
  const Scene& scene_;
  std::multimap<Index, int> nodes_of_mesh_;
  std::map<std::vector<float>, int> times_;
  std::size_t added_keys_ = 0;
  Json json_;
};

}  // namespace

void add_animations(GltfBuilder& gltf, const MaterialWriter& materials, const Scene& scene) {
  if (scene.animations.empty()) return;
  AnimationWriter writer(gltf, materials, scene);
  for (const Animation& animation : scene.animations) writer.add(animation);
}

}  // namespace paddock
