#include "demo/toybox.h"

#include "demo/modelling.h"
#include "demo/sounds.h"
#include "demo/textures.h"
#include "paddock/formats/omt/database.h"
#include "paddock/formats/omt/omt_writer.h"
#include "paddock/passes/repair.h"
#include "paddock/passes/shapes.h"

namespace paddock::demo {
namespace {

/// An OMT being put together from shapes in the Scene's axes, in metres.
class Database {
 public:
  /// Ids are handed out unevenly, as in real files, so that a reader cannot get by on positions.
  void add_material(const std::string& name, vec4 colour, const Pixels* texture = nullptr) {
    const auto id = static_cast<std::int32_t>(materials_.size() * 7 % 40);
    omt::StoredMaterial material{.diffuse = colour};
    if (texture) {
      material.canvas = 50 - id;
      chunks_.push_back({omt::kCanvasType, *material.canvas, name, omt::write_canvas(*texture)});
    }
    chunks_.push_back({omt::kMaterialType, materials_[name] = id, name, omt::write_material(material)});
  }
  void add_material(const std::string& name, const Pixels& texture, float opacity = 1) {
    add_material(name, {1, 1, 1, opacity}, &texture);
  }

  /// A part with an empty material name has none. An unknown name makes a plain material.
  void add_shape(const std::string& name, const std::vector<std::pair<std::string, Primitive>>& parts) {
    omt::Shape shape;
    for (const auto& [material, part] : parts) {
      if (!material.empty() && !materials_.contains(material)) add_material(material, vec4(1));
      const auto first = static_cast<Index>(shape.vertices.size());
      for (const vec3 position : part.positions) shape.vertices.push_back(position * vec3(100, 100, -100));
      for (const vec3 normal : part.normals) shape.normals.push_back(normal * vec3(1, 1, -1));
      for (const Face& face : part.faces) {
        omt::Polygon& polygon = shape.polygons.emplace_back();
        if (!material.empty()) polygon.material = materials_.at(material);
        for (const Index corner : face)
          polygon.corners.push_back({first + corner, first + corner, 0, part.uvs[corner]});
      }
    }
    chunks_.push_back({omt::kShapeType, shapes_++, name, omt::write_shape(shape)});
  }

  void add_marker(const std::string& name, vec3 place) {
    Primitive triangle;
    add_quad(triangle, {place + vec3(-0.2, 0.1, 0.1), place + vec3(0.2, 0.1, 0.1), place + vec3(0, 0.1, -0.2), place});
    add_shape(name, {{name, subset(triangle, std::array<Index, 1>{0})}});
  }

  Bytes bytes() const { return omt::write_database(chunks_); }

