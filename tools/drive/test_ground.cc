#include "drive/test_ground.h"

#include "paddock/classify/classify.h"
#include "paddock/pack/pack_writer.h"

namespace paddock::drive {
namespace {

/// One square, with a line round it.
ImagePtr grid_image() {
  constexpr std::uint32_t kSide = 128;
  Pixels pixels(kSide, kSide, {118, 124, 134, 255});
  for (std::uint32_t i = 0; i < kSide; ++i) pixels.at(i, 0) = pixels.at(0, i) = {235, 235, 235, 255};
  return std::make_shared<Image>(Image{.name = "grid", .pixels = std::move(pixels)});
}

Scene flat_ground(Handling handling) {
  // In metres. The tiles keep the texture's coordinates small.
  constexpr float kTile = 200, kSquare = 10;
  constexpr int kTilesEachWay = 10;
  Primitive ground;
  const auto add_tile = [&](float x, float z) {
    const auto first = static_cast<Index>(ground.positions.size());
    for (const vec2 corner : {vec2(0, 0), vec2(0, 1), vec2(1, 1), vec2(1, 0)}) {
      ground.positions.emplace_back((x + corner.x) * kTile, 0, (z + corner.y) * kTile);
      ground.uvs.push_back(corner * (kTile / kSquare));
    }
    ground.faces.insert(ground.faces.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  };
  // A level without a course starts on the first of its largest faces.
  add_tile(0, 0);
  for (int z = -kTilesEachWay; z < kTilesEachWay; ++z) {
    for (int x = -kTilesEachWay; x < kTilesEachWay; ++x) {
      if (x != 0 || z != 0) add_tile(static_cast<float>(x), static_cast<float>(z));
    }
  }

  return {.id = std::string(kTestGround),
          .kind = SceneKind::track,
          .rule_set = "level",
          .nodes = {{.name = "ground", .mesh = 0}},
          .meshes = {{"ground", {std::move(ground)}}},
          .materials = {{.name = "road", .unlit = true, .texture = "grid", .image = grid_image()}},
          .facts = {.metre = 1, .handling = std::string(name_of(handling))}};
}

}  // namespace

play::LoadedScene load_test_ground(play::GameData& data, const Lineup& lineup) {
  const bool is_car = !lineup.vehicle.empty() && !data.find(lineup.vehicle).is_kart;
  const ClassifiedScene ground =
      classified(flat_ground(is_car ? Handling::mechanix : Handling::kartrider), builtin_rules("level"));
  const auto bytes = std::make_shared<const Bytes>(make_pack(std::span(&ground, 1)));
  const pdk::Pack pack = pdk::Pack::open_memory(bytes->data(), bytes->size());
  return {bytes, pack, pack.scene(0)};
}

play::LoadedScene load_test_sounds(play::GameData& data, const Lineup& lineup, const GameFacts& vehicle) {
  std::vector<RoleFiles> files = play::usual_files(kTestGround);
  files.insert(files.begin(), vehicle.files.begin(), vehicle.files.end());
  return data.load_with_sounds(lineup.vehicle, files);
}

}  // namespace paddock::drive
