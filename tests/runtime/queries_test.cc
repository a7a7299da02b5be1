#include <random>
#include <set>

#include "paddock/classify/classify.h"
#include "paddock/passes/weld.h"
#include "paddock/scene/runtime_types.h"
#include "support/packed.h"

namespace paddock::test {
namespace {

/// Brute force in doubles. An answer within `kDoubt` of changing is left to the runtime.
class Reference {
 public:
  static constexpr double kDoubt = 2e-3;

  explicit Reference(const pdk_scene* scene) {
    for (Index i = 0; i < pdk_count(scene, PDK_TRIANGLES); ++i) {
      const Triangle& triangle = triangles.emplace_back(from_pdk(pdk_triangle_at(scene, i)->corners));
      const Bounds box = paddock::bounds_of({&triangle, 1});
      spheres_.push_back({box.centre().x, box.centre().y, box.centre().z, glm::length(box.size()) / 2 + 0.1});
      tags_.push_back(pdk_verdict_at(scene, pdk_triangle_at(scene, i)->verdict)->tag);
    }
  }

  /// The least and the greatest that the nearest distance can be; infinite for a miss. `direction` is of unit length.
  std::pair<double, double> cast(dvec3 origin, dvec3 direction, double length, std::uint32_t tags) const {
    std::pair<double, double> nearest{INFINITY, INFINITY};
    for (const std::size_t i : near_line(origin, direction, 0, tags)) {
      const dvec3 normal = glm::normalize(area_normal(triangles[i]));
      const double slope = glm::dot(normal, direction);
      const double t = glm::dot(normal, dvec3(triangles[i][0]) - origin) / slope;
      const double doubt = kDoubt / std::abs(slope);
      double inside = INFINITY;
      for (int e = 0; e < 3; ++e) {
        const dvec3 from = triangles[i][e];
        inside = std::min(inside, glm::dot(glm::cross(normal, glm::normalize(dvec3(triangles[i][(e + 1) % 3]) - from)),
                                           origin + direction * t - from));
      }
      if (!(inside < -doubt || t < -doubt || t > length + doubt))
        nearest.first = std::min(nearest.first, std::isnan(t) ? 0 : std::max(0.0, t - doubt));
      if (inside > doubt && t > doubt && t < length - doubt) nearest.second = std::min(nearest.second, t + doubt);
    }
    return nearest;
  }

  /// The triangles that the box meets when it is `grow` larger each way.
  std::set<Index> contacts(const pdk_box& box, double grow) const {
    const dmat3 to_box = glm::transpose(dmat3(from_pdk(box.axes[0]), from_pdk(box.axes[1]), from_pdk(box.axes[2])));
    const dvec3 half = dvec3(from_pdk(box.half_size)) + grow;
    std::set<Index> found;
    for (const std::size_t i : near_line(from_pdk(box.centre), dvec3(0), glm::length(half), PDK_SOLID)) {
      dmat3 p;
      for (int c = 0; c < 3; ++c) p[c] = to_box * (dvec3(triangles[i][c]) - dvec3(from_pdk(box.centre)));
      std::vector<dvec3> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, glm::cross(p[1] - p[0], p[2] - p[0])};
      for (int k = 0; k < 9; ++k) axes.push_back(glm::cross(dmat3(1)[k / 3], p[(k + 1) % 3] - p[k % 3]));
      const auto separates = [&](dvec3 axis) {
        const dvec3 along = axis * p;
        const double reach = glm::dot(glm::abs(axis), half);
        return std::min({along.x, along.y, along.z}) > reach || std::max({along.x, along.y, along.z}) < -reach;
      };
      if (std::ranges::none_of(axes, separates)) found.insert(i);
    }
    return found;
  }

  std::vector<Triangle> triangles;

