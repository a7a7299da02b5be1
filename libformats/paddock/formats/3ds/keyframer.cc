#include "paddock/formats/3ds/keyframer.h"

#include <algorithm>
#include <map>

#include "paddock/base/error.h"
#include "paddock/scene/transform.h"

namespace paddock::tds {
namespace {

/// The last key at or before `frame`, or the first; and how far it is from there to the next, from 0 to 1.
std::pair<std::size_t, double> locate(const Track& track, std::int32_t frame) {
  const std::size_t after = std::ranges::upper_bound(track, frame, {}, &Key::frame) - track.begin();
  if (after == 0 || after == track.size()) return {after == 0 ? 0 : after - 1, 0};
  const double start = track[after - 1].frame;
  return {after - 1, (frame - start) / (track[after].frame - start)};
}

/// The Kochanek-Bartels tangent on one side of a key.
dvec3 tangent(const Track& track, std::size_t i, bool leaving) {
  const Key& key = track[i];
  const bool is_first = i == 0;
  const bool is_last = i + 1 == track.size();
  const dvec3 a = is_first ? track[1].value - key.value : key.value - track[i - 1].value;
  const dvec3 b = is_last ? a : dvec3(track[i + 1].value - key.value);
  double spacing = 1;
  if (!is_first && !is_last) {
    const double before = static_cast<double>(key.frame) - track[i - 1].frame;
    const double after = static_cast<double>(track[i + 1].frame) - key.frame;
    const double share = 2 * (leaving ? after : before) / (before + after);
    spacing = share + std::abs(key.continuity) * (1 - share);
  }
  const double c = leaving ? key.continuity : -key.continuity;
  return spacing * (1 - key.tension) / 2 * ((1 + c) * (1 + key.bias) * a + (1 - c) * (1 - key.bias) * b);
}

vec3 spline(const Track& track, std::int32_t frame, vec3 if_empty) {
  if (track.empty()) return if_empty;
  const auto [i, s] = locate(track, frame);
  if (s == 0) return track[i].value;
  const dvec3 from = track[i].value;
  const dvec3 step = dvec3(track[i + 1].value) - from;
  const dvec3 leaving = tangent(track, i, true);
  const dvec3 arriving = tangent(track, i + 1, false);
  const dvec3 value =
      from + s * (leaving + s * (3.0 * step - 2.0 * leaving - arriving + s * (leaving + arriving - 2.0 * step)));
  return glm::clamp(value, -double{limits::kCoordinate}, double{limits::kCoordinate});
}

glm::dquat turn_of(const Key& key, double share) {
  const double length = glm::length(dvec3(key.value));
  return length == 0 ? glm::dquat(1, 0, 0, 0) : glm::angleAxis(-key.angle * share, dvec3(key.value) / length);
}

}  // namespace

Keyframer::Keyframer(std::vector<StoredNode> nodes, Warnings& warnings, std::string_view file)
    : nodes_(std::move(nodes)) {
  for (StoredNode& node : nodes_) {
    if (!is_finite(node.pivot)) node.pivot = vec3(0);
    for (Track* track : {&node.position, &node.rotation, &node.scale, &node.roll}) {
      const auto is_unsound = [](const Key& key) {
        return !is_finite(key.value) || !is_finite(vec4(key.angle, key.tension, key.continuity, key.bias));
      };
      if (std::erase_if(*track, is_unsound) > 0) warnings.add("dropped animation keys that are not finite");
      std::ranges::stable_sort(*track, {}, &Key::frame);
      if (track->size() > 1) last_frame_ = std::max(last_frame_, track->back().frame);
    }
    auto& orientations = orientations_.emplace_back();
    for (const Key& key : node.rotation) {
      orientations.push_back(orientations.empty() ? turn_of(key, 1)
                                                  : glm::normalize(turn_of(key, 1) * orientations.back()));
    }
  }
  link_parents(warnings, file);
}

void Keyframer::link_parents(Warnings& warnings, std::string_view file) {
  std::map<std::uint16_t, Index> by_id;
  for (Index i = 0; i < nodes_.size(); ++i) by_id.emplace(nodes_[i].id, i);
  for (const StoredNode& node : nodes_) {
    const auto parent = node.parent == kNoParent ? by_id.end() : by_id.find(node.parent);
    if (parent == by_id.end() && node.parent != kNoParent) warnings.add("nodes whose parent is missing became roots");
    parents_.push_back(parent == by_id.end() ? kNoIndex : parent->second);
  }

  constexpr std::size_t kUnseen = 0;
  constexpr std::size_t kOnTheWay = SIZE_MAX;
  std::vector<std::size_t> depths(nodes_.size(), kUnseen);
  for (Index start = 0; start < nodes_.size(); ++start) {
    std::vector<Index> chain;
    Index at = start;
    for (; at != kNoIndex && depths[at] == kUnseen; at = parents_[at]) depths[chain.emplace_back(at)] = kOnTheWay;
    if (at != kNoIndex && depths[at] == kOnTheWay) {
      warnings.add("nodes that are their own ancestors became roots");
      parents_[chain.back()] = kNoIndex;
    }
    for (; !chain.empty(); chain.pop_back()) {
      const Index node = order_.emplace_back(chain.back());
      depths[node] = 1 + (parents_[node] == kNoIndex ? 0 : depths[parents_[node]]);
      if (depths[node] > limits::kNesting)
        throw Error(file, fmt::format("nodes are nested past the limit of {}", limits::kNesting));
    }
  }
}

vec3 Keyframer::translation(Index node, std::int32_t frame) const {
  return from_z_up(spline(nodes_[node].position, frame, vec3(0)));
}

vec3 Keyframer::scale(Index node, std::int32_t frame) const {
  return scale_from_z_up(spline(nodes_[node].scale, frame, vec3(1)));
}

float Keyframer::roll(Index node, std::int32_t frame) const { return spline(nodes_[node].roll, frame, vec3(0)).x; }

quat Keyframer::rotation(Index node, std::int32_t frame) const {
  const Track& track = nodes_[node].rotation;
  if (track.empty()) return {1, 0, 0, 0};
  const auto [i, s] = locate(track, frame);
  return from_z_up(quat(s == 0 ? orientations_[node][i] : turn_of(track[i + 1], s) * orientations_[node][i]));
}

vec3 Keyframer::world_position(Index node, std::int32_t frame) const {
  vec3 position = translation(node, frame);
  for (Index above = parents_[node]; above != kNoIndex; above = parents_[above]) {
    position = transform_point(to_matrix(local(above, frame)), position);
  }
  return position;
}

std::vector<std::int32_t> frames_between(std::int32_t first, std::int32_t last) {
  constexpr std::int64_t kMostSteps = 20'000;
  first = std::max(first, 0);
  const std::int64_t span = std::max(last, first) - first;
  const std::int64_t steps = std::min(span, kMostSteps);
  std::vector<std::int32_t> frames{first};
  for (std::int64_t i = 1; i <= steps; ++i) frames.push_back(static_cast<std::int32_t>(first + span * i / steps));
  return frames;
}

}  // namespace paddock::tds
