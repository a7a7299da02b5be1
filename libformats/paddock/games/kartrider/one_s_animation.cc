#include "paddock/games/kartrider/one_s_animation.h"

#include <fmt/core.h>

#include <numeric>

#include "paddock/base/error.h"
#include "paddock/passes/pose.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

constexpr std::array kTransformPaths{ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale};

vec4 to_scene_axes(vec4 value, ChannelPath path) {
  if (path != ChannelPath::rotation)
    return {path == ChannelPath::scale ? scale_from_z_up(value) : from_z_up(vec3(value)), 0};
  return as_vec4(from_z_up(glm::normalize(quat(value.w, value.x, value.y, value.z))));
}

Cycle cycle_for(std::span<Curve> curves) {
  const bool holds = std::ranges::any_of(curves, &Curve::varies) && std::ranges::none_of(curves, &Curve::loops);
  return {{}, force_common_period(curves), !holds};
}

/// The game's formula, for texture coordinates whose v has been turned round already.
vec4 uv_offset_from(std::span<const vec4> values) {
  const vec2 moved((-0.5F - values[0].x) * values[2].x, (values[1].x - 0.5F) * values[3].x);
  const float sine = std::sin(values[4].x), cosine = std::cos(values[4].x);
  return {0.5F + cosine * moved.x + sine * moved.y, 0.5F - sine * moved.x + cosine * moved.y, 0, 0};
}

/// Each target moves the UVs towards its own, and so takes that share away from those before it.
vec4 share_of_first(std::span<const vec4> weights) {
  vec4 share = weights[0];
  for (const vec4 later : weights.subspan(1)) share.x *= 1 - later.x;
  return share;
}

Morph morph_towards(const one_s::MorphTarget& target, const Primitive& primitive, bool moves_uvs, bool flips_v) {
  Morph morph{std::vector(primitive.positions.size(), vec3(0))};
  for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
    if (!target.positions.empty()) morph.positions[i] = from_z_up(target.positions[i]) - primitive.positions[i];
    if (!target.positions.empty() && !target.normals.empty() && !primitive.normals.empty()) {
      const vec3 own = normalize_or(primitive.normals[i], kUp);
      morph.normals.push_back(normalize_or(from_z_up(target.normals[i]), own) - own);
    }
    if (moves_uvs && !target.uvs.empty() && !primitive.uvs.empty())
      morph.uvs.push_back(vec2(target.uvs[i].x, flips_v ? 1 - target.uvs[i].y : target.uvs[i].y) - primitive.uvs[i]);
  }
  if (std::ranges::count(morph.normals, vec3(0)) == std::ssize(morph.normals)) morph.normals.clear();
  if (std::ranges::count(morph.uvs, vec2(0)) == std::ssize(morph.uvs)) morph.uvs.clear();
  return morph;
}

/// They share one clock, so where the controller has no range, that of all the keys together counts.
std::vector<Curve> weight_curves(const one_s::Controller& controller) {
  one_s::TimeRange all{UINT32_MAX, 0};
  for (const one_s::MorphTarget& target : *controller.morph_targets) {
    const std::vector<one_s::Key>& keys = target.weight->keys;
    if (!keys.empty()) all = {std::min(all.first, keys.front().time), std::max(all.last, keys.back().time)};
  }
  std::vector<Curve> curves;
  for (const one_s::MorphTarget& target : *controller.morph_targets)
    curves.emplace_back(&controller, target.weight, vec4(0),
                        controller.stop > controller.start ? one_s::TimeRange() : all);
  return curves;
}

}  // namespace

std::vector<double> Animator::times_for(std::span<const Curve> curves, double length, bool is_bent) {
  for (const Curve& curve : curves)
    keys_ += (1 + curve.most_times(length, is_bent) / 3) * static_cast<double>(curves.size());
  if (keys_ > limits::kAnimationKeys)
    throw Error(importer_.file().label(),
                fmt::format("with shared parts counted each time, it is past the limit of {} animation keys",
                            limits::kAnimationKeys));
  std::vector<double> times{0, length};
  for (const Curve& curve : curves) curve.add_times(length, is_bent, times);
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end(), [](double a, double b) { return b - a < 1e-5; }), times.end());
  return times;
}