 private:
  /// Every triangle is visited; this only spares the far ones the slow arithmetic.
  std::vector<std::size_t> near_line(dvec3 origin, dvec3 direction, double reach, std::uint32_t tags) const {
    std::vector<std::size_t> found;
    const Sphere* sphere = spheres_.data();
    for (std::size_t i = 0, count = spheres_.size(); i < count; ++i, ++sphere) {
      const double x = sphere->x - origin.x, y = sphere->y - origin.y, z = sphere->z - origin.z;
      const double along = x * direction.x + y * direction.y + z * direction.z;
      const double radius = sphere->radius + reach;
      if (x * x + y * y + z * z - along * along <= radius * radius && (tags_[i] & tags)) found.push_back(i);
    }
    return found;
  }

  struct Sphere {
    double x, y, z, radius;
  };
  std::vector<Sphere> spheres_;
  std::vector<std::uint32_t> tags_;
};

class Properties {
 public:
  explicit Properties(const ClassifiedScene& track) : packed_(track), reference_(packed_.scene) {}

  void check_rays() {
    const pdk_index& grid = *PDK_RECORD(pdk_index, static_cast<const pdk_scene*>(packed_.scene), PDK_INDEX, 0);
    const float cell = static_cast<float>(1U << grid.cell_shift) / grid.steps_per_unit[0];
    std::size_t hits = 0;
    for (int i = 0; i < 1200; ++i) {
      // Wheel rays, the same on cell borders, long ones, and ones from far outside.
      const vec3 direction =
          i % 4 < 2 ? glm::normalize(-kUp + static_cast<float>(i % 3) * 0.3F * any_direction()) : any_direction();
      const float length = std::array{1.0F, 30.0F, 600.0F, 5000.0F}[i % 4];
      vec3 origin = point_on_a_face() - direction * (length * share_(random_) * (i % 4 == 3 ? 1 : 1.3F));
      if (i % 4 == 1) origin.x = grid.origin[0] + std::round((origin.x - grid.origin[0]) / cell) * cell;
      const std::uint32_t tags = i % 5 == 0 ? PDK_GROUND : PDK_SOLID;
      const auto hit = packed_.scene.cast_ray(to_pdk(origin), to_pdk(direction), length, {tags});
      const auto [least, most] = reference_.cast(origin, glm::normalize(dvec3(direction)), length, tags);
      ASSERT_GE(hit ? hit->t : INFINITY, least) << i;
      ASSERT_LE(hit ? hit->t : INFINITY, most) << i;
      hits += hit ? 1 : 0;
    }
    EXPECT_GT(hits, 400U);
  }

  void check_boxes() {
    std::size_t total = 0;
    for (int i = 0; i < 400; ++i) {
      const mat3 axes = glm::mat3_cast(glm::angleAxis(6 * share_(random_), any_direction()));
      const vec3 half = vec3(0.8, 0.7, 1.1) * (i % 10 == 0 ? 12.0F : 1.0F);
      const pdk_box box{to_pdk(point_on_a_face() + any_direction() * (i % 50 == 0 ? 3000 : 1.2F)),
                        {to_pdk(axes[0]), to_pdk(axes[1]), to_pdk(axes[2])},
                        to_pdk(half)};
      std::vector<pdk_hit> hits(pdk_box_contacts(packed_.scene, &box, nullptr, nullptr, 0));
      pdk_box_contacts(packed_.scene, &box, nullptr, hits.data(), hits.size());
      std::set<Index> found;
      for (const pdk_hit& hit : hits) ASSERT_TRUE(found.insert(hit.triangle).second);
      // A long, thin triangle's normal is known less exactly in floats than its corners are.
      ASSERT_TRUE(std::ranges::includes(found, reference_.contacts(box, -0.05))) << i;
      ASSERT_TRUE(std::ranges::includes(reference_.contacts(box, 0.05), found)) << i;
      total += hits.size();
    }
    EXPECT_GT(total, 200U);
  }

