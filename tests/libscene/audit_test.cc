#include "paddock/audit/audit.h"

#include "demo/demo_game.h"
#include "demo/modelling.h"
#include "paddock/classify/classify.h"
#include "paddock/scene/world_faces.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

/// Plants one defect in the demo's circuit, and finds it there.
class Audit : public ::testing::Test {
 protected:
  void plant_face(const Triangle& face) {
    Scene& scene = track.scene;
    const Index mesh = append(scene.meshes, {.primitives = {{.material = append(scene.materials, {.name = "zzz"}),
                                                             .positions = {face[0], face[1], face[2]},
                                                             .faces = {{0, 1, 2}}}}});
    scene.nodes.push_back({.name = "planted", .mesh = mesh, .solid = true});
    track.classification = classify(scene, builtin_rules("kartrider"));
  }

  void expect_finding(const std::string& kind, Severity severity, vec3 place, float tolerance = 0.01F) const {
    const std::vector<Finding> findings = audit(track);
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    ASSERT_NE(found, findings.end()) << kind;
    EXPECT_EQ(found->severity, severity);
    EXPECT_THAT(found->position, IsNear(place, tolerance));
  }

  Course& course() { return track.scene.course.value(); }
  vec3 middle_of_gate(Index gate) { return bounds_of(course().sections[gate].gate).centre(); }

  TempDir dir;
  ClassifiedScene track = load(dir.put_demo_game(), std::string(demo::kTrackId), ImageNeed::none);
};

TEST_F(Audit, FindsAStartWithNoGround) {
  course().grid[1].position.x += 5000;
  expect_finding("start_without_ground", Severity::warning, course().grid[1].position);
}

TEST_F(Audit, FindsARouteInTheAirAndItsGateLeftBehind) {
  std::vector<Pose>& line = course().sections[3].line;
  for (Pose& pose : line) pose.position.y += 300;
  expect_finding("route_without_ground", Severity::info, line[line.size() / 2].position, 20);
  expect_finding("gate_away_from_route", Severity::warning, middle_of_gate(3));
}

TEST_F(Audit, FindsGatesOutOfOrder) {
  std::swap(course().sections[1].gate, course().sections[2].gate);
  expect_finding("gates_swapped", Severity::warning, middle_of_gate(1));
  std::swap(course().sections[1].gate, course().sections[2].gate);
  course().sections[3].gate = course().sections[1].gate;
  expect_finding("gate_out_of_order", Severity::warning, middle_of_gate(3));
}

TEST_F(Audit, FindsTwoGatesThatAreSwappedHoweverFarApart) {
  for (const Index other : {3, 7}) {
    std::swap(course().sections[2].gate, course().sections[other].gate);
    expect_finding("gates_swapped", Severity::warning, middle_of_gate(2));
    std::swap(course().sections[2].gate, course().sections[other].gate);
  }
}

TEST_F(Audit, FindsAGateThatIsNarrowerThanItsRoad) {
  const vec3 middle = middle_of_gate(3);
  for (Triangle& triangle : course().sections[3].gate) {
    for (vec3& corner : triangle) corner = middle + (corner - middle) * vec3(0.1F, 1, 0.1F);
  }
  expect_finding("gate_too_narrow", Severity::warning, course().sections[3].line[0].position, 12);
}

TEST_F(Audit, FindsAGateThatHangsAboveItsRoad) {
  const float rise = course().sections[3].line[0].position.y + 4 - bounds_of(course().sections[3].gate).min.y;
  for (Triangle& triangle : course().sections[3].gate) {
    for (vec3& corner : triangle) corner.y += rise;
  }
  expect_finding("gate_too_high", Severity::warning, middle_of_gate(3));
}

TEST_F(Audit, FindsGroundThatFacesDownUnderTheRoute) {
  for (Mesh& mesh : track.scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      for (Face& face : primitive.faces) std::swap(face[1], face[2]);
    }
  }
  track.classification = classify(track.scene, builtin_rules("kartrider"));
  expect_finding("ground_faces_down", Severity::warning, middle_of_gate(0), 50);
}

TEST_F(Audit, FindsALoneFaceThatPointsDownAndHasNoClass) {
  plant_face({vec3(3000, 0, 0), vec3(3003, 0, 0), vec3(3000, 0, 3)});
  expect_finding("ground_faces_down", Severity::warning, {3001, 0, 1});
  expect_finding("unclassified", Severity::info, {3001, 0, 1});
}

TEST_F(Audit, FindsASolidWithNoAreaAndAMissingTexture) {
  plant_face({vec3(0, 50, 0), vec3(1, 50, 0), vec3(2, 50, 0)});
  track.scene.materials.back().texture_missing = true;
  expect_finding("zero_area_solid", Severity::info, {1, 50, 0});
  expect_finding("missing_texture", Severity::warning, {1, 50, 0});
}

