#include "drive/race_view.h"

#include "drive/inspector.h"
#include "drive/skater_model.h"
#include "play/program.h"

namespace paddock::drive {
namespace {

std::optional<raster::Fog> raster_fog_of(const pdk_fog* fog) {
  if (!fog || fog->mode == PDK_FOG_COLOR_ONLY) return std::nullopt;
  const glm::vec<3, std::uint8_t> color(saturate(from_pdk(fog->color)) * 255.0F);
  raster::Fog made{packed({color.r, color.g, color.b, 255}), fog->start, fog->end};
  if (fog->mode == PDK_FOG_LINEAR) return fog->end > fog->start ? std::optional(made) : std::nullopt;
  made.density = fog->density;
  made.is_squared = fog->mode == PDK_FOG_EXPONENTIAL_SQUARED;
  return made.density > 0 ? std::optional(made) : std::nullopt;
}

Pose pose_ahead(const Status& status, float seconds) {
  return {status.pose.position + status.velocity * seconds, status.pose.forward, status.pose.up};
}

/// How far round the vehicle the camera has swung: towards its back before the countdown, and on and on after the
/// finish.
float orbit_of(const Racer& racer, float ahead) {
  const float seconds = static_cast<float>(racer.seconds()) + ahead;
  if (racer.has_finished()) return 0.5F * (seconds - static_cast<float>(racer.race_seconds()));
  return glm::pi<float>() * glm::smoothstep(0.0F, 4.0F, -3 - seconds);
}

std::vector<std::pair<std::uint32_t, vec3>> nodes_of_item_boxes(const pdk_scene* scene) {
  std::map<std::uint32_t, vec3> places;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_NODES); ++i) {
    const pdk_node& node = *pdk_node_at(scene, i);
    const pdk_attribute* kind = pdk_find_attribute(scene, node.attributes, std::string(kModelOfAttribute).c_str());
    if (places.contains(node.parent)) {
      places[i] = places.at(node.parent);
    } else if (kind && std::string_view(pdk_string(scene, kind->value)) == "item_box") {
      places[i] = from_pdk(node.world.origin);
    }
  }
  return {places.begin(), places.end()};
}

}  // namespace

struct RaceView::Frame {
  Toggles toggles;
  View view;
  Posture posture;
  std::optional<Posture> sky_posture;
  double seconds = 0;
  float ahead = 0;
  std::optional<Pose> ghost;
  std::optional<std::uint32_t> missed_gate;
};

const NamedPaint& paint_of_opponent(const Lineup& lineup, std::size_t racer) {
  return kPaints.at(racer - 1).color == lineup.paint ? kPaints.back() : kPaints.at(racer - 1);
}

RaceView::RaceView(play::GameData& data, const play::LoadedScene& track, const Lineup& lineup, const Race& race)
    : race_(race),
      scenery_(track.pack, track.scene),
      collision_(track.scene),
      fog_(raster_fog_of(pdk_get_fog(track.scene))),
      box_nodes_(nodes_of_item_boxes(track.scene)),
      skid_marks_(files_for(track.pack, race)),
      is_bare_(scenery_.bounds().empty() || pdk_image_count(track.pack) == 0) {
  try {
    const std::uint32_t sky = pdk_find_scene(track.pack, pdk_string(track.scene, pdk_get_info(track.scene)->sky));
    if (sky != PDK_NONE) sky_.emplace(track.pack, sky_scene_.emplace(track.pack.scene(sky)));
  } catch (const pdk::Error& error) {
    play::print_warning(error.what());
  }
  for (std::size_t i = 0; i < race.size(); ++i) {
    const std::optional<Rgba> paint = i == 0 ? lineup.paint : paint_of_opponent(lineup, i).color;
    if (race[i].presentation().skater) {
      shirts_.push_back(paint.value_or(kPaints.back().color));
    } else {
      models_.emplace_back(data, lineup, paint, race.player().track().metre());
    }
  }
}

