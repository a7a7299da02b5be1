#include "drive/effects.h"

#include "paddock/passes/shapes.h"
#include "play/game_data.h"

namespace paddock::drive {

SkidMarks::SkidMarks(const play::GameFiles& files) {
  if (std::vector<play::BlobPicture> found = play::load_pictures(files.pack(), files.of_any_game(FileRole::skid_mark));
      !found.empty())
    texture_ = std::move(found[0].texture);
}

void SkidMarks::add(std::size_t racer, SkidSection section, const Track& track) {
  // The game casts no ray, so a leaning kart lays one of its marks under the road.
  for (int i = 0; i < 4; ++i) {
    vec3& corner = section.corners[i / 2][i % 2];
    const auto ground =
        track.scene().cast_ray(to_pdk(corner + kUp * track.metre()), to_pdk(-kUp), 2 * track.metre(), kWheelFilter);
    if (ground) corner.y = ground->point.y + 0.02F * track.metre();
  }
  constexpr std::size_t kMostPairs = 50, kMostVertices = 12'000;
  auto& [number, last] = open_[racer];
  if (section.begins) {
    number = pairs_dropped_ + pairs_.size();
    pairs_.emplace_back();
  } else if (number >= pairs_dropped_ && pairs_.at(number - pairs_dropped_).size() < kMostVertices) {
    const auto corner = [&](const SkidSection& of, int ribbon, int edge) {
      return raster::Vertex{of.corners[ribbon][edge], {edge == 0 ? 0 : 0.5F, of.distance}, texture_ ? ~0U : 0x90101010};
    };
    play::Triangles& pair = pairs_[number - pairs_dropped_];
    for (const int ribbon : {0, 1}) {
      pair.insert(pair.end(), {corner(last, ribbon, 0), corner(last, ribbon, 1), corner(section, ribbon, 1),
                               corner(last, ribbon, 0), corner(section, ribbon, 1), corner(section, ribbon, 0)});
    }
  }
  last = section;
  for (; pairs_.size() > kMostPairs; ++pairs_dropped_) pairs_.pop_front();
}

void SkidMarks::draw(raster::Painter& painter, const View& view) const {
  for (const play::Triangles& pair : pairs_)
    painter.draw(pair, view.to_clip,
                 {.texture = texture_ ? &*texture_ : nullptr,
                  .blend = raster::Blend::alpha,
                  .double_sided = true,
                  .fog = view.fog});
}

void draw_shadow(raster::Painter& painter, const View& view, const Track& track, const Pose& pose, const Bounds& body) {
  const float metre = track.metre();
  const auto hit =
      track.scene().cast_ray(to_pdk(pose.position + pose.up * metre), to_pdk(-pose.up), 20 * metre, kWheelFilter);
  if (!hit) return;
  const vec3 up = upward(*hit), left = normalize_or(glm::cross(up, pose.forward), {1, 0, 0});
  play::Triangles shadow;
  play::add_glow(shadow, from_pdk(hit->point) + up * (0.03F * metre), left * (0.8F * body.size().x),
                 glm::cross(left, up) * (0.75F * body.size().z), 0x78000000);
  painter.draw(shadow, view.to_clip, {.blend = raster::Blend::alpha, .double_sided = true, .fog = view.fog});
}

void draw_lights(raster::Painter& painter, const View& view, const Racer& racer, const Bounds& body) {
  const float width = body.size().x,
              flicker = 1 + 0.25F * std::sin(static_cast<float>(racer.elapsed_ms() % 1000) * 0.13F);
  const vec3 across(width, 0, 0), up = kUp * width, back(0, 0, -width);
  play::Triangles glow;
  for (const float side : {-1.0F, 1.0F}) {
    const vec3 tail(0, 0.25F * width, body.min.z - 0.01F * width);
    if ((racer.keys() & bit_of(Key::brake)) != 0)
      play::add_glow(glow, tail + across * (0.3F * side), across * 0.12F, up * 0.08F, 0xFF1010FF);
    if (!racer.status().is_boosting) continue;
    const vec3 pipe = tail + across * (0.14F * side);
    play::add_glow(glow, pipe, across * 0.13F, up * 0.13F, 0xFF60C0FF);
    for (const vec3 blade : {across, up})
      play::add_glow(glow, pipe + back * (0.4F * flicker), blade * 0.12F, back * (0.5F * flicker), 0xD01470FF);
  }
  painter.draw(glow, view.to_clip, {.blend = raster::Blend::add, .double_sided = true, .fog = view.fog});
}

void draw_plain_box(raster::Painter& painter, const View& view, vec3 place, double seconds, float metre) {
  const auto turn = static_cast<float>(std::fmod(seconds, glm::two_pi<double>()));
  play::Triangles cube;
  play::add_solid(cube, box_shape(vec3(1.1F * metre)), glm::rotate(play::moved_by(place), turn, kUp),
                  {250, 170, 40, 255});
  painter.draw(cube, view.to_clip, {.fog = view.fog});
}

void draw_own_mark(raster::Painter& painter, const View& view, vec3 tip) {
  const vec4 clip = view.to_clip * vec4(tip, 1);
  if (clip.w <= 0) return;
  const float size = 0.035F * clip.w;
  const glm::mat3 axes = glm::transpose(mat3(view.to_clip));
  const vec3 right = glm::normalize(axes[0]) * size, up = glm::normalize(axes[1]) * size;
  play::Triangles mark;
  for (const vec3 corner : {tip + 0.2F * up, tip + 1.3F * up + 0.7F * right, tip + 1.3F * up - 0.7F * right})
    mark.push_back({corner, {}, 0xFF3FD2FF});
  painter.draw(mark, view.to_clip, {.double_sided = true});
  for (std::size_t i = 0; i < mark.size(); ++i)
    painter.segment(mark[i].position, mark[(i + 1) % mark.size()].position, view.to_clip, 2, 0xFF202020);
}

void draw_gate(raster::Painter& painter, const View& view, const Track& track, std::uint32_t gate) {
  const pdk_range facets = pdk_gate_at(track.scene(), gate)->facets;
  play::Triangles pane;
  for (std::uint32_t i = 0; i < facets.count; ++i) {
    for (const pdk_vec3 corner : pdk_facet_at(track.scene(), facets.first + i)->corners)
      pane.push_back({from_pdk(corner), {}, 0x604646F0});
  }
  painter.draw(pane, view.to_clip, {.blend = raster::Blend::alpha, .double_sided = true});
}

}  // namespace paddock::drive