/// A level, straight course with gates 40 wide at z = 0, 100 and 200, and a fence along each list of corners.
bool is_blocked_by(const std::vector<vec2>& corners, float height) {
  std::vector<NamedFace> faces{field()};
  for (std::size_t i = 1; i < corners.size(); ++i) {
    const vec3 from(corners[i - 1].x, 0, corners[i - 1].y), to(corners[i].x, 0, corners[i].y);
    faces.push_back({"barrier", {from, to, to + kUp * height}});
    faces.push_back({"barrier", {from, to + kUp * height, from + kUp * height}});
  }
  ClassifiedScene track = playground_scene(faces);
  std::vector<Section>& sections = track.scene.course.emplace().sections;
  for (const float z : {0.0F, 100.0F, 200.0F}) {
    if (!sections.empty()) sections.back().next = {static_cast<Index>(sections.size())};
    sections.push_back(
        {.gate = {{vec3(-20, 0, z), vec3(20, 0, z), vec3(0, 9, z)}}, .line = {{{0, 0, z}}, {{0, 0, z + 100}}}});
  }
  const std::vector<Finding> findings = audit(track);
  return std::ranges::count(findings, "route_blocked", &Finding::kind) > 0;
}

TEST(Passage, AWallAcrossTheRoadBlocksItAndAPostOrAnIslandDoesNot) {
  for (const float z : {50.0F, 100.0F, 101.0F}) {
    EXPECT_TRUE(is_blocked_by({{-400, z}, {400, z}}, 6)) << z;
    EXPECT_TRUE(is_blocked_by({{-400, z}, {400, z}}, 1)) << z;
    EXPECT_FALSE(is_blocked_by({{-1, z}, {1, z}}, 6)) << z;
  }
  EXPECT_FALSE(is_blocked_by({{-3, 90}, {3, 90}, {3, 140}, {-3, 140}, {-3, 90}}, 6));
}

TEST(Check, AdvertisingSlotsAreOneNoteEvenInAPack) {
  const TempDir dir;
  demo::Model model;
  for (const char* name : {"ad_start", "ad_board_a", "adobe"})
    model.add_mesh(model.root(), name, scene_of({{name, kFloor}}).meshes[0].primitives[0], name);
  const fs::path track = dir.put("track.1s", one_s::write(model.root()));
  ASSERT_EQ(paddock({"pack", track, "-o", dir / "a.pdk"}).status, 0);
  for (const fs::path& input : {track, dir / "a.pdk"}) {
    const std::vector<Finding> findings = audit(load(input));
    ASSERT_EQ(findings.size(), 2U);
    EXPECT_THAT(findings[0].message, HasSubstr("adobe"));
    EXPECT_THAT(findings[1].message, HasSubstr("ad_start, ad_board_a"));
    EXPECT_EQ(findings[1].severity, Severity::info);
  }
}

TEST(Check, TheDemoIsCleanAndOnlyDamageOrStrictFails) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  const Outcome clean = paddock({"check", game, "--strict"});
  EXPECT_EQ(clean.status, 0) << clean.out;
  EXPECT_THAT(clean.out, HasSubstr("0 findings, 0 failures"));

  fs::remove(game / "props/textures/trophy.png");
  EXPECT_EQ(paddock({"check", game}).status, 0);
  EXPECT_EQ(paddock({"check", game, "--strict"}).status, 1);

  dir.put("game/unused.png", std::string_view("\x89PNG\r\n\x1A\n and no more"));
  const Outcome damaged = paddock({"check", game, "--json"});
  EXPECT_EQ(damaged.status, 3);
  EXPECT_THAT(damaged.err, HasSubstr("unused.png"));
  EXPECT_EQ(damaged.json()["damaged_sha256"].size(), 1);
  expect_fits_schema("check", damaged.out);
}

TEST(Check, NamesTheArchivesThatTheGameListsAndLacks) {
  const TempDir dir;
  const fs::path data = dir.put_demo_game() / "Data";
  fs::rename(data / "track_meadow_R01.rho", data / "TRACK_MEADOW_R01.RHO");
  EXPECT_THAT(paddock({"check", data, "--json"}).json()["absent_archives"], IsEmpty());
  fs::remove(data / "TRACK_MEADOW_R01.RHO");
  const Outcome outcome = paddock({"check", data});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("not there: 1 archive (track_meadow_R01.rho)"));
  EXPECT_EQ(paddock({"check", data, "--json"}).json()["absent_archives"], Json::array({"track_meadow_R01.rho"}));
}

TEST(Check, AFileThatLostItsHeaderIsDamage) {
  const TempDir dir;
  dir.put("in/notes.txt", std::string_view("hello"));
  EXPECT_EQ(paddock({"check", dir / "in"}).status, 1);
  dir.put("in/good.3ds", read_file(kTestData / "3ds/triangle.3ds"));
  EXPECT_EQ(paddock({"check", dir / "in"}).status, 0);
  for (const std::string name : {"a.omt", "a.3DS", "a.cfl", "a.png"}) {
    for (const std::size_t size : {0, 64}) {
      const fs::path path = dir.put("in/" + name, Bytes(size));
      EXPECT_EQ(paddock({"check", dir / "in"}).status, 3) << name << size;
      EXPECT_EQ(paddock({"census", dir / "in"}).err.find(name) != std::string::npos, name != "a.png") << name << size;
      fs::remove(path);
    }
  }
}

TEST(Check, FindsAFlippedBitInAnArchive) {
  const TempDir dir;
  Bytes bytes = read_file(kTestData / "rho/Sample_V11.rho");
  EXPECT_EQ(paddock({"check", dir.put("Sample_V11.rho", bytes)}).status, 0);
  for (std::size_t i = bytes.size() / 2; i < bytes.size(); i += 64) bytes[i] ^= 1;
  EXPECT_NE(paddock({"check", dir.put("Sample_V11.rho", bytes)}).status, 0);
}

}  // namespace
}  // namespace paddock::test