  void check_shared_edges() {
    const Primitive mesh = weld(reference_.triangles);
    std::map<std::pair<Index, Index>, Index> apex_of;
    for (const Face& face : mesh.faces) {
      for (int e = 0; e < 3; ++e) apex_of[{face[e], face[(e + 1) % 3]}] = face[(e + 2) % 3];
    }
    std::size_t tried = 0;
    for (const auto& [edge, apex] : apex_of) {
      const auto other = apex_of.find({edge.second, edge.first});
      if (edge.first > edge.second || other == apex_of.end()) continue;
      const vec3 a = mesh.positions[edge.first];
      const vec3 b = mesh.positions[edge.second];
      const dvec3 left = area_normal({a, b, mesh.positions[apex]});
      const dvec3 right = area_normal({b, a, mesh.positions[other->second]});
      const vec3 up = glm::normalize(glm::normalize(left) + 0.4 * dvec3(any_direction()));
      // Past a sharp fold, or beside a sliver, a ray may truly miss.
      const double least_width = 0.25 * glm::distance(a, b);
      if (glm::distance(a, b) < 0.25F || glm::dot(left, dvec3(up)) < least_width ||
          glm::dot(right, dvec3(up)) < std::max(least_width, glm::length(right) / 2))
        continue;
      const vec3 target = glm::mix(a, b, 0.3F + 0.4F * share_(random_));
      const float distance = ++tried % 2 == 0 ? 0.5F : 300;
      ASSERT_TRUE(packed_.scene.cast_ray(to_pdk(target + up * distance), to_pdk(-up), distance + 0.1F,
                                         {PDK_SOLID | PDK_WATER}));
    }
    EXPECT_GT(tried, 300U);
  }

  void check_standing_on_the_ground() {
    for (int trial = 0; trial < 3000; ++trial) {
      vec3 point = point_on_a_face() + kUp;
      const std::optional<float> height = packed_.scene.ground_height(to_pdk(point));
      if (!height) continue;
      point.y = *height;
      ASSERT_NEAR(packed_.scene.ground_height(to_pdk(point)).value_or(-1e9F), *height, 0.01);
    }
  }

  void check_grid() const {
    ASSERT_TRUE(pdk_grid_slot(packed_.scene, 7));
    for (Index slot = 0; const pdk_pose* pose = pdk_grid_slot(packed_.scene, slot); ++slot) {
      EXPECT_NEAR(packed_.scene.ground_height(to_pdk(from_pdk(pose->position) + kUp)).value_or(-1e9F), pose->position.y,
                  0.01)
          << slot;
    }
  }

 private:
  vec3 any_direction() { return glm::normalize(vec3{normal_(random_), normal_(random_), normal_(random_)}); }
  vec3 point_on_a_face() {
    const Triangle& t = reference_.triangles[random_() % reference_.triangles.size()];
    const vec3 on_edge = glm::mix(t[0], t[1], share_(random_));
    return glm::mix(on_edge, t[2], share_(random_));
  }

