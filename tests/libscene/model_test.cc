#include <random>

#include "paddock/passes/repair.h"
#include "paddock/passes/scale.h"
#include "paddock/passes/shapes.h"
#include "paddock/scene/id_pattern.h"
#include "paddock/scene/measure.h"
#include "paddock/scene/transform.h"
#include "paddock/scene/validate.h"
#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Glob, IgnoresCaseAndKnowsSetsAndEscapes) {
  EXPECT_TRUE(Glob("*ROAD*").matches("F_road00"));
  EXPECT_TRUE(Glob("?바닥").matches("눈바닥"));
  EXPECT_TRUE(Glob("[a-z]pointp").matches("Bpointp"));
  EXPECT_FALSE(Glob("[!a-z]x").matches("ax"));
  EXPECT_TRUE(Glob("a\\*").matches("a*"));
  EXPECT_FALSE(Glob("a\\*").matches("ab"));
  EXPECT_FALSE(Glob("road").matches("road "));
  EXPECT_TRUE(Glob("MÄKI").matches("ma\u0308ki"));
  EXPECT_FALSE(Glob("*a*a*a*a*a*a*a*a*a*b").matches(std::string(5000, 'a')));
}

TEST(Text, ControlCharactersAreShownAndKoreanIsWide) {
  EXPECT_EQ(printable("a\x1b[2J\n\xff"), "a\\x1b[2J\\x0a\uFFFD");
  EXPECT_EQ(display_width("점프a"), 5U);
  EXPECT_EQ(with_commas(1234567), "1,234,567");
  EXPECT_EQ(parse_number(" +1.5 "), 1.5);
  EXPECT_EQ(parse_number("1,5"), std::nullopt);
  EXPECT_EQ(parse_number("nan"), std::nullopt);
}

TEST(SplitBasis, RebuildsShearedMirroredAndFlatMatrices) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> entry(-3, 3);
  for (int trial = 0; trial < 300; ++trial) {
    dmat3 basis(1);
    for (int i = 0; i < 9; ++i) basis[i / 3][i % 3] = entry(random);
    if (trial % 5 == 0) basis[trial % 3] = dvec3(0);
    if (trial % 7 == 0) basis[1] = basis[2];
    const SplitBasis split = split_basis(basis);
    const dmat4 rebuilt = to_matrix(split.outer) * to_matrix({.rotation = split.inner.value_or(quat(1, 0, 0, 0))});
    for (int column = 0; column < 3; ++column) ASSERT_THAT(rebuilt[column], IsNear(basis[column], 1e-4)) << trial;
  }
  EXPECT_FALSE(split_basis(dmat3(0, 2, 0, -3, 0, 0, 0, 0, -1)).inner);
}

TEST(Repair, DropsBadFacesAndMendsTheRest) {
  Primitive primitive{.positions = {kFloor[0], kFloor[1], kFloor[2], vec3(NAN)},
                      .normals = {vec3(0), vec3(0, 5, 0), vec3(NAN), kUp},
                      .uvs = {vec2(INFINITY), vec2(1), vec2(1), vec2(1)},
                      .faces = {{0, 1, 2}, {0, 1, 3}, {0, 1, 9}}};
  Warnings warnings;
  repair(primitive, "mesh", warnings);
  EXPECT_THAT(primitive.faces, ElementsAre(Face{0, 1, 2}));
  EXPECT_THAT(primitive.normals, ElementsAre(kUp, kUp, kUp));
  EXPECT_EQ(primitive.uvs[0], vec2(0));
  EXPECT_EQ(warning_lines(warnings).size(), 3U);
}

TEST(Validate, NamesWhatIsUnsound) {
  const auto problem = [](const std::function<void(Scene&)>& damage) {
    Scene scene = scene_of({{"a", kFloor}});
    damage(scene);
    return error_of([&] { validate(scene); });
  };
  EXPECT_EQ(problem([](Scene&) {}), "no error");
  EXPECT_THAT(problem([](Scene& s) { s.nodes[0].parent = 0; }), HasSubstr("before its parent"));
  EXPECT_THAT(problem([](Scene& s) { s.meshes[0].primitives[0].faces[0][1] = 3; }), HasSubstr("missing vertex"));
  EXPECT_THAT(problem([](Scene& s) { s.materials[0].name = "\xff"; }), HasSubstr("UTF-8"));
  EXPECT_THAT(problem([](Scene& s) { s.nodes[0].transform.scale.x = NAN; }), HasSubstr("not finite"));
}

TEST(Scale, ChangesLengthsAndKeepsTheWayBack) {
  Scene scene = scene_of({{"a", kFloor}});
  scene.nodes[0].transform.translation = {10, 0, 0};
  scale_scene(scene, 0.5);
  const Bounds bounds = measure(scene).bounds;
  EXPECT_EQ(bounds.max, vec3(6, 0, 1));
  EXPECT_EQ(source_bounds(scene, bounds).max, vec3(12, 0, 2));
}

TEST(Shapes, FaceOutwards) {
  for (const Primitive& shape : {box_shape({1, 2, 3}), capsule_shape(1, 5), capsule_shape(1, 0)}) {
    for (const Face& face : shape.faces) {
      const Triangle triangle{shape.positions[face[0]], shape.positions[face[1]], shape.positions[face[2]]};
      ASSERT_GT(glm::dot(area_normal(triangle), dvec3(centroid(triangle))), 0);
      ASSERT_GT(glm::dot(area_normal(triangle), dvec3(shape.normals[face[0]])), 0);
    }
  }
}

TEST(IdPattern, MayLeaveOutTheFirstFolders) {
  for (const char* pattern : {"village_r01", "tracks/village_R01", "kr/tracks/village_R01", "vil*", "kr/*", "tr*/*01"})
    EXPECT_TRUE(IdPattern(pattern).matches("kr/tracks/village_R01")) << pattern;
  for (const char* pattern : {"R01", "acks/village_R01", "tracks", "tracks*", "x/kr/tracks/village_R01"})
    EXPECT_FALSE(IdPattern(pattern).matches("kr/tracks/village_R01")) << pattern;
  EXPECT_TRUE(IdPattern("van [big]").matches("vehicles/van [big]"));
}

}  // namespace
}  // namespace paddock::test
