#include "drive/vehicle_model.h"

#include <glm/ext/matrix_transform.hpp>

#include "paddock/base/text.h"
#include "paddock/passes/shapes.h"

namespace paddock::drive {
namespace {

using play::moved_by;

/// In metres. How far the games turn the wheels that they draw is not known.
constexpr float kTyreRadius = 0.18F, kDrawnLock = 0.5F;

glm::mat4 scaled_by(float factor) { return glm::scale(glm::mat4(1), vec3(factor)); }
glm::mat4 turned_by(float radians, vec3 axis = kUp) { return glm::rotate(glm::mat4(1), radians, axis); }

glm::mat4 wheel_turn(const Presentation& shown, bool steers, float radius) {
  return turned_by(steers ? kDrawnLock * shown.steering : 0) * turned_by(shown.rolled / radius, {1, 0, 0});
}

std::unique_ptr<DrawList> plain_tyre() {
  play::Triangles triangles;
  const std::array<vec2, 4> outline{{{0, -0.45}, {1, -0.45}, {1, 0.45}, {0, 0.45}}};
  play::add_solid(triangles, revolved_shape(outline, 12), turned_by(glm::half_pi<float>(), {0, 0, 1}),
                  {45, 45, 50, 255});
  play::add_solid(triangles, box_shape({1, 1.1, 0.3}), glm::mat4(1), {200, 200, 205, 255});
  return std::make_unique<DrawList>(std::move(triangles));
}

}  // namespace

VehicleModel::VehicleModel(play::GameData& data, const Lineup& lineup, std::optional<Rgba> paint, float metre)
    : metre_(metre), vehicle_(load_if_possible(data, lineup.vehicle)) {
  if (vehicle_) take_body(*vehicle_, paint);
  if (vehicle_) take_rider(data, lineup.rider, paint);
  if (bounds_.empty()) {
    play::Triangles box;
    play::add_solid(box, box_shape(vec3(1.1, 0.45, 1.9) * metre), moved_by(kUp * (0.4F * metre)),
                    paint.value_or(kPaints.back().color));
    body_ = {std::make_unique<DrawList>(std::move(box))};
    tyre_ = {plain_tyre()};
    bounds_ = body_.draw_list->bounds();
  }
  for (std::size_t i = 0; i < lineup.parts.size() && tyre_.draw_list; ++i) {
    if (const auto part = load_if_possible(data, lineup.parts[i])) take_part(*part, static_cast<VehiclePart>(i));
  }
}

void VehicleModel::take_body(const play::LoadedScene& vehicle, std::optional<Rgba> paint) {
  body_ = {std::make_unique<DrawList>(vehicle.pack, vehicle.scene, paint), scaled_by(metre_ / metre_of(vehicle.scene))};
  const Bounds& own = body_.draw_list->bounds();
  if (own.empty()) return;
  if (game_facts_of(vehicle.scene).is_bare_body) {
    body_.placement = moved_by(kUp * (0.8F * kTyreRadius * metre_)) * body_.placement * turned_by(glm::pi<float>()) *
                      moved_by(-vec3(own.centre().x, own.min.y, own.centre().z));
    tyre_ = {plain_tyre()};
  } else {
    find_own_wheels(vehicle.scene);
  }
  for (const vec3 corner : {own.min, own.max}) bounds_.add(body_.placement * vec4(corner, 1));
}

/// A wheel has that name, or else is a low, round thing at the side.
void VehicleModel::find_own_wheels(const pdk_scene* scene) {
  const vec3 whole = body_.draw_list->bounds().size();
  std::map<std::uint32_t, std::size_t> wheel_of_node;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_NODES); ++i) {
    const pdk_node& node = *pdk_node_at(scene, i);
    const Bounds box{from_pdk(pdk_node_bounds(scene, i)->min), from_pdk(pdk_node_bounds(scene, i)->max)};
    const vec3 size = box.size();
    const bool is_round = std::abs(size.y - size.z) < 0.08F * size.y && box.min.y < 0.1F * size.y &&
                          box.min.x * box.max.x > 0 && size.z < whole.z / 2;
    if (wheel_of_node.contains(node.parent)) {
      own_wheels_[wheel_of_node[i] = wheel_of_node[node.parent]].nodes.push_back(i);
    } else if (size.y > 0 && (is_round || Glob("wheel[0-9]*").matches(pdk_string(scene, node.name)))) {
      wheel_of_node[i] = append(own_wheels_, OwnWheel{{i}, box.centre(), size.y / 2});
    }
  }
}

