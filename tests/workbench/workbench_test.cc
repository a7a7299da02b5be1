

#include "paddock/images/codecs.h"
#include "support/glb_editing.h"
#include "workbench/running_workbench.h"

namespace paddock::test {
namespace {

Bytes grey_png(std::uint32_t side) { return encode_png(Pixels(side, side, {128, 128, 128, 255})); }

class Workbench : public RunningWorkbench {
 protected:
  Json replace(const std::string& entry, const std::string& name, ByteView bytes) {
    post("choose-mod", {{"path", dir / "mod"}});
    return post("replace", {{"path", entry}, {"name", name}}, as_text(bytes));
  }
  std::uint32_t width_of_texture(const char* side = "after") {
    return decode_png(text_bytes(fetch("picture", {{"path", kTexture}, {"side", side}}).body), "picture").width;
  }
  std::string first_file(const std::string& query) { return get("files", {{"q", query}})["rows"].at(0)["path"]; }
};

TEST_F(Workbench, OneSearchFindsScenesAndFilesAndATextureLeadsToItsScenesAndBack) {
  EXPECT_EQ(get("scenes", {{"q", "blue COMET"}})["scenes"].at(0)["id"], "karts/cometBlue");
  // As a Mac spells it.
  EXPECT_EQ(first_file("\u1102\u1161\u1106\u116E"), kTexture);
  const Json top_rows = get("files")["rows"];
  EXPECT_EQ(top_rows.at(0)["path"], "Data");
  EXPECT_EQ(top_rows.at(0)["files"], paddock({"ls", game / "Data", "--json"}).json()["entries"].size());

  Json users;
  while (users.empty() || users["done"] != users["total"]) users = get("users", {{"path", kTexture}});
  ASSERT_EQ(users["scenes"].size(), 2U);
  EXPECT_EQ(users["scenes"][0]["title"], "Meadow Circuit");
  EXPECT_THAT(get("uses", {{"page", users["scenes"][0]["page"]}}).dump(), HasSubstr(kTexture));
}

TEST_F(Workbench, EachKindOfEntryHasItsPreview) {
  EXPECT_EQ(get("entry", {{"path", kTexture}})["is_picture"], true);
  EXPECT_EQ(width_of_texture(), 128U);
  EXPECT_THAT(get("entry", {{"path", first_file(".bml")}}).value("text", ""), HasSubstr("<?xml"));
  EXPECT_EQ(fetch("sound", {{"path", first_file(".flac")}}).body.substr(0, 4), "fLaC");
  const Json track = get("entry", {{"path", first_file("track.1s")}});
  EXPECT_EQ(Json({track["is_picture"], track.contains("text"), track["bytes"].size()}), Json({false, false, 2048}));
}

TEST_F(Workbench, ItsScenePagesAreThoseOfTheReport) {
  ASSERT_EQ(paddock({"report", game, "--only", "karts/comet", "-o", dir / "site"}).status, 0);
  for (const char* file : {"scenes/karts-comet.3d.js", "scenes/karts-comet.view.jpg", "viewer.js"})
    EXPECT_TRUE(fetch(file).body == read_text(dir / "site" / file)) << file;
  const fs::path texture = files_under(dir / "site/textures").at(0);
  EXPECT_TRUE(fetch("textures/" + texture.filename().string()).body == read_text(texture));
  EXPECT_EQ(decode_jpeg(text_bytes(fetch("card", {{"id", "karts/comet"}}).body), "card").width, 480U);
  EXPECT_THAT(fetch("scenes/props-crew-data-marshal.html").body, HasSubstr("hinge between"));
}

TEST_F(Workbench, OneBadArchiveSpoilsNothingElse) {
  dir.put("game/Data/track_meadow_R01.rho", "cut short");
  post("open", {{"path", game}});
  const Json list = get("scenes");
  EXPECT_THAT(list["failures"].dump(), HasSubstr("track_meadow_R01.rho"));
  EXPECT_THAT(list["scenes"].dump(), HasSubstr("karts/comet"));
  EXPECT_EQ(width_of_texture(), 128U);
  EXPECT_THAT(error_in(post("open", {{"path", dir / "absent"}})), HasSubstr("absent"));
  EXPECT_EQ(get("state")["game"], game.string());
}

TEST_F(Workbench, AReplacementShowsIsRefusedOrIsUndoneAndNothingIsLost) {
  EXPECT_EQ(error_in(replace(kTexture, "first.PNG", grey_png(8))), "");
  EXPECT_EQ(error_in(replace(kTexture, "second.jpg", encode_jpeg(Pixels(16, 16), 90))), "");
  const std::string revision = get("state")["revision"];
  for (const char* name : {"broken.tga", "broken.png", "broken.glb", "broken.wav"})
    EXPECT_THAT(error_in(replace(kTexture, name, text_bytes("not what it is called"))), HasSubstr(name));
  EXPECT_EQ(get("state")["revision"], revision);
  EXPECT_EQ(std::pair(width_of_texture("before"), width_of_texture()), std::pair(128U, 16U));

  const Json changes = get("changes")["items"];
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0]["path"], kTexture);
  post("undo", {{"file", changes[0]["file"]}});
  EXPECT_EQ(width_of_texture(), 128U);
  EXPECT_EQ(files_under(dir / "mod/.undone").size(), 2U);
}

