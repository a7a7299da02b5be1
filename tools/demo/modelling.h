#pragma once

#include <string>

#include "paddock/formats/one_s/one_s.h"
#include "paddock/scene/scene.h"

/// Shapes are modelled in the Scene's axes, and turned to the game's as they are written.
namespace paddock::demo {

inline vec3 to_z_up(vec3 v) { return {v.x, -v.z, v.y}; }

/// How brightly the sun lights a face, from 0 to 1. The game is unlit, so this goes into vertex colours.
float sunlight(vec3 normal);
Rgba lit(Rgba colour, vec3 normal);

/// Adds `part`, moved by `transform`, with `colour` lit by the sun.
void add_shape(Primitive& whole, const Primitive& part, const Transform& transform, Rgba colour = {255, 255, 255, 255});
/// Corners go counter-clockwise from the one that shows `uv_low`'s u and `uv_high`'s v: an upright picture's bottom
/// left.
void add_quad(Primitive& whole, const std::array<vec3, 4>& corners, vec2 uv_low = {0, 0}, vec2 uv_high = {1, 1});

inline quat turned(float degrees, vec3 axis = kUp) { return glm::angleAxis(glm::radians(degrees), axis); }

/// A `.1s` file being put together.
class Model {
 public:
  Model() : root_(document_.add_object<one_s::Node>(one_s::Class::Relement)) {}

  one_s::Document& document() { return document_; }
  one_s::Node& root() { return root_; }

  one_s::Node& add_node(one_s::Node& parent, const std::string& name, one_s::Class type = one_s::Class::Relement);
  /// With an empty `texture`, it is drawn in its vertex colours.
  one_s::Node& add_mesh(one_s::Node& parent, const std::string& name, const Primitive& shape,
                        const std::string& texture = {});
  /// The same, under a `road` tag with these attributes.
  one_s::Node& add_solid(const std::string& name, const Primitive& shape, const std::string& texture,
                         const Attributes& road = {});

  /// These set properties of one node.
  void draw_both_sides(one_s::Node& node);
  void cut_out(one_s::Node& node);
  void blend(one_s::Node& node);
  /// About the game's X, Y or Z.
  void spin(one_s::Node& node, int axis, std::uint32_t milliseconds);
  /// Moves its texture along u, by one repeat in that time.
  void scroll(one_s::Node& node, std::uint32_t milliseconds);

 private:
  one_s::TexProperty& add_texture(one_s::Node& node, const std::string& texture);

  one_s::Document document_;
  one_s::Node& root_;
};

}  // namespace paddock::demo
