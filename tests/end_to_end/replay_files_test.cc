#include "support/replay_files.h"

#include "paddock/audit/driving_lines.h"
#include "paddock/driving/ghost.h"
#include "paddock/formats/kap/kap.h"
#include "paddock/formats/ksv/ksv.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/scene/transform.h"
#include "support/packed.h"

namespace paddock::test {
namespace {

/// Along the main line from just before the start, a point every `spacing`.
std::vector<vec3> laps_round(const Course& course, int laps, float spacing) {
  std::vector<vec3> corners;
  for (const Index gate : main_line(course)) {
    for (const Pose& pose : course.sections[gate].line) corners.push_back(pose.position + kUp * 0.5F);
  }
  std::vector<vec3> points{course.grid.at(0).position + kUp * 0.5F};
  for (std::size_t i = 0; i < laps * corners.size() + 2; ++i) {
    const vec3 goal = corners[i % corners.size()];
    while (glm::distance(points.back(), goal) > spacing)
      points.push_back(points.back() + spacing * glm::normalize(goal - points.back()));
  }
  return points;
}

TEST(KsvReplay, ASampleThatIsSpeltOutIsReadAsItsPageSays) {
  Bytes content = replay_content(12, "fen_R01_rvs", {{vec3(1)}});
  const Bytes sample{0x49, 0, 0x9C, 0x05, 0x57, 0x14, 0x03, 0x92, 0, 0, 0, 0, 0, 0, 0x10, 0x27, 0x81, 0};
  std::ranges::copy(sample, content.end() - std::ssize(sample));
  const Bytes file = rho::write_kr_data(content);
  const ksv::Sample read = ksv::read(file, "a.ksv").players.at(0).samples.at(0);
  EXPECT_DOUBLE_EQ(read.seconds, 7.3);
  EXPECT_THAT(z_up(read.position), IsNear(vec3(143.6, 520.7, 26.86), 1e-4));
  EXPECT_EQ(std::pair(read.boost, read.is_drifting), std::pair(1, true));
  const RecordedRace race = ksv::kFormat.recorded_race(*memory_source("a.ksv", file));
  EXPECT_EQ(race.track, "fen_R01.reverse");
  EXPECT_THAT(z_up(race.drivers.at(0).at(0).pose.forward), IsNear(vec3(0, 1, 0), 1e-5));
}

TEST(KsvReplay, EveryVersionConvertsToJsonThatNamesNobody) {
  const TempDir dir;
  const std::vector<vec3> first{{0, 5, 0}, {10, 20, -30}, {11, 21, -31}}, second{{-4, 2000, 8}};
  for (int version = 8; version <= 12; ++version) {
    const bool is_tall = version == 11;
    const Bytes content = replay_content(version, "fen_R01", {first, is_tall ? second : first}, is_tall);
    dir.put(fmt::format("in/{}.ksv", version), rho::write_kr_data(content));
    expect_every_truncation_fails(rho::write_kr_data(content), [](ByteView part) { ksv::read(part, "a.ksv"); });
  }
  ASSERT_EQ(paddock({"extract", dir / "in", "--convert", "-o", dir / "out"}).status, 0);
  std::vector<fs::path> converted = files_under(dir / "out", ".json");
  std::erase(converted, dir / "out/paddock-manifest.json");
  ASSERT_EQ(converted.size(), 5U);
  for (const fs::path& path : converted) {
    EXPECT_THAT(read_text(path), Not(HasSubstr("secret")));
    const Json json = read_json(path);
    EXPECT_EQ(json["track"], "fen_R01");
    EXPECT_EQ(json["best_time"], 61.25);
    EXPECT_EQ(json["players"][0]["kart"], json["version"] >= 10 ? 103 : 102);
    // The first is from before the kart was placed.
    EXPECT_EQ(json["players"][0]["samples"][0]["time"], 0.1);
    EXPECT_EQ(vec3_of(json["players"][0]["samples"][0]["position"]), first[1]);
    EXPECT_EQ(vec3_of(json["players"][1]["samples"][0]["position"]), json["version"] == 11 ? second[0] : first[1]);
  }
}

TEST(KsvReplay, TheBestLapOfAnyDriverIsTheGhost) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  const ClassifiedScene meadow = load(game, "tracks/meadow_R01", ImageNeed::none);
  const Course& course = meadow.scene.course.value();
  const Bytes file =
      rho::write_kr_data(replay_content(12, "meadow_R01", {laps_round(course, 2, 2), laps_round(course, 1, 4)}));
  const Packed packed(meadow);
  drive::Ghost ghost;
  for (const auto& poses : ksv::kFormat.recorded_race(*memory_source("a.ksv", file)).drivers)
    ghost.watch(drive::Track(packed.scene), poses);
  EXPECT_NEAR(ghost.lap_seconds().value(), main_line_length(course) / 40, 0.3);