void VehicleModel::take_rider(play::GameData& data, const std::string& id, std::optional<Rgba> paint) {
  const pdk_scene* scene = scene_of(vehicle_);
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_NODES); ++i) {
    if (pdk_find_attribute(scene, pdk_node_at(scene, i)->attributes, kMountAttribute)) seat_ = i;
  }
  std::optional<play::LoadedScene> loaded = seat_ == PDK_NONE ? std::nullopt : load_if_possible(data, id);
  if (!loaded) return;
  rider_scale_ = metre_of(scene) / metre_of(loaded->scene);
  rider_ = std::make_unique<Rider>(std::move(*loaded), paint);
}

// Where the game mounts its parts is not published, so they go by the body's bounds.
void VehicleModel::take_part(const play::LoadedScene& loaded, VehiclePart part) {
  Piece piece{std::make_unique<DrawList>(loaded.pack, loaded.scene)};
  const Bounds& own = piece.draw_list->bounds();
  if (!(own.size().y > 0)) return;
  if (part == VehiclePart::tyres) {
    piece.placement = turned_by(own.size().z < own.size().x ? glm::half_pi<float>() : 0) * scaled_by(2 / own.size().y) *
                      moved_by(-own.centre());
    tyre_ = std::move(piece);
    return;
  }
  const vec2 place = part == VehiclePart::engine ? vec2(0.45, 0.75)
                     : part == VehiclePart::wing ? vec2(0.95, 0.1)
                                                 : vec2(0.4, 0);
  piece.placement = moved_by(glm::mix(bounds_.min, bounds_.max, vec3(0.5, place))) *
                    scaled_by(metre_ / metre_of(loaded.scene)) * turned_by(glm::pi<float>()) *
                    moved_by(-vec3(own.centre().x, own.min.y, own.centre().z));
  parts_.push_back(std::move(piece));
}

void VehicleModel::draw(raster::Painter& painter, View view, const Presentation& shown, const Going& going,
                        bool blended) const {
  const auto draw_piece = [&](const Piece& piece, const glm::mat4& placement) {
    const View within = view.from_within(placement * piece.placement);
    if (blended) {
      piece.draw_list->draw_blended(painter, within);
    } else {
      piece.draw_list->draw_opaque(painter, within);
    }
  };
  for (const Piece& part : parts_) draw_piece(part, glm::mat4(1));
  for (std::size_t i = 0; i < shown.wheels.size() && tyre_.draw_list; ++i) {
    const float radius = kTyreRadius * metre_, side = i % 2 == 0 ? 1 : -1, axle = i < 2 ? 0.3F : i < 4 ? -0.3F : 0;
    const vec3 mount(side * bounds_.size().x / 2, radius + shown.wheels[i].lift, axle * bounds_.size().z);
    draw_piece(tyre_, moved_by(mount) * wheel_turn(shown, i < 2, radius) * turned_by(side < 0 ? glm::pi<float>() : 0) *
                          scaled_by(radius));
  }
  if (!vehicle_) return draw_piece(body_, glm::mat4(1));
  Posture posture = posture_at(vehicle_->scene, going.seconds);
  const float scale = body_.placement[1][1];
  for (const OwnWheel& wheel : own_wheels_) {
    const bool is_front = wheel.centre.z > 0;
    const float lift = shown.wheels.at((is_front ? 0 : 2) + (wheel.centre.x < 0 ? 1 : 0)).lift / scale;
    const glm::mat4 motion = moved_by(wheel.centre + kUp * lift) * wheel_turn(shown, is_front, wheel.radius * scale) *
                             moved_by(-wheel.centre);
    for (const std::uint32_t node : wheel.nodes) posture.set_matrix(node, motion * posture.matrix(node));
  }
  if (rider_)
    rider_->draw(painter, view.from_within(body_.placement * posture.matrix(seat_) * scaled_by(rider_scale_)),
                 shown.steering, going, blended);
  view.posture = &posture;
  draw_piece(body_, glm::mat4(1));
}

}  // namespace paddock::drive
