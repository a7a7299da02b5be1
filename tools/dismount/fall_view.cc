#include "dismount/fall_view.h"

#include <glm/ext/matrix_transform.hpp>

#include "paddock/passes/shapes.h"
#include "paddock/scene/transform.h"

namespace paddock::dismount {
namespace {

/// The game's red only flashes. Here some of it stays, in proportion to this.
constexpr double kBadDamage = 20'000;

constexpr float kFieldOfView = 0.8F;

/// How far along a ray a body's box begins, if it is met. The ray is in a Scene's axes.
std::optional<double> distance_to(const Part& part, dvec3 origin, dvec3 way) {
  // A thin limb is then not hard to hit.
  constexpr double kMargin = 0.04;
  const Placement place = with_y_up(part.start);
  const dvec3 half = dvec3(part.size.x, part.size.z, part.size.y) / 2.0 + kMargin;
  const dvec3 from = glm::conjugate(place.rotation) * (origin - place.position),
              step = glm::conjugate(place.rotation) * way;
  const dvec3 low = (-half - from) / step, high = (half - from) / step;
  const dvec3 enters = glm::min(low, high), leaves = glm::max(low, high);
  const double in = std::max({enters.x, enters.y, enters.z}), out = std::min({leaves.x, leaves.y, leaves.z});
  return in <= out && in > 0 ? std::optional(in) : std::nullopt;
}

/// The height of whatever is fixed under a point, in a pack's axes.
float floor_under(vec3 point) {
  double height = 0;
  for (const auto& [size, centre] : stairs()) {
    if (std::abs(point.x - centre.x) <= size.x / 2 && std::abs(-point.z - centre.y) <= size.y / 2)
      height = std::max(height, size.z);
  }
  return static_cast<float>(height);
}

void draw_arrow(raster::Painter& painter, const View& view, vec3 tip, vec3 way) {
  const vec3 side = 0.12F * normalize_or(glm::cross(way, view.eye - tip), kUp), back = -0.3F * glm::normalize(way);
  for (const vec3 tail : {-way, back + side, back - side})
    painter.segment(tip + tail, tip, view.to_clip, 4, play::kRed);
}

}  // namespace

FallView::FallView(const play::LoadedScene& ragdoll, const Figure& figure)
    : figure_(figure), scene_(ragdoll.scene), bodies_(ragdoll.pack, ragdoll.scene) {
  bool is_odd = false;
  for (const auto& [size, centre] : stairs()) {
    is_odd = !is_odd;
    play::add_solid(stairs_, box_shape(scale_from_z_up(vec3(size))), play::moved_by(from_z_up(vec3(centre))),
                    is_odd ? Rgba{150, 160, 182, 255} : Rgba{128, 138, 162, 255});
  }
  play::add_solid(stairs_, box_shape({400, 1, 400}), play::moved_by(-kUp / 2.0F), {84, 112, 88, 255});
}

void FallView::move_camera(vec3 figure, bool is_aiming, float seconds) {
  std::pair wanted{figure + (is_aiming ? vec3(4, 1.5, -5.5) : vec3(8, 3.5, -8)), figure};
  if (camera_ == 1) wanted = {{-16.64, 16, -19.6}, figure};
  if (camera_ == 2) wanted = {{-0.27, 2.93, -24.4}, figure};
  // The game's camera closes a fifteenth of the way in each tick.
  const float share = 1 - std::pow(14.0F / 15, 1000 * seconds / kTickMs);
  const auto [eye, target] = eye_and_target_.value_or(wanted);
  eye_and_target_ = {glm::mix(eye, wanted.first, share), glm::mix(target, wanted.second, share)};
}

std::optional<std::size_t> FallView::part_at(vec2 point) const {
  if (!eye_and_target_) return std::nullopt;
  const auto [eye, target] = *eye_and_target_;
  const vec3 ahead = glm::normalize(target - eye), right = glm::normalize(glm::cross(ahead, kUp));
  const vec2 slopes = (2.0F * point - 1.0F) * vec2(aspect_, -1) * std::tan(kFieldOfView / 2);
  const vec3 way = ahead + slopes.x * right + slopes.y * glm::cross(right, ahead);

  std::optional<std::size_t> nearest;
  double least = INFINITY;
  for (std::size_t i = 0; i < figure_.parts.size(); ++i) {
    const double distance = distance_to(figure_.parts[i], eye, way).value_or(INFINITY);
    if (distance < least) std::tie(nearest, least) = std::pair(i, distance);
  }
  return nearest;
}

play::Display::Paint FallView::painting(const Moment& from, const Moment& to, float share,
                                        const std::optional<Push>& aim, float aspect, float seconds) {
  Posture posture(scene_);
  std::vector<raster::Color> tints(pdk_count(scene_, PDK_NODES), play::kWhite);
  play::Triangles shadows;
  vec3 middle(0);
  for (std::size_t i = 0; i < figure_.parts.size(); ++i) {
    const Placement before = with_y_up(from.parts[i].placement), after = with_y_up(to.parts[i].placement);
    const vec3 position = glm::mix(before.position, after.position, double{share});
    const std::uint32_t node = figure_.parts[i].node;
    posture.set_matrix(node,
                       glm::scale(play::moved_by(position) *
                                      glm::mat4_cast(glm::slerp(quat(before.rotation), quat(after.rotation), share)),
                                  vec3(1 / pdk_get_info(scene_)->unit)));
    const auto cool = static_cast<std::uint8_t>(
        255 * (1 - std::max(to.parts[i].heat, std::min(to.parts[i].damage / kBadDamage, 0.7))));
    tints[node] = aim && aim->part == i ? play::kYellow : packed({255, cool, cool, 255});
    const auto radius = static_cast<float>(glm::length(figure_.parts[i].size) / 2);
    play::add_glow(shadows, {position.x, floor_under(position) + 0.02F, position.z}, {radius, 0, 0},
                   {0, 0, std::min(radius, 0.3F)}, 0x28000000);
    middle += position / static_cast<float>(figure_.parts.size());
  }
  move_camera(middle, aim.has_value(), seconds);
  const auto [eye, target] = eye_and_target_.value();
  const View view = play::view_from({eye, normalize_or(target - eye, {0, 0, 1})}, kFieldOfView, aspect, 0.1F);
  aspect_ = aspect;
  return [=, this](raster::Painter& painter) {
    painter.clear(packed({70, 110, 170, 255}), packed({214, 226, 236, 255}));
    View posed = view;
    posed.posture = &posture;
    posed.tints = tints;
    bodies_.draw_opaque(painter, posed);
    painter.draw(stairs_, view.to_clip, {});
    painter.draw(shadows, view.to_clip, {.blend = raster::Blend::alpha, .double_sided = true});
    if (aim)
      draw_arrow(painter, view, posture.matrix(figure_.parts[aim->part].node)[3],
                 from_z_up(vec3(aim->direction() * (2 - aim->meter))));
  };
}

}  // namespace paddock::dismount