  Packed packed_;
  Reference reference_;
  std::mt19937 random_{7};
  std::normal_distribution<float> normal_;
  std::uniform_real_distribution<float> share_;
};

void check_properties(const ClassifiedScene& track) {
  Properties properties(track);
  properties.check_rays();
  properties.check_boxes();
  properties.check_shared_edges();
  properties.check_standing_on_the_ground();
  properties.check_grid();
}

TEST(Queries, AgreeWithBruteForceOnTheDemo) {
  const TempDir dir;
  check_properties(load(dir.put_demo_game(), "tracks/meadow_R01", ImageNeed::none));
}

TEST(Queries, AgreeWithBruteForceOnTheSampleTracks) {
  REQUIRE_SAMPLES();
  for (const std::string code : {"desert_I02", "forest_I01", "ice_R01", "village_I01", "village_R01"}) {
    SCOPED_TRACE(code);
    check_properties(load(samples_dir() / "kartrider/game/Data", "tracks/" + code, ImageNeed::none));
  }
}

TEST(Queries, AHugeFaceAndAFarOneLeaveTheIndexSmallAndRight) {
  constexpr int kSide = 60;
  std::vector<Triangle> faces{{vec3(-3e5, -50, -3e5), vec3(0, -50, 3e5), vec3(3e5, -50, -3e5)},
                              {vec3(9e6, 0, 0), vec3(9e6, 0, 9), vec3(9e6 + 9, 0, 0)}};
  const auto corner = [](int x, int z) { return vec3(x, (x * 7 + z * 3) % 5 * 0.05, z); };
  for (int x = 0; x < kSide; ++x) {
    for (int z = 0; z < kSide; ++z) {
      faces.push_back({corner(x, z), corner(x, z + 1), corner(x + 1, z)});
      faces.push_back({corner(x + 1, z), corner(x, z + 1), corner(x + 1, z + 1)});
    }
  }
  Scene scene = scene_of({{"road", kFloor}});
  scene.meshes[0].primitives[0] = weld(faces);
  scene.meshes[0].primitives[0].material = 0;
  const ClassifiedScene level = classified(scene, builtin_rules("level"));
  EXPECT_LE(make_pack({&level, 1}, {.collision_only = true}).size(), 250 * faces.size());
  const Packed packed(level);
  EXPECT_NEAR(packed.scene.ground_height({30.01F, 1, 30.01F}).value(), corner(30, 30).y, 0.01);
  EXPECT_NEAR(packed.scene.ground_height({-1000, 1, 0}).value(), -50, 0.01);
  EXPECT_NEAR(packed.scene.ground_height({9e6 + 2, 1, 2}).value(), 0, 0.01);
  Properties(level).check_shared_edges();
}

TEST(Queries, TheVectorAndScalarPathsGiveTheSameBits) {
  const TempDir dir;
  ASSERT_EQ(paddock({"pack", dir.put_demo_game(), "-o", dir / "plain.pdk"}).status, 0);
  ASSERT_EQ(paddock({"pack", dir / "game", "-o", dir / "small.pdk", "--compress"}).status, 0);
  const Outcome vector = run({kBinaryDir / "answers-vector", dir / "plain.pdk"});
  EXPECT_EQ(vector.status, 0);
  EXPECT_EQ(run({kBinaryDir / "answers-scalar", dir / "plain.pdk"}).out, vector.out);
  EXPECT_EQ(run({kBinaryDir / "answers-narrow", dir / "plain.pdk"}).out, vector.out);
  EXPECT_EQ(run({kBinaryDir / "answers-vector", dir / "small.pdk"}).out, vector.out);
  EXPECT_THAT(run({kBinaryDir / "answers-scalar", dir / "small.pdk"}).out, HasSubstr("PDK_WITH_ZLIB"));
}

TEST(Queries, CopiedSourcesGiveTheSameBitsWhereGccWouldFuseMultiplications) {
  REQUIRE_RELEASE_BUILD();
  if (run({"grep", "-qw", "fma", "/proc/cpuinfo"}).status != 0) GTEST_SKIP() << "this processor has no FMA";
  const TempDir dir;
  ASSERT_EQ(paddock({"pack", dir.put_demo_game(), "--collision-only", "-o", dir / "a.pdk"}).status, 0);
  // The test's own program must ask the same questions as the other build of it.
  const std::string runtime = kSourceDir / "libscene/runtime";
  expect_succeeds({"gcc", "-std=c99", "-c", "-I", runtime, kSourceDir / "tests/runtime/answers.c", "-o", dir / "a.o"});
  std::vector<std::string> command{"gcc", "-O2", "-mfma", dir / "a.o", "-o", dir / "answers"};
  std::ranges::copy(files_under(runtime, ".c"), std::back_inserter(command));
  expect_succeeds(command);
  EXPECT_EQ(run({dir / "answers", dir / "a.pdk"}).out, run({kBinaryDir / "answers-vector", dir / "a.pdk"}).out);
}

TEST(Queries, AHitKnowsItsFaceAndFiltersByTagAndClass) {
  Scene scene = scene_of({{"ice", kFloor}, {"road", kFloor}, {"wall", kWall}});
  scene.nodes[0].transform.translation.y = 1;
  scene.materials[0].attributes = {{"surface", "slip"}};
  const Packed packed(classified(scene, builtin_rules("level")));
  const pdk_hit from_below = packed.scene.cast_segment({0.5, 0.5, 0.5}, {0.5, 2.5, 0.5}).value();
  EXPECT_EQ(from_pdk(from_below.point), vec3(0.5, 1, 0.5));
  EXPECT_EQ(from_pdk(from_below.normal), kUp);
  EXPECT_EQ(from_below.t, 0.25F);
  EXPECT_STREQ(pdk_class_name(packed.scene, from_below.material_class), "ice");
  EXPECT_STREQ(pdk_string(packed.scene, from_below.surface), "slip");

  const pdk_filter no_ice{.skip_classes = pdk_class_bit(packed.scene, "ice")};
  EXPECT_EQ(pdk_class_bit(packed.scene, "lava"), 0U);
  const pdk_range attributes = pdk_material_at(packed.scene, 0)->attributes;
  EXPECT_TRUE(pdk_find_attribute(packed.scene, attributes, "SURFACE"));
  for (const char* other : {"surf", "surfaces"}) EXPECT_FALSE(pdk_find_attribute(packed.scene, attributes, other));
  EXPECT_EQ(packed.scene.cast_ray({0.5, 9, 0.5}, {0, -1, 0}, INFINITY, no_ice).value().t, 9);
  EXPECT_FALSE(packed.scene.cast_ray({0.5, 9, 0.5}, {0, -1, 0}, INFINITY, {PDK_WALL}));
  EXPECT_EQ(packed.scene.ground_height({0.5, 1e9, 0.5}), 1);
  const pdk_box resting{{0.5, 1.5, 1}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0.5, 0.5, 0.5}};
  EXPECT_EQ(pdk_box_contacts(packed.scene, &resting, nullptr, nullptr, 0), 1U) << "touching counts";
  for (const float odd : {0.0F, NAN, INFINITY}) EXPECT_FALSE(packed.scene.cast_ray({odd, 9, odd}, {odd, 0, odd}, odd));
  EXPECT_FALSE(Packed({}).scene.cast_ray({0, 1, 0}, {1, -1, 0}, INFINITY));
}

