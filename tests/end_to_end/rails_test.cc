#include "paddock/passes/rails.h"

#include <random>

#include "paddock/driving/skating_start.h"
#include "paddock/gltf/gltf.h"
#include "paddock/passes/height_map.h"
#include "paddock/passes/shapes.h"
#include "paddock/scene/runtime_types.h"
#include "paddock/text/warning_lines.h"
#include "support/exported.h"
#include "support/glb_editing.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

using Faces = std::vector<Triangle>;

Faces with_quad(Faces faces, vec3 a, vec3 b, vec3 c, vec3 d) {
  faces.insert(faces.end(), {{a, b, c}, {a, c, d}});
  return faces;
}

Faces with_solid(Faces faces, const Primitive& shape, vec3 centre) {
  for (const Face& face : shape.faces)
    faces.push_back(
        {shape.positions[face[0]] + centre, shape.positions[face[1]] + centre, shape.positions[face[2]] + centre});
  return faces;
}

Faces square_floor() { return with_quad({}, {-10, 0, -10}, {-10, 0, 10}, {10, 0, 10}, {10, 0, -10}); }
Faces floor_with_box(float height) { return with_solid(square_floor(), box_shape({2, height, 4}), kUp * (height / 2)); }

std::pair<std::size_t, double> count_and_length(const Faces& faces, const RailSettings& settings = {},
                                                float metre = 1) {
  const std::vector<Rail> rails = find_rails(faces, metre, settings);
  return {rails.size(), std::round(length_of(rails) * 100) / 100};
}

TEST(FindRails, MeetsTheSmallLevels) {
  using Found = std::pair<std::size_t, double>;
  const Faces sheet = with_quad(square_floor(), {0, 0, -2}, {0, 0, 2}, {0, 1, 2}, {0, 1, -2});
  for (const bool takes_sheets : {false, true}) {
    const RailSettings settings{.takes_sheets = takes_sheets};
    EXPECT_EQ(count_and_length(square_floor(), settings), Found(4, 80));
    EXPECT_EQ(count_and_length(floor_with_box(0.5F), settings), Found(8, 92));
    EXPECT_EQ(count_and_length(floor_with_box(0.05F), settings), Found(4, 80));
    EXPECT_EQ(count_and_length(sheet, settings), takes_sheets ? Found(5, 84) : Found(4, 80));
  }
  EXPECT_EQ(count_and_length(with_quad(sheet, {0, 0, 2}, {0, 0, -2}, {0, 1, -2}, {0, 1, 2})), Found(5, 84))
      << "the two sides of a sheet have one top";
  EXPECT_EQ(count_and_length(with_solid(square_floor(), box_shape({0.04, 0.1, 4}), kUp)), Found(6, 88))
      << "a thin bar has its two lips, and no diagonal";
  EXPECT_EQ(count_and_length(with_quad({}, {0, 0, 0}, {0, 0, 4}, {0.04, 0, 4}, {0.04, 0, 0})), Found(2, 8))
      << "and so has a narrow quad";
  EXPECT_EQ(count_and_length(floor_with_box(0.5F), {}, /*metre=*/10), Found(4, 80)) << "the box is then 5 cm high";
}

TEST(FindRails, TheRimOfARoundPlinthIsOneRing) {
  const std::array<vec2, 3> outline{{{3, 0}, {3, 1}, {0, 1}}};
  const std::vector<Rail> rails = find_rails(with_solid({}, revolved_shape(outline, 24), vec3(0)), 1);
  ASSERT_EQ(rails.size(), 1U);
  EXPECT_TRUE(rails[0].closed);
  EXPECT_NEAR(length_of(rails[0]), 48 * 3 * std::sin(glm::pi<double>() / 24), 1e-3);
}

