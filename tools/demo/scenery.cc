#include "demo/scenery.h"

#include "demo/textures.h"
#include "paddock/passes/repair.h"
#include "paddock/passes/shapes.h"

namespace paddock::demo {
namespace {

constexpr Rgba kWhite{244, 242, 236, 255};
constexpr Rgba kRed{214, 62, 50, 255};
constexpr Rgba kNavy{44, 62, 104, 255};

vec3 on_ground(const Circuit& circuit, vec2 place) { return {place.x, circuit.ground_height(place), place.y}; }

void add_box(Primitive& whole, vec3 centre, vec3 size, Rgba colour, quat rotation = {1, 0, 0, 0}) {
  add_shape(whole, box_shape(size), {centre, rotation}, colour);
}

void add_round(Primitive& whole, vec3 base, const std::vector<vec2>& outline, int segments, Rgba colour) {
  add_shape(whole, revolved_shape(outline, segments), {base}, colour);
}

void add_land(Model& model, const Circuit& circuit) {
  constexpr float kCell = 8;
  const glm::uvec2 points = glm::uvec2((Circuit::kHigh - Circuit::kLow) / kCell) + 1U;
  Primitive land;
  for (Index i = 0; i < points.x * points.y; ++i) {
    const vec2 place = Circuit::kLow + vec2(i % points.x, i / points.x) * kCell;
    land.positions.push_back(on_ground(circuit, place));
    land.uvs.push_back(place / 24.0F);
    if (i % points.x == 0 || i < points.x) continue;
    land.faces.push_back({i - points.x - 1, i - 1, i});
    land.faces.push_back({i - points.x - 1, i, i - points.x});
  }
  std::vector<dvec3> normals(land.positions.size());
  std::vector<Index> grass, beach, cliff;
  for (Index f = 0; f < land.faces.size(); ++f) {
    const Face& face = land.faces[f];
    const Triangle triangle{land.positions[face[0]], land.positions[face[1]], land.positions[face[2]]};
    for (const Index corner : face) normals[corner] += area_normal(triangle);
    const vec3 middle = centroid(triangle);
    (Circuit::lake_depth(plan(middle)) > 0.04F ? beach : middle.y > 46 ? cliff : grass).push_back(f);
  }
  for (Index i = 0; i < normals.size(); ++i) {
    const float patch = noise((plan(land.positions[i]) - Circuit::kLow) / 40.0F, 64, 22);
    land.colors.push_back(
        lit({static_cast<std::uint8_t>(205 + 50 * patch), 255, static_cast<std::uint8_t>(245 - 30 * patch), 255},
            glm::normalize(normals[i])));
  }
  model.add_solid("meadow", subset(land, grass), "grass", {{"sound", "수풀바닥"}});
  model.add_solid("beach", subset(land, beach), "beach", {{"sound", "모래바닥"}});
  model.add_solid("hills", subset(land, cliff), "cliff");

  Primitive lake;
  const float y = Circuit::kWaterLevel;
  add_quad(lake, {vec3(146, y, -228), vec3(356, y, -228), vec3(356, y, -352), vec3(146, y, -352)}, {0, 0}, {7, 4});
  one_s::Node& water = model.add_solid("lake", lake, "lake", {{"surface", "리셋"}});
  model.blend(water);
  model.scroll(water, 8000);
}

void add_invisible_wall(Model& model) {
  const vec2 low = Circuit::kLow + 40.0F;
  const vec2 high = Circuit::kHigh - 40.0F;
  const std::array<vec2, 5> corners{low, vec2(high.x, low.y), high, vec2(low.x, high.y), low};
  Primitive wall;
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    const auto point = [&](std::size_t corner, float y) { return vec3(corners[corner].x, y, corners[corner].y); };
    add_quad(wall, {point(i, 0), point(i + 1, 0), point(i + 1, 100), point(i, 100)});
  }
  model.add_solid("boundary", wall, "transparency");
}

/// Two meshes, each used by many nodes.
void add_trees(Model& model, const Circuit& circuit) {
  std::array<Primitive, 2> shapes;
  for (Primitive& shape : shapes) add_round(shape, {0, -1, 0}, {{0.6, 0}, {0.4, 5}}, 5, {116, 82, 54, 255});
  for (const float tier : {0.0F, 1.0F, 2.0F}) {
    add_round(shapes[0], {0, 2.2F + 2.6F * tier, 0}, {{0, 0.4}, {3.8F - 0.9F * tier, 0}, {0, 5.2}}, 7,
              {50, 132, 82, 255});
  }
  add_round(shapes[1], {0, 3, 0}, {{0, 0}, {3, 0.8}, {4.2, 3}, {3.2, 5.6}, {0, 7}}, 8, {132, 186, 66, 255});

  one_s::Node& woods = model.add_node(model.root(), "woods");
  std::array<const one_s::VertexData*, 2> geometry{};
  for (int i = 0; i < 900; ++i) {
    const vec2 place =
        glm::mix(Circuit::kLow + 24.0F, Circuit::kHigh - 24.0F, vec2(scatter(i, 0, 30), scatter(i, 1, 30)));
    const bool in_a_wood = noise((place - Circuit::kLow) / 70.0F, 64, 31) > 0.42F;
    const bool by_the_stand = glm::distance(place, vec2(372, -108)) < 48;
    if (!in_a_wood || by_the_stand || circuit.distance_to_road(place) < 12 || Circuit::lake_depth(place) > 0 ||
        circuit.ground_height(place) > 44)
      continue;
    const std::size_t kind = scatter(i, 2, 30) < 0.6F ? 0 : 1;
    one_s::Node& tree = geometry[kind] ? model.add_node(woods, "tree", one_s::Class::ReTriList)
                                       : model.add_mesh(woods, "tree", shapes[kind]);
    tree.vertices = geometry[kind] = geometry[kind] ? geometry[kind] : tree.vertices;
    tree.placement = {.position = to_z_up(on_ground(circuit, place)), .scale = vec3(0.9F + 0.8F * scatter(i, 3, 30))};
  }
}

/// A board that reads from left to right for a driver heading along `forward`.
void add_board(Primitive& whole, vec3 centre, vec3 forward, vec2 size) {
  const vec3 right = glm::normalize(glm::cross(forward, kUp)) * size.x / 2.0F;
  const vec3 up = kUp * size.y / 2.0F;
  add_quad(whole, {centre - right - up, centre + right - up, centre + right + up, centre - right + up});
  std::fill(whole.colors.end() - 4, whole.colors.end(), Rgba{255, 255, 255, 255});
}

void add_signs(Model& model, const Circuit& circuit) {
  const Station& gantry = circuit.main_road()[4];
  Primitive frames;
  Primitive titles;
  for (const float side : {-1.0F, 1.0F}) {
    add_box(frames, gantry.at(side, 4) + kUp * 6.0F, {1.4, 15, 1.4}, kRed);
    add_board(titles, gantry.position + kUp * 10.5F - gantry.forward * (0.6F * side), gantry.forward * side, {22, 5});
  }
  add_box(frames, gantry.position + kUp * 10.5F, {0.8, 4, 30}, kWhite);
  model.add_mesh(model.root(), "title", titles, "sign_title");

  const Station& fork = circuit.main_road()[Circuit::kForkLeg * Circuit::kStationsPerLeg - 3];
  Primitive pointer;
  add_board(pointer, fork.at(-1, 11) + kUp * 5.0F, fork.forward, {14, 3.2});
  add_box(frames, fork.at(-1, 11) + fork.forward * 0.5F + kUp * 2.0F, {0.6, 7, 0.6}, kNavy);
  model.add_mesh(model.root(), "shortcut sign", pointer, "sign_shortcut");
  model.add_mesh(model.root(), "posts", frames);
}

void add_grandstand(Model& model) {
  constexpr std::array<Rgba, 5> kShirts{kRed, kWhite, Rgba{255, 200, 60, 255}, Rgba{70, 150, 230, 255},
                                        Rgba{240, 130, 180, 255}};
  const vec3 base(384, 9, -119);
  Primitive stand;
  for (int row = 0; row < 5; ++row) {
    const vec3 step = base + vec3(0, 0.7F, 2.4F) * static_cast<float>(row);
    add_box(stand, step, {52, 2.8F + 1.4F * static_cast<float>(row), 2.4}, kWhite);
    for (int seat = 0; seat < 24; ++seat) {
      if (scatter(seat, row, 40) < 0.3F) continue;
      const vec3 place =
          step + vec3(2.1F * (static_cast<float>(seat) - 11.5F), 2.1F + 0.7F * static_cast<float>(row), 0);
      add_box(stand, place, {1, 1.4, 0.8},
              kShirts.at(static_cast<std::size_t>(scatter(seat, row, 41) * kShirts.size())));
    }
  }
  for (int panel = 0; panel < 9; ++panel) {
    const float x = 6 * (static_cast<float>(panel) - 4);
    add_box(stand, base + vec3(x, 13, 4.5), {6, 0.4, 15}, panel % 2 == 0 ? kRed : kWhite, turned(8, {1, 0, 0}));
    if (panel % 4 == 0) add_box(stand, base + vec3(x, 6, 11), {0.6, 12.4, 0.6}, kNavy);
  }
  model.add_mesh(model.root(), "grandstand", stand);
}

void add_windmill(Model& model, const Circuit& circuit) {
  constexpr std::uint32_t kMillisecondsPerTurn = 8000;
  Primitive tower;
  add_round(tower, {0, -2, 0}, {{6.5, 0}, {4.2, 26}}, 10, kWhite);
  add_round(tower, {0, 24, 0}, {{0, 0}, {5.4, 0}, {3.4, 4}, {0, 6.5}}, 10, kRed);
  Primitive sails;
  for (const float angle : {20.0F, 110.0F, 200.0F, 290.0F}) {
    const quat turn = turned(angle, {1, 0, 0});
    add_box(sails, turn * vec3(0, 8.5, 0), {0.5, 17, 0.5}, kNavy, turn);
    add_box(sails, turn * vec3(0, 10.5, 1.9), {0.2, 12, 3.4}, kWhite, turn);
  }
  one_s::Node& mill = model.add_mesh(model.root(), "windmill", tower);
  mill.placement.position = to_z_up(on_ground(circuit, {470, -225}));
  one_s::Node& wheel = model.add_mesh(mill, "sails", sails);
  wheel.placement.position = to_z_up({-6, 22, 0});

  model.spin(wheel, 0, kMillisecondsPerTurn);
}

}  // namespace

void add_scenery(Model& model, const Circuit& circuit) {
  add_land(model, circuit);
  add_invisible_wall(model);
  add_trees(model, circuit);
  add_signs(model, circuit);
  add_grandstand(model);
  add_windmill(model, circuit);
}

Bytes write_sky() {
  Primitive dome = capsule_shape(2000, 0);
  reverse_winding(dome);
  Model model;
  model.add_mesh(model.root(), "sky", dome, "sky");
  return one_s::write(model.root());
}

}  // namespace paddock::demo