TEST(Queries, ARayWithNoDirectionOrLengthFindsNothing) {
  const Packed packed(classified(scene_of({{"road", kFloor}}), builtin_rules("level")));
  const pdk_vec3 on_the_floor{0.25, 0, 0.5};
  for (const pdk_vec3 direction : {pdk_vec3{0, -1, 0}, pdk_vec3{1, -0.25, 0}}) {
    EXPECT_TRUE(packed.scene.cast_ray(on_the_floor, direction, 0));
    for (const float length : {-0.01F, -INFINITY, NAN})
      EXPECT_FALSE(packed.scene.cast_ray(on_the_floor, direction, length)) << length;
  }
  EXPECT_FALSE(packed.scene.cast_ray(on_the_floor, {0, 0, 0}, 1));
}

TEST(Queries, FindWaterAndTriggers) {
  const Packed level(load(kTestData / "omt/made-track.omt"));
  const pdk_vec3 in_the_pond{-10, 0.05, -15.3};
  EXPECT_NEAR(pdk_water_depth(level.scene, in_the_pond), 0.15, 1e-4);
  EXPECT_EQ(pdk_water_depth(level.scene, {-10, 0.3, -15.3}), 0);
  EXPECT_EQ(pdk_water_depth(level.scene, {-10, -5, -15.3}), 0) << "under the bed";
  std::uint32_t trigger = PDK_NONE;
  ASSERT_EQ(pdk_triggers_at(level.scene, in_the_pond, &trigger, 1), 1U);
  EXPECT_EQ(trigger, pdk_find(level.scene, PDK_TRIGGERS, "sndwaves"));
  EXPECT_EQ(pdk_triggers_at(level.scene, {-10, 3.1, -15.3}, nullptr, 0), 0U);
}