TEST_F(Workbench, ADropTakesThePlaceOfAConvertedFileAndUndoLeavesTheArtistsOwn) {
  for (const char* name : {"나무다리.kra", "나무다리.png"})
    dir.put(fs::path("mod/theme_/meadow/texture") / name, grey_png(4));
  EXPECT_EQ(error_in(replace(kTexture, "a.png", grey_png(8))), "");
  const Json changes = get("changes");
  EXPECT_EQ(changes["failures"], Json::array());
  post("undo", {{"file", changes["items"].at(0)["file"]}});
  EXPECT_EQ(get("changes")["files"], Json::array({"theme_/meadow/texture/나무다리.kra"}));
  fs::rename(dir / "mod", dir / "moved");
  EXPECT_THAT(get("scenes")["failures"].dump(), HasSubstr((dir / "mod").string()));
}

TEST_F(Workbench, AnArchiveThatCannotBeWrittenTakesNoDrop) {
  EXPECT_THAT(error_in(replace(first_file(".canv"), "a.png", grey_png(4))),
              HasSubstr("cannot write this kind of archive"));
}

TEST_F(Workbench, DamagedSettingsAreKeptAside) {
  dir.put("data/workbench.json", "{,}");
  post("open", {{"path", game}});
  EXPECT_EQ(read_text(files_under(dir / "data", ".damaged").at(0)), "{,}");
  EXPECT_EQ(get("state")["recent"].size(), 1U);
}

TEST_F(Workbench, XmlAndAModelGoIntoTheModToo) {
  const std::string list = first_file("trackLocale@kr");
  std::string text = get("entry", {{"path", list}})["text"];
  text.insert(text.find("name=\"") + std::strlen("name=\""), "Edited ");
  EXPECT_EQ(error_in(replace(list, "names.xml", text_bytes(text))), "");
  EXPECT_THAT(get("entry", {{"path", list}}).value("text", ""), HasSubstr("Edited "));

  EXPECT_EQ(run_job({{"kind", "edit"}, {"chosen", {"karts/comet"}}, {"folder", dir / "work"}})["result"]["count"], 1);
  const Bytes wider = edited_glb(read_file(dir / "work/karts/comet.glb"), [](Json& gltf) {
    gltf["nodes"][0]["scale"] = {2, 1, 1};
  });
  EXPECT_EQ(error_in(replace(first_file("comet/model.1s"), "wide.glb", wider)), "");
  EXPECT_THAT(get("changes").dump(), HasSubstr(R"("file":"Data/kart_/comet/model.glb","scene":"karts/comet")"));
}

TEST_F(Workbench, AModIsSharedAndAFriendAppliesIt) {
  replace(kTexture, "a.png", grey_png(8));
  const Json shared = run_job({{"kind", "share"}, {"title", "Night"}, {"folder", dir / "out"}});
  ASSERT_EQ(shared["result"]["path"], (dir / "out/Night.pdkmod").string()) << shared;
  post("choose-mod", {{"path", dir / "friend"}});
  EXPECT_EQ(width_of_texture(), 128U);
  EXPECT_THAT(error_in(post("add-shared", {{"name", "bad.pdkmod"}}, "PK")), HasSubstr("bad.pdkmod"));
  EXPECT_EQ(error_in(post("add-shared", {{"name", "Night.pdkmod"}}, read_text(dir / "out/Night.pdkmod"))), "");
  EXPECT_EQ(width_of_texture(), 8U);
  EXPECT_EQ(run_job({{"kind", "repack"}, {"folder", dir / "repacked"}})["failures"], Json::array());
  EXPECT_TRUE(fs::exists(dir / "repacked/theme_meadow.rho"));
}

TEST_F(Workbench, ASelectionIsTakenOutAndNothingElse) {
  dir.put("game/[a].txt", "chosen");
  dir.put("game/a.txt", "other");
  dir.put("game/props/[a].txt", "other");
  post("open", {{"path", game}});
  run_job({{"kind", "convert"}, {"chosen", {"[a].txt", kTexture, "Data/kart_/cometBlue/"}}, {"folder", dir / "out"}});
  std::vector<std::string> names;
  for (const fs::path& file : files_under(dir / "out")) names.push_back(file.filename());
  EXPECT_THAT(names, ::testing::UnorderedElementsAre("[a].txt", "나무다리.png", "param.xml", "paddock-manifest.json"));
  for (const char* name : {"a.pdk", "a 2.pdk"})
    EXPECT_EQ(
        run_job(
            {{"kind", "pack"}, {"chosen", {"karts/comet"}}, {"title", "a"}, {"folder", dir / "out"}})["result"]["path"],
        (dir / "out" / name).string());
}

