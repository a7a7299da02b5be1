#include "dismount/best_falls.h"
#include "paddock/ragdoll/fall.h"
#include "support/exported.h"
#include "support/glb_editing.h"

namespace paddock::test {
namespace {

Outcome paddock_dismount(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), kBinaryDir / "paddock-dismount");
  return run(arguments);
}

class RealFalls : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_SAMPLES();
    figure.emplace(load(samples_dir() / "cfl/real/porrasturvat-1.0.3/porrasturvat.dat").scene);
  }

  Json of_the_game = read_json(kTestData / "dismount/falls.json");
  std::optional<dismount::Figure> figure;
};

TEST_F(RealFalls, TheWorkedPushIsTheGamesAtEveryTick) {
  const dismount::Fall fall = simulate(*figure, {figure->find("kroppa"), 0.3, 0.2, 0.5});
  ASSERT_EQ(of_the_game["worked_push"].size(), 12U);
  for (const Json& row : of_the_game["worked_push"]) {
    const dismount::Moment& moment = fall.at(row["tick"]);
    for (const char* body : {"kroppa", "oikeajalkatera"}) {
      const auto [x, y, z] = row[body].get<std::array<double, 3>>();
      EXPECT_LT(glm::distance(moment.parts[figure->find(body)].placement.position, dvec3(x, y, z)), 1e-5) << row;
    }
    EXPECT_NEAR(moment.score, row["score"], 0.06) << row;
  }
}

TEST_F(RealFalls, AFinnishNameMayHaveItsAccents) { EXPECT_EQ(figure->find("Pää"), figure->find("head")); }

TEST_F(RealFalls, EveryTabledPushGivesTheGamesScore) {
  ASSERT_EQ(of_the_game["pushes"].size(), 26U);
  for (const Json& row : of_the_game["pushes"]) {
    const dismount::Fall fall =
        simulate(*figure, {figure->find(row["body"]), row["heading"], row["pitch"], row["meter"]});
    EXPECT_NEAR(fall.back().score, row["score"], row["score"].get<double>() / 1000) << row;
    EXPECT_EQ(fall.size() - 1, row["ticks"]) << row;
  }
}

TEST(Dismount, ABodyGoesByEitherNameAndIsPrintedInEnglish) {
  const TempDir dir;
  std::string figure = read_text(kTestData / "cfl/lamp.jm");
  const std::string own = dismount::Figure(load(kTestData / "cfl/lamp.jm").scene).parts[0].name;
  figure.replace(figure.find(own), own.size(), "oikeakasivarsi");
  const fs::path file = dir.put("a.jm", figure);

  const Outcome finnish = paddock_dismount({file, "--headless", "--push", "oikeakasivarsi"});
  EXPECT_THAT(finnish.out, ::testing::AllOf(HasSubstr("right upper arm"), Not(HasSubstr("oikea"))));
  for (const char* name : {"right upper arm", "Right-Upper_arm"})
    EXPECT_EQ(paddock_dismount({file, "--headless", "--push", name}).out, finnish.out);
  EXPECT_TRUE(paddock_dismount({file, "--headless", "--json"}).json()["damage"].contains("oikeakasivarsi"));
}

TEST(Dismount, TheMeterIsHardestAtTheStartAndEveryHalfTurn) {
  EXPECT_NEAR(dismount::meter_at(0.1), 0.4794, 1e-4);
  EXPECT_NEAR(dismount::meter_at(glm::pi<double>() / 5), 0, 1e-12);
  EXPECT_NEAR(dismount::meter_at(0.3 * glm::pi<double>()), 1, 1e-12);
}

TEST(Dismount, TheFiveBestFallsOfEachFigureAreKeptFromTheFirstVersionOn) {
  const TempDir dir;
  const SavedFile file(dir.put("dismount.json", read_text(kTestData / "golden/dismount-v1.json")), 1);
  dismount::Figure figure(load(kTestData / "cfl/lamp.jm").scene);
  const auto scores = [&] {
    std::vector<double> all;
    const dismount::BestFalls bests(file, figure);
    for (const dismount::BestFall& fall : bests.all()) all.push_back(fall.score);
    return all;
  };
  EXPECT_EQ(dismount::BestFalls(file, figure).all().at(0).push.heading, 0.25);
  for (const double score : {1, 900, 3, 3, 4, 2}) dismount::BestFalls(file, figure).add({score});
  EXPECT_THAT(scores(), ElementsAre(900, 500, 4, 3, 2));
  figure.parts[0].mass += 1;
  EXPECT_THAT(scores(), IsEmpty());
}

TEST(Dismount, ALoneBallFliesAsTheStepsFormulaSays) {
  Scene scene = scene_of({{"ball", kFloor}});
  scene.nodes[0].transform.translation.y = 3;
  scene.bodies = {{.shape = BodyShape::sphere, .mass = 24.576F}};
  const dismount::Figure figure(scene);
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