TEST(RailsOnTop, ARingOfPipeHasOneAlongItsCrestAndABarHasItsLips) {
  for (const int sides : {8, 12, 32, 128}) {
    std::vector<vec2> outline;
    for (int i = 0; i <= sides; ++i) {
      const float angle = glm::two_pi<float>() * static_cast<float>(i % sides) / static_cast<float>(sides);
      outline.emplace_back(3 + 0.04F * std::cos(angle), 0.04F * std::sin(angle));
    }
    const std::vector<Rail> rails = rails_on_top_of(with_solid({}, revolved_shape(outline, 48), vec3(0)));
    ASSERT_EQ(rails.size(), 1U) << sides;
    EXPECT_TRUE(rails[0].closed);
    for (const vec3 point : rails[0].points) EXPECT_NEAR(point.y, 0.04, 1e-6);
  }
  const std::vector<Rail> lips = rails_on_top_of(with_solid({}, box_shape({0.1, 0.3, 4}), vec3(0)));
  EXPECT_EQ(std::pair(lips.size(), length_of(lips)), std::pair(std::size_t{2}, 8.0));
}

TEST(SkatingStart, IsARunUpToARailThatAJumpCanReach) {
  ClassifiedScene level = playground_scene({field()});
  level.scene.rails = {{"too high", {{0, 3, 0}, {0, 3, 90}}}, {"kerb", {{20, 0.3, 50}, {30, 0.3, 50}}}};
  const Packed packed{level};
  const Pose start = drive::skating_start(drive::Track(packed.scene));
  EXPECT_THAT(start.position, IsNear(vec3(12, 0, 50), 0.3));
  EXPECT_THAT(start.forward, IsNear(vec3(1, 0, 0), 1e-6));
}

TEST(FindRails, ProbesAmongLongSlantedFacesAgreeWithLookingAtEveryFace) {
  std::mt19937 random(5);
  std::uniform_real_distribution<float> part(-1, 1);
  Faces fan;
  const auto rim = [](int i) { return vec3(40 * std::cos(i / 500.0), i % 2, 40 * std::sin(i / 500.0)); };
  for (int i = 0; i < 3000; i += 1 + static_cast<int>(random() % 2)) fan.push_back({vec3(0, 3, 0), rim(i + 1), rim(i)});
  const HeightMap map(fan);
  int pierced = 0;
  for (int probe = 0; probe < 2000; ++probe) {
    const vec3 from{42 * part(random), 2 + 2 * part(random), 42 * part(random)};
    const vec3 to = from + vec3{part(random), part(random), part(random)};
    const bool expected = std::ranges::any_of(fan, [&](const Triangle& face) { return pierces(from, to, face); });
    ASSERT_EQ(map.is_pierced(from, to), expected);
    ASSERT_EQ(map.highest(from, 9, 9).has_value(), map.is_pierced(from + kUp * 9.0F, from - kUp * 9.0F));
    pierced += expected ? 1 : 0;
  }
  EXPECT_GT(pierced, 100);
}

