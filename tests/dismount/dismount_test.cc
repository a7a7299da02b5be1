#include <regex>

#include "dismount/fall.h"
#include "support/exported.h"
#include "support/glb_editing.h"
#include "support/packed.h"

namespace paddock::test {
namespace {

Outcome paddock_dismount(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), kBinaryDir / "paddock-dismount");
  return run(arguments);
}

/// The game's own figures are in the tables of the notes that lie beside the samples.
class RealFalls : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_SAMPLES();
    if (!exists(notes)) GTEST_SKIP() << "no figures at " << notes;
    figure = std::make_unique<dismount::Figure>(
        Packed(load(samples_dir() / "cfl/real/porrasturvat-1.0.3/porrasturvat.dat")).scene);
  }

  /// The first word and the numbers after it, in each row that matches.
  std::vector<std::pair<std::string, std::vector<double>>> rows(const std::string& pattern) const {
    std::vector<std::pair<std::string, std::vector<double>>> found;
    std::istringstream text(read_text(notes));
    const std::regex wanted(pattern);
    for (std::string line; std::getline(text, line);) {
      if (!std::regex_search(line, wanted)) continue;
      std::ranges::replace_if(
          line, [](char c) { return c == '|' || c == '`' || c == ','; }, ' ');
      std::istringstream cells(line);
      cells >> found.emplace_back().first;
      for (double number = 0; cells >> number;) found.back().second.push_back(number);
    }
    return found;
  }

  fs::path notes = samples_dir() / "../formats/dismount-simulation.md";
  std::unique_ptr<dismount::Figure> figure;
};

TEST_F(RealFalls, TheWorkedPushIsTheGamesAtEveryTick) {
  const dismount::Fall fall = simulate(*figure, {figure->find("kroppa"), 0.3, 0.2, 0.5});
  const auto ticks = rows(R"(^\| \d+ \| -\d\.\d{6},)");
  ASSERT_EQ(ticks.size(), 12U);
  for (const auto& [tick, n] : ticks) {
    const dismount::Moment& moment = fall.at(std::stoi(tick));
    EXPECT_LT(glm::distance(moment.parts[figure->find("kroppa")].placement.position, dvec3(n[0], n[1], n[2])), 1e-5)
        << tick;
    EXPECT_LT(glm::distance(moment.parts[figure->find("oikeajalkatera")].placement.position, dvec3(n[3], n[4], n[5])),
              1e-5)
        << tick;
    EXPECT_NEAR(moment.score, n[6], 0.06) << tick;
  }
}

TEST_F(RealFalls, EveryTabledPushGivesTheGamesScore) {
  const auto pushes = rows(R"(^\| `[a-z]+` \| -?\d)");
  ASSERT_EQ(pushes.size(), 26U);
  for (const auto& [body, n] : pushes) {
    const dismount::Fall fall = simulate(*figure, {figure->find(body), n[0], n[1], n[2]});
    EXPECT_NEAR(fall.back().score, n[3], n[3] / 1000) << body;
    EXPECT_EQ(fall.size() - 1, n[4]) << body;
  }
}

TEST(Dismount, ALoneBallFliesAsTheStepsFormulaSays) {
  Scene scene = scene_of({{"ball", kFloor}});
  scene.nodes[0].transform.translation.y = 3;
  scene.bodies = {{.shape = BodyShape::sphere, .mass = 24.576F}};
  const dismount::Figure figure(Packed({scene}).scene);
  const dismount::Fall fall = simulate(figure, {.meter = 1});
  // 6144 for a fiftieth of a second gives it 5 units a second.
  EXPECT_THAT(fall[10].parts[0].placement.position - figure.parts[0].start.position,
              IsNear(dvec3(0, 1, -10 * 0.02 * 0.02 * 55), 1e-5));
  EXPECT_GT(fall.back().score, 0);
}

TEST(Dismount, ThrowsTheDemosFigureAndWritesTheFall) {
  const TempDir dir;
  ASSERT_EQ(paddock({"pack", dir.put_demo_game() / "props", "-o", dir / "a.pdk"}).status, 0);
  ASSERT_EQ(paddock({"pack", dir / "game/props", "--scale", "0.5", "-o", dir / "half.pdk"}).status, 0);
  const Outcome outcome = paddock_dismount(
      {dir / "a.pdk", "--push", "CHEST", "--heading", "0.3", "--headless", "--json", "--glb", dir / "out/a.glb"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expect_fits_schema("dismount", outcome.out);
  const Json result = outcome.json();
  double sum = 0;
  for (const double damage : result["damage"]) sum += damage;
  EXPECT_GT(sum, 1000);
  EXPECT_NEAR(result["score"], sum, 1e-6);
  EXPECT_EQ(paddock_dismount({dir / "half.pdk", "--push", "chest", "--heading", "0.3", "--headless", "--json"}).out,
            outcome.out);

  expect_valid_gltf(dir / "out");
  const Exported glb(dir / "out/a.glb");
  const Json& animation = glb.json()["animations"][0];
  EXPECT_EQ(animation["channels"].size(), 2 * result["damage"].size());
  EXPECT_NEAR(glb.values(animation["samplers"][0]["input"]).back(), 0.022 * result["ticks"].get<int>(), 1e-4);

  const auto save_fall = [&](const fs::path& file) {
    return paddock_dismount({dir / "a.pdk", "--headless", "--glb", file}).status;
  };
  EXPECT_EQ(save_fall(dir / "out/a.glb"), 0);
  EXPECT_EQ(save_fall(dir.put("theirs.glb", edited_glb(read_file(dir / "out/a.glb")))), 1);

  EXPECT_THAT(paddock_dismount({dir / "a.pdk", "--headless", "--push", "tail"}).err, HasSubstr("it has: chest"));
  EXPECT_EQ(paddock_dismount({dir / "a.pdk", "--headless", "--meter", "2"}).status, 2);
}

}  // namespace
}  // namespace paddock::test
