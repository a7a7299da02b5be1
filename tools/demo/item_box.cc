#include "demo/item_box.h"

#include "demo/modelling.h"
#include "demo/textures.h"
#include "paddock/images/codecs.h"

namespace paddock::demo {
namespace {

Bytes write_item_box() {
  constexpr std::uint32_t kMillisecondsToATurn = 3000, kFacesTheScreen = 4;
  constexpr float kHalf = 0.6F, kHalo = 1.5F;
  Primitive side, cube;
  add_quad(side, {vec3(-kHalf, -kHalf, kHalf), vec3(kHalf, -kHalf, kHalf), vec3(kHalf), vec3(-kHalf, kHalf, kHalf)});
  for (const quat way :
       {turned(0), turned(90), turned(180), turned(270), turned(90, {1, 0, 0}), turned(-90, {1, 0, 0})})
    add_shape(cube, side, {.rotation = way});
  Model model;
  model.root().name = "itemCube";
  model.spin(model.add_mesh(model.root(), "cube", cube, "item_box"), 2, kMillisecondsToATurn);

  one_s::Node& billboard = model.add_node(model.root(), "glow", one_s::Class::ReBillboard);
  billboard.sort_bias = kFacesTheScreen;
  // A billboard shows the game's +Z, which is up here.
  Primitive halo;
  add_quad(halo, {vec3(-kHalo, 0, kHalo), vec3(kHalo, 0, kHalo), vec3(kHalo, 0, -kHalo), vec3(-kHalo, 0, -kHalo)});
  model.blend(model.add_mesh(billboard, "halo", halo, "item_halo"));
  return one_s::write(model.root());
}

}  // namespace

std::vector<NamedBytes> item_files() {
  return {{"itemCube/meadow/zz/itemCube.1s", write_item_box()},
          {"common/item_box.png", encode_png(sign_texture("?", {255, 196, 40, 255}, {200, 48, 40, 255}))},
          {"common/item_halo.png", encode_png(halo_texture())}};
}

}  // namespace paddock::demo