TEST(FindRails, ComesNearTheFiguresOfRealTracks) {
  REQUIRE_SAMPLES();
  for (const auto& [id, count, length] :
       {std::tuple("village_R01", 253, 22'818), {"forest_I01", 366, 18'693}, {"desert_I02", 560, 15'154}}) {
    const Json rails = paddock({"info", samples_dir() / "kartrider/game", "--only", id, "--rails", "--json"})
                           .json()["scenes"][0]["rails"];
    EXPECT_NEAR(rails["count"], count, count * 0.02) << id;
    EXPECT_NEAR(rails["length"], length, length * 0.02) << id;
  }
}

TEST(RailQueries, AgreeWithLookingAtEverySegment) {
  std::mt19937 random(3);
  const auto anywhere = [&](float reach) {
    std::uniform_real_distribution<float> part(-reach, reach);
    return vec3{part(random), part(random), part(random)};
  };
  for (const std::size_t count : {0, 1, 2, 7, 300}) {
    std::vector<Rail> rails(count);
    for (Rail& rail : rails) {
      rail = {.points = {anywhere(50)}, .closed = random() % 3 == 0};
      for (unsigned more = 1 + random() % 5; more > 0; --more) rail.points.push_back(rail.points.back() + anywhere(4));
    }
    const std::shared_ptr<const pdk_rail_set> set = make_rail_set(rails);

    for (int query = 0; query < 100; ++query) {
      const vec3 point = anywhere(60);
      float least = INFINITY;
      std::uint32_t near = 0;
      for (std::uint32_t i = 0; const pdk_segment* segment = pdk_segment_at(set.get(), i); ++i) {
        const vec3 from = from_pdk(segment->from), to = from_pdk(segment->to);
        const float share = saturate(glm::dot(point - from, to - from) / glm::dot(to - from, to - from));
        least = std::min(least, glm::distance(point, glm::mix(from, to, share)));
        const vec3 gap = glm::max(glm::min(from, to) - point, point - glm::max(from, to));
        near += std::max({gap.x, gap.y, gap.z}) <= 9 ? 1 : 0;
        ASSERT_TRUE(segment->next == PDK_NONE || from_pdk(pdk_segment_at(set.get(), segment->next)->from) == to);
      }
      pdk_rail_hit hit{};
      ASSERT_EQ(pdk_nearest_rail(set.get(), to_pdk(point), INFINITY, &hit), count > 0 ? 1 : 0);
      EXPECT_NEAR(hit.distance, count > 0 ? least : 0, 1e-3);
      EXPECT_EQ(pdk_nearest_rail(set.get(), to_pdk(point), 12, nullptr), least <= 12 ? 1 : 0);
      EXPECT_EQ(pdk_segments_near(set.get(), {to_pdk(point - 9.0F), to_pdk(point + 9.0F)}, nullptr, 0), near);
    }
  }
}

TEST(RailQueries, RefusePointsThatAreMissingOrNotFinite) {
  const std::array<pdk_vec3, 2> points{{{0, 0, 0}, {NAN, 0, 0}}};
  for (const pdk_range range : {pdk_range{0, 2}, pdk_range{2, 1}}) {
    const pdk_rail rail{.points = range};
    pdk_error error;
    EXPECT_EQ(pdk_make_rails(&rail, 1, points.data(), points.size(), &error), nullptr);
    EXPECT_EQ(error.status, PDK_DAMAGED);
  }
}

class ParkRails : public ::testing::Test {
 protected:
  static Json rails_in(const fs::path& input, std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"info", input, "--json"});
    const Outcome outcome = paddock(flags);
    EXPECT_EQ(outcome.err, "");
    expect_fits_schema("info", outcome.out);
    return outcome.json()["scenes"][0].value("rails", Json());
  }

  TempDir dir;
  fs::path park = dir.put_demo_game() / "skate/park.glb";
};

TEST_F(ParkRails, GoThroughEveryFormOfGltfAndThroughPacks) {
  const ClassifiedScene original = load(park);
  ASSERT_EQ(original.scene.rails.size(), 6U);
  const auto expect_kept = [&](const fs::path& file) {
    const Scene scene = load(file).scene;
    ASSERT_EQ(scene.rails.size(), original.scene.rails.size()) << file;
    for (std::size_t i = 0; i < scene.rails.size(); ++i) {
      const Rail &is = scene.rails[i], &was = original.scene.rails[i];
      EXPECT_EQ(std::tuple(is.name, is.closed, is.points.size()), std::tuple(was.name, was.closed, was.points.size()));
      EXPECT_THAT(is.points.back(), IsNear(was.points.back(), 1e-5)) << file;
    }
  };
  for (const std::string form : {"omi", "visible", "godot", "none", "editable"}) {
    ASSERT_EQ(paddock({"export", park, "--collision", form, "-o", dir / "out" / form}).err, "");
    expect_kept(dir / "out" / form / "park.glb");
  }
  expect_valid_gltf(dir / "out");
  expect_kept(dir.put("saved.glb", edited_glb(read_file(park))));
  for (const char* flag : {"--compress", "--collision-only"}) {
    ASSERT_EQ(paddock({"pack", park, flag, "-o", dir / "a.pdk"}).err, "");
    expect_kept(dir / "a.pdk");
  }
}