class Race : public ::testing::Test {
 protected:
  /// Moves through the middle of a gate, forwards or backwards.
  std::uint32_t pass(Index index, float sense = 1) {
    const Section& section = course.sections.at(index);
    const vec3 middle = section.line.front().position + kUp;
    return pdk_race_move(packed.scene, &race, to_pdk(middle - section.normal * sense),
                         to_pdk(middle + section.normal * sense));
  }

  TempDir dir;
  ClassifiedScene track = load(dir.put_demo_game(), "tracks/meadow_R01", ImageNeed::none);
  Course& course = *track.scene.course;
  Packed packed{track};
  pdk_race race{};
};

TEST_F(Race, CountsLapsOverEitherWayOfABranch) {
  ASSERT_TRUE(pdk_race_begin(packed.scene, 0, &race));
  EXPECT_EQ(pdk_respawn_pose(packed.scene, &race), pdk_grid_slot(packed.scene, 0));
  for (const bool shortcut : {false, true}) {
    EXPECT_EQ(pass(0), PDK_PASSED_GATE | PDK_BEGAN_LAP);
    for (Index at = 0; (at = shortcut ? course.sections[at].next.back() : course.sections[at].next.front()) != 0;) {
      ASSERT_EQ(pass(at), PDK_PASSED_GATE) << at;
      ASSERT_FALSE(race.wrong_way);
    }
  }
  EXPECT_EQ(race.lap, 2U);
  EXPECT_EQ(pass(0), PDK_PASSED_GATE | PDK_FINISHED);
}

TEST_F(Race, NeitherSkippingNorGoingBackAndForthGainsAnything) {
  pdk_race_begin(packed.scene, 1, &race);
  pass(0);
  EXPECT_EQ(pass(0, -1), PDK_WENT_BACK);
  EXPECT_TRUE(race.wrong_way);
  EXPECT_EQ(pass(0), PDK_PASSED_GATE);
  EXPECT_EQ(pass(2), 0U);
  pass(1);
  EXPECT_EQ(from_pdk(pdk_respawn_pose(packed.scene, &race)->position), course.sections[1].line[0].position);
  EXPECT_FALSE(race.finished);
}

TEST_F(Race, APointToPointCourseEndsAtItsFinish) {
  course.finish = 2;
  packed = Packed(track);
  pdk_race_begin(packed.scene, 1, &race);
  pass(0);
  pass(1);
  EXPECT_EQ(pass(2), PDK_PASSED_GATE | PDK_FINISHED);
}

TEST_F(Race, AnOpenCourseEndsAtItsLastGate) {
  course.sections[2].next.clear();
  course.sections.resize(3);
  packed = Packed(track);
  pdk_race_begin(packed.scene, 0, &race);
  EXPECT_EQ(pass(0), PDK_PASSED_GATE | PDK_BEGAN_LAP);
  EXPECT_EQ(pass(0, -1), PDK_WENT_BACK);
  EXPECT_EQ(pass(0), PDK_PASSED_GATE);
  EXPECT_EQ(pass(1), PDK_PASSED_GATE);
  EXPECT_EQ(pass(2), PDK_PASSED_GATE | PDK_FINISHED);
}

TEST_F(Race, AnInfiniteRayHitsNothing) {
  const float infinity = std::numeric_limits<float>::infinity();
  const pdk_vec3 above = to_pdk(course.grid[0].position + kUp);
  pdk_hit hit;
  ASSERT_TRUE(pdk_cast_ray(packed.scene, above, {0, -1, 0}, infinity, nullptr, &hit));
  for (const pdk_vec3 way : {pdk_vec3{0, -infinity, 0}, pdk_vec3{infinity, -1, 0}, pdk_vec3{1, -infinity, 1}})
    EXPECT_FALSE(pdk_cast_ray(packed.scene, above, way, 1, nullptr, &hit));
}

}  // namespace
}  // namespace paddock::test