  ClassifiedScene sprint = meadow;
  sprint.scene.course->finish = main_line(course).at(10);
  const Packed packed_sprint(sprint);
  drive::Ghost sprinter;
  sprinter.watch(drive::Track(packed_sprint.scene),
                 ksv::kFormat.recorded_race(*memory_source("a.ksv", file)).drivers[1]);
  EXPECT_LT(sprinter.lap_seconds().value(), *ghost.lap_seconds() / 2);

  // The replay names its track.
  const Outcome outcome = run({kBinaryDir / "paddock-drive", game, "--ghost", dir.put("a.ksv", file), "--headless",
                               "--seconds", "0.1", "--record", dir / "run.json"});
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(read_json(dir / "run.json")["scene"], "tracks/meadow_R01");
  EXPECT_THAT(
      run({kBinaryDir / "paddock-drive", game, "--scene", "level1", "--ghost", dir / "a.ksv", "--headless"}).err,
      HasSubstr("meadow_R01"));
}

TEST(DriversLines, OneThatMissesAGateOrLeavesTheGroundIsFound) {
  const TempDir dir;
  ClassifiedScene meadow = load(dir.put_demo_game(), "tracks/meadow_R01", ImageNeed::none);
  const std::vector<vec3> line = laps_round(meadow.scene.course.value(), 2, 3);
  const auto kinds_for = [&](const std::vector<vec3>& points) {
    std::vector<std::string> kinds;
    for (const Finding& finding : DrivingLineAudit(meadow).check("a", points)) kinds.emplace_back(finding.kind);
    return kinds;
  };
  EXPECT_THAT(kinds_for(line), IsEmpty());
  EXPECT_THAT(kinds_for({line.begin(), line.begin() + std::ssize(line) / 5}), ElementsAre("line_off_course"));
  EXPECT_THAT(kinds_for({}), ElementsAre("line_off_course"));
  std::vector<vec3> high = line;
  for (vec3& point : high) point.y += 200;
  EXPECT_THAT(kinds_for(high), ElementsAre("line_off_course", "line_off_ground"));
  for (Triangle& facet : meadow.scene.course->sections.at(2).gate) {
    for (vec3& corner : facet) corner.y += 100;
  }
  EXPECT_THAT(kinds_for(line), Contains("line_misses_gate"));
}

TEST(DriversLines, CheckHoldsEachAgainstItsTrack) {
  const TempDir dir;
  ASSERT_EQ(paddock({"extract", dir.put_demo_game() / "Data", "-o", dir / "tree"}).status, 0);
  dir.put("tree/track_/common/aiPath/meadow_R01_1.kap", kap::write({{{0, 0, 500}, {9, 0, 500}}}));
  const Outcome outcome = paddock({"check", dir / "tree", "--only", "meadow_R01"});
  EXPECT_THAT(outcome.out,
              ::testing::AllOf(HasSubstr("the ground: 1 of 2"), HasSubstr("meadow_R01_1.kap passes no gate")));
}

TEST(DriversLines, AFileHasTheSizeAndTheStampsOfItsPage) {
  const Bytes content = rho::read_kr_data(kap::write({{{1, 2, 3}, {4, 5, 6}}, {1}}), "a.kap");
  EXPECT_EQ(content.size(), 21U + 12 * 2 + 2);
  EXPECT_THAT(std::span(content).first(4), ElementsAre(0x80, 0x04, 0x25, 0x1C));
  EXPECT_THAT(std::span(content).subspan(9, 4), ElementsAre(0x37, 0x02, 0x46, 0x07));
  expect_every_truncation_fails(content, [](ByteView part) { kap::read(rho::write_kr_data(to_bytes(part)), "a.kap"); });
}

}  // namespace
}  // namespace paddock::test