TEST_F(ParkRails, FindingThemKeepsTheScenesOwnAndAddsNoneTwice) {
  const Json own = rails_in(park), all = rails_in(park, {"--rails"});
  EXPECT_GT(all["count"], own["count"]);
  ASSERT_EQ(paddock({"pack", park, "--rails", "-o", dir / "a.pdk"}).status, 0);
  EXPECT_EQ(rails_in(dir / "a.pdk", {"--rails"}), all);
  EXPECT_NEAR(rails_in(park, {"--scale", "2"})["length"], 2 * own["length"].get<double>(), 0.01);

  const fs::path trophy = dir / "game/props/trophy.3ds";
  EXPECT_EQ(rails_in(trophy, {"--rules", "model"}), Json());
  EXPECT_EQ(rails_in(trophy, {"--rules", "model", "--rails"})["count"], 0);
}

TEST_F(ParkRails, AreDrawnAsEmptiesAsLinesOrAsFaces) {
  const auto rails_after = [&](CollisionForm form, const std::function<void(Json&)>& edit) {
    return load(dir.put("drawn.glb", edited_glb(make_glb(load(park, {}, ImageNeed::files), form), edit))).scene;
  };
  const Scene by_empties = rails_after(CollisionForm::editable, [](Json& gltf) {
    Json children = Json::array();
    for (const auto& [name, z] : {std::pair("Empty.010", 3), {"Empty", 1}, {"Empty.009", 2}}) {
      children.push_back(gltf["nodes"].size());
      gltf["nodes"].push_back({{"name", name}, {"translation", {0, 0, z}}});
    }
    add_root_node(gltf, {{"name", "mine [rail]"}, {"translation", {5, 0, 0}}, {"children", children}});
    add_root_node(gltf, {{"name", "nothing [rail]"}});
  });
  EXPECT_THAT(by_empties.rails.back().points, ElementsAre(vec3(5, 0, 1), vec3(5, 0, 2), vec3(5, 0, 3)));
  EXPECT_THAT(warning_lines(by_empties.warnings), Contains(HasSubstr("Loose Edges: nothing")));

  const Scene by_lines = rails_after(CollisionForm::visible, [](Json& /*gltf*/) {});
  const auto is_the_ring = [](const Rail& rail) { return rail.closed && std::abs(length_of(rail) - 31.365) < 0.005; };
  EXPECT_EQ(std::pair(by_lines.rails.size(), std::ranges::count_if(by_lines.rails, is_the_ring)), std::pair(6UL, 1L));
  EXPECT_THAT(warning_lines(rails_after(CollisionForm::omi, [](Json& /*gltf*/) {}).warnings),
              Contains(HasSubstr("these rails are left out")));

  const Scene by_faces =
      rails_after(CollisionForm::editable, [](Json& gltf) { node_named(gltf, "ledge")["name"] = "ledge [rail]"; });
  EXPECT_EQ(std::ranges::count(by_faces.rails, "ledge", &Rail::name), 4);
  EXPECT_EQ(by_faces.meshes.size(), by_empties.meshes.size());
}