 private:
  std::vector<omt::NewChunk> chunks_;
  std::map<std::string, std::int32_t> materials_;
  std::int32_t shapes_ = 0;
};

Primitive placed(const Primitive& shape, const Transform& transform) {
  Primitive result;
  add_shape(result, shape, transform);
  return result;
}

constexpr int kSteps = 48;

/// A point of the oval, which is driven anticlockwise. `out` is the distance outwards from the middle of the road.
vec3 oval(float step, float out, float height = 0) {
  const float angle = std::fmod(step + kSteps, kSteps) * glm::two_pi<float>() / kSteps;
  return {(70 + out) * std::cos(angle), height, -(46 + out) * std::sin(angle)};
}

/// Between two lines around the oval, each given as (out, height), the driver's left one first.
Primitive ring(int first, int last, vec2 left, vec2 right) {
  Primitive shape;
  for (int i = first; i < last; ++i) {
    const auto step = static_cast<float>(i);
    add_quad(shape, {oval(step, left.x, left.y), oval(step, right.x, right.y), oval(step + 1, right.x, right.y),
                     oval(step + 1, left.x, left.y)});
  }
  return shape;
}

Primitive across(float step, float low, float high) {
  Primitive shape;
  add_quad(shape, {oval(step, -11, low), oval(step, 11, low), oval(step, 11, high), oval(step, -11, high)});
  return shape;
}

Bytes make_level() {
  Database level;
  level.add_material("road", asphalt_texture());
  level.add_material("grass", ground_texture({104, 168, 72, 255}, 1));
  level.add_material("wall", stripes_texture({60, 110, 210, 255}, {245, 245, 240, 255}));
  level.add_material("sand", ground_texture({226, 204, 140, 255}, 2));
  level.add_material("water", ground_texture({48, 140, 214, 255}, 6), 0.6F);
  level.add_material("wood banner", sign_texture("PADDOCK", {22, 32, 56, 255}, {255, 210, 63, 255}));
  level.add_material("fogcolor", {0.8, 0.89, 0.96, 1});

  level.add_shape("track", {{"road", ring(-30, 15, {-7, 0}, {7, 0})}, {"sand", ring(15, 18, {-7, 0}, {7, 0})}});
  level.add_shape("ford", {{"water", ring(15, 18, {-7, 0.3}, {7, 0.3})}});
  level.add_shape("verges",
                  {{"grass", ring(0, kSteps, {-11, 0}, {-7, 0})}, {"grass", ring(0, kSteps, {7, 0}, {11, 0})}});
  level.add_shape("infield", {{"grass", ring(0, kSteps, {-45, 1.5}, {-11, 1.5})}});
  level.add_shape("walls",
                  {{"wall", ring(0, kSteps, {-11, 1.5}, {-11, 0})}, {"wall", ring(0, kSteps, {11, 0}, {11, 1.5})}});
  level.add_shape("BLOCK01", {{"", ring(0, kSteps, {11, 1.5}, {11, 9})}});
  level.add_shape("banner", {{"wood banner", across(1, 6, 10.5)}});
  level.add_shape("splash", {{"sndsplash", placed(box_shape({20, 4, 16}), {oval(16.5F, 0, 1.5)})}});
  level.add_shape("3dcrate", {{"wall", box_shape(vec3(1))}});
  for (int gate = 0; gate < 4; ++gate) {
    const std::string name = gate == 0 ? "cstart" : "ccheck" + std::to_string(gate);
    level.add_shape(name, {{name, across(static_cast<float>(gate) * kSteps / 4, -1, 8)}});
  }
  // Out of order, as nothing says that a real level's are in order.
  for (int i = 0; i < 16; ++i) level.add_marker("vpointp", oval(1.5F + 3 * static_cast<float>(i * 7 % 16), 0));
  for (const float slot : {0.0F, 1.0F, 2.0F, 3.0F})
    level.add_marker("vstartp", oval(-0.6F - 0.4F * slot, std::fmod(slot, 2.0F) * 5 - 2.5F));
  return level.bytes();
}

Bytes make_sky() {
  Database sky;
  sky.add_material("sky", sky_texture());
  Primitive dome = capsule_shape(500, 0);
  reverse_winding(dome);
  sky.add_shape("dome", {{"sky", dome}});
  return sky.bytes();
}

Bytes make_vehicles() {
  Database vehicles;
  vehicles.add_material("paint", {0.95, 0.7, 0.1, 1});
  vehicles.add_material("rubber", {0.2, 0.2, 0.22, 1});
  const Primitive wheel =
      placed(revolved_shape(std::array<vec2, 4>{{{0, -0.08}, {0.16, -0.08}, {0.16, 0.08}, {0, 0.08}}}, 12),
             {.rotation = turned(90, {0, 0, 1})});
  // A car faces -Z, and comes without wheels.
  vehicles.add_material("glass", {0.3, 0.45, 0.6, 1});
  vehicles.add_shape("van", {{"paint", placed(box_shape({0.7, 0.25, 1.3}), {{0, 0.3, 0}})},
                             {"paint", placed(box_shape({0.62, 0.3, 0.8}), {{0, 0.57, 0.2}})},
                             {"glass", placed(box_shape({0.64, 0.14, 0.5}), {{0, 0.6, 0.03}})}});
  vehicles.add_shape("tyre", {{"rubber", wheel}});
  vehicles.add_shape("wing", {{"glass", placed(box_shape({0.9, 0.03, 0.25}), {{0, 0.15, 0}})},
                              {"rubber", placed(box_shape({0.3, 0.15, 0.05}), {{0, 0.075, 0}})}});
  return vehicles.bytes();
}

Bytes make_hud() {
  std::vector<omt::NewChunk> frames;
  for (std::uint32_t lit = 1; lit <= 8; ++lit) {
    Pixels gauge(64, 32);
    for (std::uint32_t i = 0; i < gauge.texels.size(); ++i) {
      const std::uint32_t x = i % 64, y = i / 64;
      if (x % 8 < 6 && 31 - y <= x / 8 * 4 + 3)
        gauge.texels[i] = x / 8 < lit ? Rgba{255, 150, 30, 255} : Rgba{70, 74, 84, 255};
    }
    frames.push_back(
        {omt::kCanvasType, static_cast<std::int32_t>(lit), "speed" + std::to_string(lit), omt::write_canvas(gauge)});
  }
  return omt::write_database(frames);
}

Bytes make_effects() {
  std::vector<omt::NewChunk> waves{{"Wave", 0, "skid", tyre_loop()}, {"Wave", 1, "crash", thud(140, 0.6)}};
  for (int revs = 100; revs <= 450; revs += 50)
    waves.push_back({"Wave", revs, "CarLoop" + std::to_string(revs), engine_loop(50 + revs / 2)});
  return omt::write_database(waves);
}

}  // namespace

std::vector<NamedBytes> make_toybox() {
  return {{"Toybox/level1.omt", make_level()},
          {"Toybox/sky1.omt", make_sky()},
          {"Toybox/Vehicles.omt", make_vehicles()},
          {"Toybox/HUD.omt", make_hud()},
          {"Toybox/effects.omt", make_effects()},
          {"Toybox/music1.omt", omt::write_database(std::array{omt::NewChunk{"Wave", 0, "toymix", tune(5)}})}};
}

}  // namespace paddock::demo