void Animator::add_sampled(Channel channel, std::span<const Curve> curves, std::string_view name, Cycle& cycle,
                           const Combine& combine, bool is_bent) {
  const auto drop = [&] { scene_.warnings.add("dropped animation whose keys are out of order or not finite", name); };
  if (!std::ranges::all_of(curves, &Curve::keys_rise) || !(cycle.ms < limits::kCoordinate)) return drop();
  channel.step = std::ranges::all_of(curves, &Curve::steps) &&
                 (std::ranges::any_of(curves, &Curve::varies) || !channel.is_transform());
  std::vector<vec4> values(curves.size());
  const auto add = [&](double ms, Curve::Side side) {
    std::ranges::transform(curves, values.begin(), [&](const Curve& curve) { return curve.at(ms, side); });
    vec4 value = combine ? combine(values) : values[0];
    auto seconds = static_cast<float>(ms / 1000);
    if (!channel.times.empty()) {
      if (channel.path == ChannelPath::rotation && glm::dot(value, channel.values.back()) < 0) value = -value;
      if (seconds <= channel.times.back() && value == channel.values.back()) return;
      // A jump takes the least time that there is.
      seconds = std::max(seconds, std::nextafter(channel.times.back(), std::numeric_limits<float>::max()));
    }
    channel.times.push_back(seconds);
    channel.values.push_back(value);
  };
  const std::vector<double> times = times_for(curves, cycle.ms, is_bent);
  for (const double ms : times) {
    if (ms > 0 && ms != times.back() && !channel.step) add(ms, Curve::Side::before);
    add(ms, ms == times.back() ? Curve::Side::end : Curve::Side::after);
  }
  if (!std::ranges::all_of(channel.values, [](vec4 value) { return is_finite(value); })) return drop();
  if (std::ranges::any_of(curves, &Curve::has_unknown_shape)) scene_.warnings.add(Omission::unknown_curve, name);
  if (std::ranges::any_of(curves, &Curve::has_phase)) scene_.warnings.add(Omission::animation_phase, name);
  if (std::ranges::any_of(curves, &Curve::has_odd_speed))
    scene_.warnings.add("animation whose speed is not above 0 plays at a speed of 1", name);
  cycle.channels.push_back(std::move(channel));
}

void Animator::play(Cycle cycle) {
  if (cycle.channels.empty()) return;
  const std::string name =
      fmt::format("{} {:g} s", cycle.loops ? "every" : "once in", static_cast<float>(cycle.ms / 1000));
  const auto [known, is_new] = animations_.try_emplace(name, scene_.animations.size());
  if (is_new) scene_.animations.push_back({name, cycle.loops});
  std::ranges::move(cycle.channels, std::back_inserter(scene_.animations[known->second].channels));
}

Curve Animator::curve_of(const one_s::Controller& controller, ChannelPath path, const one_s::TimeRange* clip) {
  const auto part = static_cast<std::size_t>(path);
  return {&controller, std::array{controller.position, controller.rotation, controller.scale}.at(part),
          std::array{vec4(0), vec4(0, 0, 0, 1), vec4(1)}.at(part), controller.ranges.at(part), clip};
}

void Animator::add_transform(const Curve& curve, ChannelPath path, MotionTarget target, std::string_view name,
                             Cycle& cycle) {
  const std::size_t before = cycle.channels.size();
  add_sampled({path == ChannelPath::scale ? target.inner : target.outer, path}, {&curve, 1}, name, cycle,
              [path](std::span<const vec4> values) { return to_scene_axes(values[0], path); });
  if (path != ChannelPath::rotation || target.inner == target.outer || cycle.channels.size() == before) return;
  // The keys replace the whole basis, so its other two parts must give way.
  cycle.channels.push_back({target.outer, ChannelPath::scale, true, {0}, {vec4(1, 1, 1, 0)}});
  cycle.channels.push_back({target.inner, ChannelPath::rotation, true, {0}, {vec4(0, 0, 0, 1)}});
}

void Animator::add_motion(const one_s::Controller& controller, MotionTarget target, std::string_view name) {
  std::vector<Curve> curves;
  curves.reserve(kTransformPaths.size());
  for (const ChannelPath path : kTransformPaths) curves.push_back(curve_of(controller, path));
  const double together = common_period(curves);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    if (!curves[i].has_keys()) continue;
    Cycle cycle{
        {}, together > 0 && curves[i].loops() ? together : curves[i].period(), controller.cycle != one_s::kHold};
    add_transform(curves[i], kTransformPaths.at(i), target, name, cycle);
    if (together > 0) cycle.ms = together;
    play(std::move(cycle));
  }
}

void Animator::add_visibility(const one_s::Controller& controller, Index node, std::string_view name) {
  std::array curves{Curve::of(&controller, one_s::KeyKind::visibility, vec4(1))};
  Cycle cycle = cycle_for(curves);
  add_sampled({node, ChannelPath::visibility}, curves, name, cycle);
  take_first_frame(scene_, {.channels = cycle.channels});
  std::erase_if(cycle.channels, is_constant);
  play(std::move(cycle));
}

