#include "demo/skate_park.h"

#include "demo/modelling.h"
#include "demo/textures.h"
#include "paddock/classify/classify.h"
#include "paddock/gltf/gltf.h"
#include "paddock/images/codecs.h"
#include "paddock/passes/shapes.h"

namespace paddock::demo {
namespace {

constexpr float kHalfWidth = 18, kBack = -8, kFront = 64;

class Park {
 public:
  Park()
      : concrete_(add_material("concrete", "road", {255, 255, 255, 255})),
        wall_(add_material("wall", "barrier", {92, 132, 196, 255})),
        steel_(add_material("steel", "metal", {255, 200, 40, 255})),
        ledge_(add_material("ledge", "stone", {214, 104, 84, 255})),
        ramp_(add_material("ramp", "wood", {214, 164, 100, 255})) {
    Pixels slabs = ground_texture({176, 178, 184, 255}, 7);
    for (std::uint32_t i = 0; i < slabs.width; ++i) slabs.at(i, 0) = slabs.at(0, i) = {120, 122, 130, 255};
    Material& floor = scene_.materials[concrete_];
    floor.texture = "slabs";
    floor.image = std::make_shared<Image>(Image{.name = floor.texture, .file = encode_png(slabs)});
  }

  Bytes build() {
    add_floor();
    add_block("kerb", steel_, {0.3, 0.1, 44}, {0, 0, 28});
    scene_.rails.push_back({"kerb", {{0, 0.1, 6}, {0, 0.1, 50}}});
    add_bar("flat bar", {{5, 0.3, 14}, {5, 0.3, 28}});
    add_bar("falling bar", {{10, 0.55, 16}, {10, 0.55, 20}, {10, 0.2, 32}});
    add_block("ledge", ledge_, {1.6, 0.35, 14}, {-6, 0, 21});
    scene_.rails.push_back({"ledge, near lip", {{-5.2, 0.35, 14}, {-5.2, 0.35, 28}}});
    scene_.rails.push_back({"ledge, far lip", {{-6.8, 0.35, 14}, {-6.8, 0.35, 28}}});
    add_hump({-12, 0, 26});
    add_ring({9, 0.3, 48}, 5);
    scene_.markers.push_back({.name = "start", .kind = "start"});
    return make_glb(classified(std::move(scene_), builtin_rules("gltf")), CollisionForm::editable);
  }

 private:
  Index add_material(const std::string& name, const std::string& material_class, Rgba colour) {
    const vec3 shown = vec3(colour[0], colour[1], colour[2]) / 255.0F;
    return append(scene_.materials, Material{.name = name,
                                             .color = vec4(srgb_to_linear(shown), 1),
                                             .statement = {.solid = true, .material_class = material_class}});
  }

  void add_object(const std::string& name, Index material, Primitive shape) {
    shape.material = material;
    // The sun that add_shape() paints on is for a game that has no light.
    shape.colors.clear();
    scene_.nodes.push_back({.name = name, .mesh = append(scene_.meshes, Mesh{name, {std::move(shape)}})});
  }

  /// `foot` is the middle of its underside.
  void add_block(const std::string& name, Index material, vec3 size, vec3 foot) {
    Primitive shape;
    add_shape(shape, box_shape(size), {foot + kUp * (size.y / 2)});
    add_object(name, material, std::move(shape));
  }

  void add_floor() {
    constexpr float kSlab = 4, kLength = kFront - kBack, kMiddle = (kFront + kBack) / 2;
    Primitive floor;
    add_quad(floor,
             {vec3(-kHalfWidth, 0, kFront), {kHalfWidth, 0, kFront}, {kHalfWidth, 0, kBack}, {-kHalfWidth, 0, kBack}},
             {0, 0}, vec2(2 * kHalfWidth, kLength) / kSlab);
    add_object("floor", concrete_, std::move(floor));
    add_block("left wall", wall_, {0.4, 2, kLength}, {kHalfWidth, 0, kMiddle});
    add_block("right wall", wall_, {0.4, 2, kLength}, {-kHalfWidth, 0, kMiddle});
    add_block("back wall", wall_, {2 * kHalfWidth, 2, 0.4}, {0, 0, kBack});
    add_block("front wall", wall_, {2 * kHalfWidth, 2, 0.4}, {0, 0, kFront});
  }

  /// A bar on posts, whose top is the rail.
  void add_bar(const std::string& name, const std::vector<vec3>& points, bool closed = false) {
    constexpr float kThickness = 0.08F;
    Primitive shape;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const vec3 from = points[i], to = points[(i + 1) % points.size()];
      const float post = from.y - kThickness / 2;
      add_shape(shape, box_shape({kThickness / 2, post, kThickness / 2}), {{from.x, post / 2, from.z}});
      if (!closed && i + 1 == points.size()) break;
      add_shape(shape, box_shape({kThickness, kThickness, glm::distance(from, to)}),
                {(from + to - kUp * kThickness) / 2.0F, glm::quatLookAt(glm::normalize(to - from), kUp)});
    }
    add_object(name, steel_, std::move(shape));
    scene_.rails.push_back({name, points, closed});
  }

  void add_ring(vec3 centre, float radius) {
    constexpr int kSides = 32;
    std::vector<vec3> points;
    points.reserve(kSides);
    for (int i = 0; i < kSides; ++i)
      points.push_back(centre + turned(360.0F * static_cast<float>(i) / kSides) * vec3(radius, 0, 0));
    add_bar("ring", points, /*closed=*/true);
  }

  /// A low pyramid with a flat top, which can be ridden from any side.
  void add_hump(vec3 foot) {
    constexpr vec3 kBase{4, 0, 7}, kTop{1.2, 0.8, 2};
    const auto corner = [&](vec3 half, int i) {
      return foot + half * vec3(i % 4 == 1 || i % 4 == 2 ? 1 : -1, 1, i % 4 < 2 ? 1 : -1);
    };
    Primitive shape;
    for (int i = 0; i < 4; ++i)
      add_quad(shape, {corner(kBase, i), corner(kBase, i + 1), corner(kTop, i + 1), corner(kTop, i)});
    add_quad(shape, {corner(kTop, 0), corner(kTop, 1), corner(kTop, 2), corner(kTop, 3)});
    add_object("hump", ramp_, std::move(shape));
  }

  Scene scene_{.id = "park", .kind = SceneKind::track, .rule_set = "gltf", .menu = {.title = "Skate Park"}};
  Index concrete_, wall_, steel_, ledge_, ramp_;
};

}  // namespace

std::vector<NamedBytes> make_skate_park() { return {{"skate/park.glb", Park().build()}}; }

}  // namespace paddock::demo
