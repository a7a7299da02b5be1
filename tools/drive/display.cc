#include "drive/display.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <thread>

#include "drive/hud.h"

namespace paddock::drive {
namespace {

std::vector<raster::Vertex> box_kart() {
  std::vector<raster::Vertex> vertices;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float sign : {-1.0F, 1.0F}) {
      const mat3 axes(1);
      const vec3 normal = axes[axis] * sign, u = axes[(axis + 1) % 3], v = glm::cross(normal, u);
      for (const vec3 corner : {-u - v, u - v, u + v, -u - v, u + v, v - u}) {
        vertices.push_back({(normal + corner + kUp) * vec3(0.8F, 0.35F, 1.07F),
                            {},
                            shaded(packed({216, 50, 40, 255}), sunlight(normal))});
      }
    }
  }
  return vertices;
}

}  // namespace

Display::Display(const pdk::Pack& pack, const pdk_scene* track, const pdk_scene* kart)
    : scenery_(pack, track), collision_(track) {
  shows_classes = scenery_.bounds().empty() || pdk_image_count(pack) == 0;
  const std::uint32_t sky = pdk_find_scene(pack, pdk_string(track, pdk_get_info(track)->sky));
  if (sky != PDK_NONE) sky_.emplace(pack, pack.scene(sky));
  if (kart) kart_.emplace(pack, kart);
  if (!kart_ || kart_->bounds().empty()) kart_.emplace(box_kart());
}

View Display::view_of(const Racer& racer) {
  const Pose& kart = racer.status().pose;
  const auto lag = static_cast<float>(std::exp(8 * (drawn_at_ - racer.seconds())));
  heading_ = normalize_or(glm::mix(kart.forward, heading_, lag) + 0.001F * kart.forward, kart.forward);
  drawn_at_ = racer.seconds();
  const vec3 target = kart.position + 1.7F * kUp;
  vec3 eye = target + (from_above ? 70.0F * kUp - level(heading_) : 1.2F * kUp - 6.0F * heading_);
  float near_plane = 0.3F;
  // A wall brings the chase camera closer. From above, the near plane takes a roof off instead.
  if (const auto obstacle = racer.track().scene().cast_segment(to_pdk(target), to_pdk(eye))) {
    if (from_above) {
      near_plane = glm::distance(eye, target) * (1 - obstacle->t / 2);
    } else {
      eye = glm::mix(target, eye, std::max(0.9F * obstacle->t, 0.1F));
    }
  }
  const float aspect = static_cast<float>(canvas_.width) / static_cast<float>(canvas_.height);
  return {raster::perspective(1.05F, aspect, near_plane) * glm::lookAt(eye, target, kUp), eye};
}

void Display::draw_world(raster::Painter& painter, const View& view, const Pose& kart) const {
  painter.clear(packed({78, 138, 214, 255}), packed({214, 232, 246, 255}));
  const glm::mat4 kart_to_world = glm::mat4x3(glm::cross(kart.up, kart.forward), kart.up, kart.forward, kart.position);
  const View kart_view{view.to_clip * kart_to_world};
  const Stage& world = shows_classes ? collision_ : scenery_;
  if (kart_) kart_->draw_opaque(painter, kart_view);
  world.draw_opaque(painter, view);
  if (sky_ && !shows_classes && !from_above) {
    const View sky_view{glm::translate(view.to_clip, view.eye - sky_->bounds().centre() * vec3(1, 0, 1)), vec3(0),
                        1e-9F};
    sky_->draw_opaque(painter, sky_view);
    sky_->draw_blended(painter, sky_view);
  }
  world.draw_blended(painter, view);
  if (kart_) kart_->draw_blended(painter, kart_view);
}

const raster::Canvas& Display::draw(const Racer& racer) {
  const View view = view_of(racer);
  const int shares = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  const auto draw_share = [&](int share) {
    raster::Painter painter(canvas_, share, shares);
    draw_world(painter, view, racer.status().pose);
  };
  {
    std::vector<std::jthread> helpers;
    for (int share = 1; share < shares; ++share) helpers.emplace_back(draw_share, share);
    draw_share(0);
  }
  draw_hud(canvas_, racer, shows_classes);
  return canvas_;
}

}  // namespace paddock::drive
