#include "demo/kart_model.h"

#include "demo/toon_part.h"
#include "paddock/passes/shapes.h"

namespace paddock::demo {
namespace {

Part body() {
  Part part;
  part.box({0, 0.18, 0}, {1.0, 0.1, 1.7}, kRubber).box({0, 0.32, 0.58}, {0.56, 0.18, 0.6}, kPaint, 12);
  part.box({0, 0.2, 0.88}, {1.4, 0.1, 0.16}, kIvory).box({0, 0.36, -0.62}, {0.56, 0.28, 0.36}, kSteel);
  part.box({0, 0.52, -0.36}, {0.5, 0.52, 0.1}, kRubber, -12).box({0, 0.8, -0.82}, {1.3, 0.05, 0.28}, kPaint, 10);
  for (const float side : {-1.0F, 1.0F}) {
    part.box({0.56F * side, 0.28, 0.02}, {0.36, 0.2, 0.56}, kPaint)
        .box({0.36F * side, 0.55, -0.82}, {0.05, 0.5, 0.14}, kIvory);
  }
  return part;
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
  add("seat", toon_mesh_of(body().shape(), model.document()), {0, 0, 0});
  add("handle", toon_mesh_of(disc(0.15F, 0.04F, turned(-55, {1, 0, 0})).shape(), model.document()), {0, 0.56, 0.26});
  const one_s::ToonMesh& wheel = toon_mesh_of(disc(0.23F, 0.24F, turned(90, {0, 0, 1})).shape(), model.document());
  for (int i = 0; i < 4; ++i)
    add("wheel" + std::to_string(i), wheel, {i % 2 == 0 ? 0.66F : -0.66F, 0.23F, i < 2 ? 0.56F : -0.54F});
  model.add_node(model.root(), "").placement.position = to_z_up({0, 0.22, -0.16});
  return one_s::write(model.root());
}

}  // namespace paddock::demo