bool RaceView::is_box_gone(vec3 place) const {
  const Racer& player = race_.player();
  const bool is_time_trial = player.setup().vehicle.handling == Handling::kartrider && !player.status().gauge;
  const pdk_marker* taken = pdk_marker_at(player.track().scene(), player.presentation().taken_box);
  return is_time_trial || (taken && glm::distance(place, from_pdk(taken->pose.position)) < player.track().metre() / 2);
}

void RaceView::watch() {
  for (std::size_t i = 0; i < race_.size(); ++i) {
    if (const std::optional<SkidSection>& section = race_[i].presentation().skid)
      skid_marks_.add(i, *section, race_[i].track());
  }
}

std::pair<View, Pose> RaceView::camera(const Toggles& toggles, float aspect, float ahead) const {
  const Racer& player = race_.player();
  const Presentation& shown = player.presentation();
  const float metre = player.track().metre();
  const quat orbit = glm::angleAxis(orbit_of(player, ahead), kUp);
  const vec3 position = pose_ahead(player.status(), ahead).position, target = position + kUp * metre;
  Pose eye{position + orbit * (shown.camera.position - player.status().pose.position), orbit * shown.camera.forward,
           orbit * shown.camera.up};
  if (toggles.from_above)
    eye = {target + kUp * (70 * metre), -kUp, normalize_or(level(shown.camera.forward), {0, 0, 1})};
  float near_plane = 0.3F * metre;
  // A wall brings the chase camera closer. From above, the near plane takes a roof off instead.
  if (const auto obstacle = player.track().scene().cast_segment(to_pdk(target), to_pdk(eye.position))) {
    if (toggles.from_above) near_plane = glm::distance(eye.position, target) * (1 - obstacle->t / 2);
    if (!toggles.from_above && (shown.camera_avoids_walls || !player.status().has_control))
      eye.position = glm::mix(target, eye.position, std::max(0.9F * obstacle->t, 0.1F));
  }
  return {play::view_from(eye, toggles.from_above ? 1.05F : shown.vertical_fov, aspect, near_plane), eye};
}

play::Display::Paint RaceView::painting(const Toggles& toggles, const Ghost& ghost, float aspect, float ahead) {
  const Racer& player = race_.player();
  const double seconds = player.elapsed_ms() / 1000.0 + ahead;
  const auto [view, eye] = camera(toggles, aspect, ahead);
  Frame frame{toggles, view, posture_at(player.track().scene(), seconds, eye), {}, seconds, ahead};
  for (const auto& [node, place] : box_nodes_) {
    if (is_box_gone(place)) frame.posture.hide(node);
  }
  if (toggles.hud) frame.missed_gate = player.missed_gate();
  if (sky_scene_) frame.sky_posture = posture_at(*sky_scene_, seconds, Pose{vec3(0), eye.forward, eye.up});
  if (fog_ && !toggles.from_above && !toggles.classes) frame.view.fog = &*fog_;
  if (toggles.ghost && player.seconds() > 0 && !player.has_finished())
    frame.ghost = ghost.pose_at(player.lap_seconds() + ahead);
  return [this, frame = std::move(frame)](raster::Painter& painter) { paint(painter, frame); };
}

void RaceView::paint_skaters(raster::Painter& painter, const Frame& frame, bool blended) const {
  const Track& track = race_.player().track();
  for (std::size_t i = 0; i < race_.size(); ++i) {
    ShownSkater skater = race_[i].presentation().skater.value();
    skater.stance.position = pose_ahead(race_[i].status(), frame.ahead).position;
    if (blended) {
      draw_shadow(painter, frame.view, track, skater.stance, {vec3(0), vec3(0.4, 0, 0.7) * track.metre()});
    } else {
      draw_skater(painter, frame.view, skater, shirts_[i], track.metre());
    }
  }
  if (!blended) return draw_rails(painter, frame.view, track.rails(), track.metre());
  if (!frame.ghost) return;

  View faint = frame.view;
  faint.opacity = 70;
  const Pose stance{frame.ghost->position, frame.ghost->forward,
                    frame.ghost->up.y < 0 ? -frame.ghost->up : frame.ghost->up};
  draw_skater(painter, faint, {stance, glm::quat_cast(play::matrix_of(*frame.ghost))}, shirts_[0], track.metre());
}

