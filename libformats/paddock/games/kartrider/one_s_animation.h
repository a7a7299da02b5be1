#pragma once

#include <algorithm>

#include "paddock/games/kartrider/curve.h"
#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// The nodes that hold the parts of one `.1s` node's transform. They are the same node unless its basis had to be
/// split.
struct MotionTarget {
  Index outer = 0;  ///< Position and basis.
  Index inner = 0;  ///< Scale.
};

/// Channels that take `ms` to come round.
struct Cycle {
  std::vector<Channel> channels;
  double ms = 0;
  bool loops = true;
};

/// Turns controllers into the scene's channels. Those with one period share an animation, so each loops cleanly.
class Animator {
 public:
  using Combine = std::function<vec4(std::span<const vec4>)>;

  explicit Animator(Importer& importer) : importer_(importer), scene_(importer.scene()) {}

  void add_motion(const one_s::Controller& controller, MotionTarget target, std::string_view name);
  void add_visibility(const one_s::Controller& controller, Index node, std::string_view name);
  void add_material_motion(const one_s::Properties& properties, Index material);
  /// Gives the primitive its morphs, and returns their weights, which still lack their mesh.
  Cycle add_morphs(const one_s::Controller& controller, bool flips_v, Primitive& primitive, std::string_view name);
  void play(Cycle cycle);

  /// Part `path` of a PRSTontroller.
  static Curve curve_of(const one_s::Controller& controller, ChannelPath path, const one_s::TimeRange* clip = nullptr);
  /// Adds a channel for that curve, and any that must give way to it.
  void add_transform(const Curve& curve, ChannelPath path, MotionTarget target, std::string_view name, Cycle& cycle);
  /// Adds `channel`, with what `combine` makes of the curves, or with the one curve as it is. Keys that are out of
  /// order or not finite give a warning instead. Throws Error past the limit on keys.
  void add_sampled(Channel channel, std::span<const Curve> curves, std::string_view name, Cycle& cycle,
                   const Combine& combine = {}, bool is_bent = false);

 private:
  std::vector<double> times_for(std::span<const Curve> curves, double length, bool is_bent);
  void add_texture_motion(const one_s::TexProperty& texture, Index material);

  Importer& importer_;
  Scene& scene_;
  std::map<std::string, Index> animations_;
  double keys_ = 0;
};

inline bool is_constant(const Channel& channel) {
  return std::ranges::count(channel.values, channel.values.front()) == std::ssize(channel.values);
}

}  // namespace paddock::kartrider