TEST_F(Workbench, ARuleAppliesAtOnceAndIsRemembered) {
  const auto is_solid = [&] {
    return fetch("scenes/karts-comet.html").body.find("By collision tag") != std::string::npos;
  };
  EXPECT_FALSE(is_solid());
  EXPECT_EQ(error_in(post("add-rule", {}, R"({"match": {"material": "*"}, "set": {"solid": true}})")), "");
  EXPECT_TRUE(is_solid());
  expect_fits_schema("rules", fetch("rules.json").body);
  EXPECT_EQ(workbench::Settings(dir / "data/workbench.json").project_of(game).rules.size(), 1U);
  post("remove-rule");
  EXPECT_FALSE(is_solid());
}

TEST_F(Workbench, TheGameIsDrivenByTheRules) {
  post("add-rule", {}, R"({"match": {"material": "*"}, "set": {"solid": false}})");
  const auto finishes_with = [&](const std::string& rules) {
    return run({kBinaryDir / "paddock-drive", game, "--scene", "meadow_R01", "--headless", "--autopilot", "--laps", "1",
                "--seconds", "30", "--json", "--rules", rules})
               .out.find(R"("finished":true)") != std::string::npos;
  };
  EXPECT_TRUE(finishes_with("kartrider"));
  EXPECT_FALSE(finishes_with(bench.workspace().input().rules));
}

TEST(WorkbenchJob, RunsOneAtATimeAndCanBeCancelled) {
  workbench::Job job;
  job.start("extract", [](Observer& observer) {
    const ObservedStage stage(observer, "Working", 3);
    observer.on_item_end();
    while (!observer.is_cancelled()) std::this_thread::yield();
    return Json();
  });
  while (job.state()["done"] != 1) std::this_thread::yield();
  EXPECT_THAT(error_of([&] { job.start("pack", {}); }), HasSubstr("still running"));
  job.cancel();
  while (job.state()["is_running"] == true) std::this_thread::yield();
  EXPECT_EQ(Json({job.state()["was_cancelled"], job.state()["total"]}), Json({true, 3}));
}

TEST(Promise, TheWorkbenchsFirstSettingsStillOpen) {
  const workbench::Settings settings(kTestData / "golden/workbench-v1.json");
  const workbench::Project project = settings.recent().at(0);
  EXPECT_EQ(std::tuple(project.game, project.mod, project.rules.size(), settings.language()),
            std::tuple("/games/카트라이더/Data", "/mods/night", 1U, "ko"));
}

TEST(WorkbenchPage, EachLanguageHasEveryText) {
  const Outcome checked = node("check-words.mjs", {kSourceDir});
  EXPECT_EQ(checked.status, 0) << checked.out << checked.err;
}

/// The browser finds a texture by a Korean name, and replaces it.
void expect_modded_in_a_browser(const fs::path& game, const std::string& texture) {
  const TempDir home;
  const auto before = hashes_under(game);
  const fs::path picture = home.put("magenta.png", encode_png(Pixels(64, 64, {255, 0, 255, 255})));
  const Outcome used = node("use-workbench.mjs", {kBinaryDir / "paddock", home.path(), game, texture, picture});
  if (used.status == 77) GTEST_SKIP() << "no Chromium; install it, or set PADDOCK_CHROMIUM";
  ASSERT_EQ(used.status, 0) << used.err;
  const Json seen = used.json();
  EXPECT_EQ(seen["problems"], Json::array());
  EXPECT_THAT(seen["wrong_folder"].get<std::string>(), HasSubstr("nothing here"));
  EXPECT_THAT(seen["leads_back"].get<std::string>(), HasSubstr(texture));
  EXPECT_THAT(seen["mod_in_game"].get<std::string>(), HasSubstr("never written to"));
  EXPECT_GT(seen["after"], seen["before"]);
  EXPECT_EQ(seen["follows"], seen["before"]);
  EXPECT_EQ(Json({seen["rule_applies"], seen["in_chinese"], seen["status"]}), Json({true, "文件", 0}));
  expect_fits_schema("rules", read_text(home / "rules.json"));
  ASSERT_EQ(
      paddock({"extract", home / "repacked", "--only", "*" + texture + "*", "--convert", "-o", home / "seen"}).status,
      0);
  EXPECT_EQ(read_picture_file(files_under(home / "seen", ".png").at(0)).at(0, 0), (Rgba{255, 0, 255, 255}));
  EXPECT_EQ(hashes_under(game), before);
}

TEST(WorkbenchPage, TheDemoIsModdedWithoutATerminal) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  expect_modded_in_a_browser(dir.put_demo_game(), "나무다리");
}

TEST(WorkbenchPage, SoIsTheSampleGame) {
  REQUIRE_RELEASE_BUILD();
  REQUIRE_SAMPLES();
  expect_modded_in_a_browser(samples_dir() / "kartrider/game", "점프01");
}

}  // namespace
}  // namespace paddock::test