void RaceView::paint_vehicles(raster::Painter& painter, const Frame& frame, bool blended) const {
  if (models_.empty()) return paint_skaters(painter, frame, blended);
  const float metre = race_.player().track().metre();
  for (std::size_t i = 0; i < race_.size(); ++i) {
    const Pose pose = pose_ahead(race_[i].status(), frame.ahead);
    const float distance = glm::distance(pose.position, frame.view.eye) / metre;
    if (distance > 400) continue;
    View within = frame.view.from_within(play::matrix_of(pose));
    // An opponent that is right under the camera would hide the road.
    if (i > 0 && distance < 4) within.opacity = 90;
    if (blended) draw_shadow(painter, frame.view, race_[i].track(), pose, models_[i].bounds());
    models_[i].draw(painter, within, race_[i].presentation(),
                    {frame.seconds, saturate(-race_[i].status().speed() / (2 * metre))}, blended);
    if (blended) draw_lights(painter, within, race_[i], models_[i].bounds());
  }
  if (!frame.ghost) return;
  View within = frame.view.from_within(play::matrix_of(*frame.ghost));
  within.opacity = 70;
  models_[0].draw(painter, within, race_.player().presentation(), {frame.seconds}, blended);
}

void RaceView::paint(raster::Painter& painter, const Frame& frame) const {
  const Toggles& toggles = frame.toggles;
  painter.clear(packed({78, 138, 214, 255}), fog_ ? fog_->color : packed({214, 232, 246, 255}));
  const DrawList& world = toggles.classes ? collision_ : scenery_;
  View animated = frame.view;
  animated.posture = &frame.posture;
  paint_vehicles(painter, frame, false);
  world.draw_opaque(painter, animated);
  // A box that can be taken must be seen, even where the level has no model for it.
  if (race_.player().status().gauge && (box_nodes_.empty() || toggles.classes)) {
    for (const vec3 place : race_.player().track().item_boxes()) {
      if (!is_box_gone(place))
        draw_plain_box(painter, frame.view, place, frame.seconds, race_.player().track().metre());
    }
  }
  if (sky_ && frame.sky_posture && !toggles.classes && !toggles.from_above) {
    View sky_view{frame.view.to_clip * play::moved_by(frame.view.eye - level(sky_->bounds().centre())), vec3(0), 1e-9F};
    sky_view.posture = &*frame.sky_posture;
    sky_->draw_opaque(painter, sky_view);
    sky_->draw_blended(painter, sky_view);
  }
  world.draw_blended(painter, animated);
  skid_marks_.draw(painter, frame.view);
  paint_vehicles(painter, frame, true);
  if (toggles.wireframe) world.draw_edges(painter, animated, 0xFF302010);
  const Pose pose = pose_ahead(race_.player().status(), frame.ahead);
  const Track& track = race_.player().track();
  if (frame.missed_gate) draw_gate(painter, frame.view, track, *frame.missed_gate);
  if (toggles.hud && race_.size() > 1) {
    const float height = std::max(models_.empty() ? 0 : models_[0].bounds().max.y, 1.7F * track.metre());
    draw_own_mark(painter, frame.view, pose.position + kUp * height);
  }
  if (toggles.box)
    draw_box_and_rays(painter, frame.view.from_within(play::matrix_of(pose)), race_.player().presentation());
  if (toggles.vectors) draw_motion_vectors(painter, frame.view, pose, race_.player());
}

}  // namespace paddock::drive