void Animator::add_texture_motion(const one_s::TexProperty& texture, Index material) {
  std::vector<Curve> curves;
  curves.reserve(texture.uv_motions.size());
  for (std::size_t i = 0; i < texture.uv_motions.size(); ++i)
    curves.push_back(Curve::of(texture.uv_motions[i], one_s::KeyKind::number, vec4(i == 2 || i == 3 ? 1 : 0)));
  const std::string& name = scene_.materials[material].name;
  const std::span<const Curve> all = curves;
  Cycle cycle = cycle_for(curves);
  add_sampled({material, ChannelPath::uv_offset}, all, name, cycle, uv_offset_from,
              std::ranges::any_of(all.subspan(2), &Curve::varies));
  add_sampled({material, ChannelPath::uv_scale}, all.subspan(2, 2), name, cycle,
              [](std::span<const vec4> values) { return vec4(values[0].x, values[1].x, 0, 0); });
  add_sampled({material, ChannelPath::uv_rotation}, all.last(1), name, cycle);
  take_first_frame(scene_, {.channels = cycle.channels});
  std::erase_if(cycle.channels, is_constant);
  play(std::move(cycle));
}

void Animator::add_material_motion(const one_s::Properties& properties, Index material) {
  const one_s::TexProperty texture = properties.texture ? *properties.texture : one_s::TexProperty();
  if (texture.moves()) add_texture_motion(texture, material);
  const one_s::MtlProperty tint = properties.material && properties.material->mode == one_s::kTintedMode
                                      ? *properties.material
                                      : one_s::MtlProperty();
  const auto colour = [](Rgba c) { return vec4(c[0], c[1], c[2], c[3]) / 255.0F; };
  std::array curves{Curve::of(tint.color_motions[3], one_s::KeyKind::color, colour(tint.emissive)),
                    Curve::of(tint.color_motions[1], one_s::KeyKind::color, colour(tint.diffuse)),
                    Curve::of(texture.opacity_motion, one_s::KeyKind::number, vec4(saturate(texture.opacity)))};
  if (std::ranges::none_of(curves, &Curve::has_keys)) return;
  Cycle cycle = cycle_for(curves);
  add_sampled(
      {material, ChannelPath::color}, curves, scene_.materials[material].name, cycle,
      [](std::span<const vec4> values) {
        return vec4(saturate(srgb_to_linear(vec3(values[0]))), saturate(values[1].a * saturate(values[2].x)));
      },
      curves[0].varies() || curves[1].varies());
  play(std::move(cycle));
}

Cycle Animator::add_morphs(const one_s::Controller& controller, bool flips_v, Primitive& primitive,
                           std::string_view name) {
  const std::vector<one_s::MorphTarget>& targets = *controller.morph_targets;
  const auto fits = [count = primitive.positions.size()](const one_s::MorphTarget& target) {
    const std::size_t size = std::max({target.positions.size(), target.normals.size(), target.uvs.size()});
    return size == 0 || size == count;
  };
  if (targets.size() >= limits::kMorphs || !std::ranges::all_of(targets, fits)) {
    scene_.warnings.add("morphs that do not fit their mesh, or are too many, are left out", name);
    return {};
  }
  const bool moves_uvs =
      std::ranges::all_of(targets, [](const one_s::MorphTarget& target) { return target.positions.empty(); });
  std::vector<Curve> curves = weight_curves(controller);
  Cycle cycle = cycle_for(curves);
  for (const one_s::MorphTarget& target : targets) {
    const Index morph = append(primitive.morphs, morph_towards(target, primitive, moves_uvs, flips_v));
    const auto deciding = std::span(curves).subspan(morph, moves_uvs ? std::dynamic_extent : 1);
    add_sampled({.path = ChannelPath::weight, .morph = morph}, deciding, name, cycle, share_of_first,
                deciding.size() > 1);
  }
  if (moves_uvs) return cycle;

  // The game adds up whole positions. What its weights lack of 1 is a morph towards the origin.
  Cycle lack{{}, cycle.ms};
  add_sampled({.path = ChannelPath::weight, .morph = static_cast<Index>(targets.size())}, curves, name, lack,
              [](std::span<const vec4> weights) {
                return vec4(1, 0, 0, 0) - std::accumulate(weights.begin(), weights.end(), vec4(0));
              });
  if (lack.channels.empty() ||
      std::ranges::all_of(lack.channels[0].values, [](vec4 value) { return std::abs(value.x) < 1e-4F; }))
    return cycle;
  Morph& to_origin = primitive.morphs.emplace_back();
  for (const vec3 position : primitive.positions) to_origin.positions.push_back(-position);
  cycle.channels.push_back(std::move(lack.channels[0]));
  return cycle;
}

}  // namespace paddock::kartrider
