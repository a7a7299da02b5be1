#include "demo/kart_model.h"

#include "demo/modelling.h"
#include "paddock/passes/shapes.h"

namespace paddock::demo {
namespace {

enum Finish : std::uint8_t { kPaint, kRubber, kSteel, kIvory, kFinishCount };
constexpr std::array<Rgba, kFinishCount> kFinishColours{
    {{}, {52, 54, 62, 255}, {190, 196, 206, 255}, {250, 246, 232, 255}}};
constexpr std::uint32_t kSkinSide = 64;

class Part {
 public:
  Part& add(const Primitive& shape, const Transform& transform, Finish finish) {
    const std::size_t first = shape_.positions.size();
    add_shape(shape_, shape, transform);
    for (std::size_t i = first; i < shape_.positions.size(); ++i) {
      shape_.uvs[i] = {(static_cast<float>(finish) + 0.5F) / static_cast<float>(kFinishCount),
                       0.98F * sunlight(shape_.normals[i])};
    }
    return *this;
  }
  Part& box(vec3 centre, vec3 size, Finish finish, float pitch = 0) {
    return add(box_shape(size), {centre, turned(pitch, {1, 0, 0})}, finish);
  }

  const one_s::ToonMesh& finish(one_s::Document& document) const {
    auto& mesh = document.add<one_s::ToonMesh>();
    for (std::size_t i = 0; i < shape_.positions.size(); ++i) {
      mesh.positions.push_back(to_z_up(shape_.positions[i]));
      mesh.normals.push_back(to_z_up(shape_.normals[i]));
      mesh.wedges.push_back({static_cast<std::uint16_t>(i), static_cast<std::uint16_t>(i), shape_.uvs[i]});
    }
    for (const Face& face : shape_.faces) {
      std::array<std::uint16_t, 3> corners{};
      std::ranges::copy(face, corners.begin());
      mesh.faces.push_back({corners, {0xFFFF, 0xFFFF, 0xFFFF}, corners, {}});
    }
    return mesh;
  }

 private:
  Primitive shape_;
};

Part body() {
  Part part;
  part.box({0, 0.18, 0}, {1.0, 0.1, 1.7}, kRubber).box({0, 0.32, 0.58}, {0.56, 0.18, 0.6}, kPaint, 12);
  part.box({0, 0.2, 0.88}, {1.4, 0.1, 0.16}, kIvory).box({0, 0.36, -0.62}, {0.56, 0.28, 0.36}, kSteel);
  part.box({0, 0.52, -0.36}, {0.5, 0.52, 0.1}, kRubber, -12).box({0, 0.8, -0.82}, {1.3, 0.05, 0.28}, kPaint, 10);
  for (const float side : {-1.0F, 1.0F}) {
    part.box({0.56F * side, 0.28, 0.02}, {0.36, 0.2, 0.56}, kPaint)
        .box({0.36F * side, 0.55, -0.82}, {0.05, 0.5, 0.14}, kIvory);
  }
  part.add(capsule_shape(0.2F, 0.62F), {{0, 0.5, -0.14}}, kIvory)
      .add(capsule_shape(0.21F, 0), {{0, 0.96, -0.12}}, kPaint);
  return part.box({0, 0.97, 0.03}, {0.28, 0.11, 0.14}, kRubber);
}

Part disc(float radius, float width, quat rotation) {
  const float half = width / 2;
  const std::vector<vec2> tyre{
      {0, -half}, {radius * 0.85F, -half}, {radius, -half * 0.6F}, {radius, half * 0.6F}, {radius * 0.85F, half},
      {0, half}};
  const Primitive shape = revolved_shape(tyre, 14);
  return Part()
      .add(shape, {.rotation = rotation}, kRubber)
      .add(shape, {.rotation = rotation, .scale = {0.5, 1.1, 0.5}}, kSteel);
}

}  // namespace

Bytes write_kart() {
  Model model;
  model.root().type = one_s::Class::ReKart;
  model.cut_out(model.root());
  const auto add = [&](const std::string& name, const one_s::ToonMesh& mesh, vec3 position) {
    one_s::Node& node = model.add_node(model.root(), name, one_s::Class::ReToonRigid);
    node.toon_mesh = &mesh;
    node.placement.position = to_z_up(position);
  };
  add("seat", body().finish(model.document()), {0, 0, 0});
  add("handle", disc(0.15F, 0.04F, turned(-55, {1, 0, 0})).finish(model.document()), {0, 0.56, 0.26});
  const one_s::ToonMesh& wheel = disc(0.23F, 0.24F, turned(90, {0, 0, 1})).finish(model.document());
  for (int i = 0; i < 4; ++i)
    add("wheel" + std::to_string(i), wheel, {i % 2 == 0 ? 0.66F : -0.66F, 0.23F, i < 2 ? 0.56F : -0.54F});
  return one_s::write(model.root());
}

Pixels kart_skin() {
  Pixels skin(kSkinSide, kSkinSide);
  for (std::uint32_t y = 0; y < kSkinSide; ++y) {
    const std::uint32_t light = 255 * y / (kSkinSide - 1);
    for (std::uint32_t x = 0; x < kSkinSide; ++x) {
      Rgba texel = kFinishColours.at(x * kFinishCount / kSkinSide);
      for (int c = 0; c < 3; ++c) texel[c] = texel[c] * light / 255;
      // Black, laid thinly over the paint, shades it.
      if (texel[3] == 0) texel[3] = 255 - light;
      skin.at(x, y) = texel;
    }
  }
  return skin;
}

}  // namespace paddock::demo