TEST_F(ParkRails, ATaggedMeshKeepsItsLipsHoweverItIsArranged) {
  const Bytes glb = make_glb(load(park, {}, ImageNeed::files), CollisionForm::editable);
  const auto with_ledge = [&](const std::function<void(Json&, Json)>& arrange) {
    Scene scene =
        load(dir.put("drawn.glb", edited_glb(glb,
                                             [&](Json& gltf) {
                                               Json& ledge = node_named(gltf, "ledge");
                                               const Json mesh = std::exchange(ledge, {{"name", "gone"}})["mesh"];
                                               arrange(gltf, {{"name", "mine [rail]"}, {"mesh", mesh}});
                                             })))
            .scene;
    EXPECT_EQ(std::ranges::count(scene.rails, "mine", &Rail::name), 4);
    return scene;
  };
  const auto add = [](Json& gltf, const Json& node) {
    gltf["nodes"].push_back(node);
    return gltf["nodes"].size() - 1;
  };

  // As gltfpack leaves it.
  with_ledge([&](Json& gltf, Json rail) {
    rail["children"] = {add(gltf, {{"mesh", rail["mesh"]}})};
    rail.erase("mesh");
    add_root_node(gltf, rail);
  });
  with_ledge([&](Json& gltf, const Json& rail) {
    const std::size_t bar = add(gltf, {{"name", "bar"}, {"mesh", rail["mesh"]}});
    add_root_node(gltf, {{"name", rail["name"]}, {"children", {add(gltf, {{"name", "parts"}, {"children", {bar}}})}}});
  });
  const Scene with_fittings = with_ledge([&](Json& gltf, Json rail) {
    gltf["cameras"] = {{{"type", "perspective"}, {"perspective", {{"yfov", 1}, {"znear", 1}}}}};
    const std::size_t post = add(gltf, {{"name", "post"}, {"mesh", rail["mesh"]}});
    rail["children"] = {add(gltf, {{"name", "view"}, {"camera", 0}}),
                        add(gltf, {{"name", "posts"}, {"children", {post}}}), add(gltf, {{"name", "pivot"}})};
    add_root_node(gltf, rail);
  });
  EXPECT_EQ(with_fittings.cameras.size(), 1U);
  const Scene under_collision = with_ledge([&](Json& gltf, const Json& rail) {
    add_root_node(gltf, {{"name", "collision"}, {"children", {add(gltf, rail)}}});
  });
  const auto shape = std::ranges::find(under_collision.materials, "mine", &Material::name);
  ASSERT_NE(shape, under_collision.materials.end());
  EXPECT_EQ(shape->statement.drawn, false);
}

TEST_F(ParkRails, TheManualsRunDoesADarkslideAndItsTrick) {
  const std::string manual = read_text(kSourceDir / "docs/skating.md");
  const std::size_t start = manual.find("{\"version\"");
  const fs::path run_file = dir.put("run.json", manual.substr(start, manual.find("```", start) - start));
  expect_fits_schema("run", read_text(run_file));
  expect_succeeds(
      {kBinaryDir / "paddock-drive", dir / "game", "--headless", "--replay", run_file, "--trace", dir / "a.csv"});

  std::vector<std::string> states;
  for (const std::string& row : split(trim(read_text(dir / "a.csv")), '\n')) {
    if (const std::string state = split(row, ',').back(); states.empty() || states.back() != state)
      states.push_back(state);
  }
  EXPECT_THAT(states, ElementsAre("state", "100", "200", "405", "202", "200", "100"));
}

TEST_F(ParkRails, NoGameCanHoldThemSoRepackSaysSo) {
  const fs::path data = dir / "game/Data";
  ASSERT_EQ(paddock({"export", data, "--only", "meadow_R01", "--collision", "editable", "-o", dir / "out"}).status, 0);
  dir.put("changes/track_/meadow_R01/track.glb",
          edited_glb(read_file(dir / "out/tracks/meadow_R01.glb"), [](Json& gltf) {
            const std::size_t first = gltf["nodes"].size();
            gltf["nodes"].push_back({{"name", "1"}});
            gltf["nodes"].push_back({{"name", "2"}, {"translation", {1, 0, 0}}});
            add_root_node(gltf, {{"name", "mine [rail]"}, {"children", {first, first + 1}}});
          }));
  const Outcome outcome = paddock({"repack", data, dir / "changes", "-o", dir / "modded"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr(R"(rail "mine")"));
}

}  // namespace
}  // namespace paddock::test
