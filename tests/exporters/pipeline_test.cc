#include <atomic>

#include "paddock/pipeline/check.h"
#include "paddock/pipeline/export.h"
#include "paddock/pipeline/extract.h"
#include "paddock/pipeline/inspect.h"
#include "paddock/pipeline/pack.h"
#include "paddock/pipeline/report.h"
#include "support/support.h"

namespace paddock::test {
namespace {

/// Keeps what it hears, and cancels once `patience` items are done.
struct Listener final : Observer {
  void on_failure(const Error& error) override { failures.emplace_back(error.file()); }
  void on_message(MessageLevel level, std::string_view text) override {
    if (level == MessageLevel::warning) warnings.emplace_back(text);
  }
  void on_stage_begin(std::string_view activity, std::size_t items) override {
    stages.push_back(fmt::format("{} {}", activity, items));
  }
  void on_item_end() override { ++done; }
  bool is_cancelled() override { return done >= patience; }

  std::size_t patience = SIZE_MAX;
  std::size_t done = 0;
  std::vector<std::string> failures, warnings, stages;
};

class Pipeline : public ::testing::Test {
 protected:
  TempDir dir;
  fs::path data = dir.put_demo_game() / "Data";
  InputOptions input{.paths = {data}, .jobs = 1};
  Listener listener;
};

TEST_F(Pipeline, AnExportTellsTheObserverAndPrintsNothing) {
  fs::remove(data / "theme_common.rho");
  dir.put(data / "sound_bgm.rho", "not an archive");
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  const FolderResult result = export_scenes(input, {dir / "out"}, {}, listener);
  EXPECT_EQ(::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr(), "");

  EXPECT_EQ(result.done, 5U);
  EXPECT_THAT(listener.stages, ElementsAre("Opening 0", "Looking for scenes 0", "Exporting 5"));
  EXPECT_THAT(listener.warnings, Contains(HasSubstr("pad_boost")));
  EXPECT_THAT(listener.failures, ElementsAre(data / "sound_bgm.rho"));
  ASSERT_EQ(result.failures.size(), 1U);
  EXPECT_EQ(result.failures[0].offset(), 0U);
}

TEST_F(Pipeline, ACancelledExportKeepsWhatIsDoneAndTheNextFinishesIt) {
  listener.patience = 1;
  const FolderResult cancelled = export_scenes(input, {dir / "out"}, {}, listener);
  EXPECT_TRUE(cancelled.cancelled);
  EXPECT_EQ(files_under(dir / "out", ".glb").size(), 1U);
  listener.patience = SIZE_MAX;
  const FolderResult finished = export_scenes(input, {dir / "out"}, {}, listener);
  EXPECT_FALSE(finished.cancelled);
  EXPECT_EQ(finished.done, 5U);
  EXPECT_EQ(finished.unchanged, 1U);
}

TEST_F(Pipeline, ACancelledPackIsNotWritten) {
  listener.patience = 1;
  EXPECT_EQ(write_pack(input, {dir / "out/a.pdk"}, {}, listener).bytes, 0U);
  EXPECT_THAT(files_under(dir / "out"), IsEmpty());
}

TEST_F(Pipeline, EachRunReturnsWhatItDid) {
  input.only = {"comet"};
  const PackResult pack = write_pack(input, {dir / "a.pdk"}, {}, listener);
  EXPECT_EQ(pack.bytes, fs::file_size(dir / "a.pdk"));
  EXPECT_EQ(pack.scenes, 1U);
  EXPECT_EQ(write_report(input, {dir / "site"}, {}, listener).items.back().outputs.at(0).path, "index.html");
  EXPECT_EQ(extract_entries(input, {dir / "files"}, {}, listener).done, list_entries(input, listener).entries.size());
  EXPECT_TRUE(fs::exists(dir / "files/kart_/comet/model.1s"));
  EXPECT_EQ(check_inputs(input, listener).scenes.at(0).id, "karts/comet");
  EXPECT_THAT(listener.failures, IsEmpty());
}

TEST(SceneKinds, ComeFromTheGameOrTheFileAndNeverFromTheId) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  const auto kind_of = [](const fs::path& input, const std::string& id = {}) {
    return load(input, id, ImageNeed::none).scene.kind;
  };
  const std::map<std::string, SceneKind> kinds{
      {"tracks/meadow_R01", SceneKind::track}, {"tracks/meadow_R01.sky", SceneKind::sky},
      {"karts/comet", SceneKind::vehicle},     {"tracks/level1", SceneKind::track},
      {"tracks/level1.sky", SceneKind::sky},   {"props/trophy", SceneKind::model}};
  ASSERT_EQ(paddock({"pack", game, "-o", dir / "a.pdk", "--collision-only"}).status, 0);
  for (const auto& [id, kind] : kinds) {
    EXPECT_EQ(kind_of(game, id), kind) << id;
    EXPECT_EQ(kind_of(dir / "a.pdk", id), kind) << id;
  }
  EXPECT_EQ(kind_of(kTestData / "cfl/lamp.jm"), SceneKind::ragdoll);
  const fs::path night = dir.put("karts/night.sky.3ds", read_file(kTestData / "3ds/triangle.3ds"));
  EXPECT_EQ(kind_of(night), SceneKind::model);
  EXPECT_EQ(paddock({"census", night, "--rules", "level", "--json"}).json()["totals"]["collision"], 1);
}

}  // namespace
}  // namespace paddock::test
