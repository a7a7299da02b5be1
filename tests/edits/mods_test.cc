#include <random>

#include "edits/demo_mods.h"
#include "paddock/formats/pdkmod/mod_layout.h"
#include "support/glb_editing.h"

namespace paddock::test {
namespace {

class Mods : public DemoMods {
 protected:
  void put_road(const std::string& folder, Rgba color) const {
    dir.put(folder + "/theme_/meadow/texture/start_line.png", encode_png(Pixels(8, 8, color)));
  }
  void move_bridge() const {
    dir.put(kTrackFile, edited_glb(glb_of(kTrack), [](Json& gltf) {
              move_node(node_named(gltf, "bridge"), {6, 0, 0});
            }));
  }
  Outcome share(const fs::path& changes) const { return paddock({"mod", data, changes, "-o", shared, "--json"}); }
  /// Of what the game shows under these flags.
  Rgba road_with(std::vector<std::string> flags, std::string* warnings = nullptr) const {
    fs::remove_all(dir / "seen");
    flags.insert(flags.begin(), {"extract", data, "--only", "start_line.png", "-o", dir / "seen"});
    const Outcome outcome = paddock(flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    if (warnings) *warnings = outcome.err;
    return read_picture_file(dir / "seen/theme_/meadow/texture/start_line.png").at(0, 0);
  }
  /// A mod that adds one file, with its list changed.
  void forge(const std::string& path, const std::function<void(Json&)>& edit = {}) const {
    const pdkmod::StoredChange change = pdkmod::store({path, to_bytes("text")});
    Json list = Json::parse(
        as_text(pdkmod::ZipReader(memory_source("a", pdkmod::write("a", {&change, 1}))).read("mod.json", SIZE_MAX)));
    if (edit) edit(list);
    dir.put("shared.pdkmod", pdkmod::write_zip(std::array{NamedBytes{"mod.json", to_bytes(list.dump())},
                                                          NamedBytes{"new/" + path, change.bytes}}));
  }

  fs::path shared = dir / "shared.pdkmod";
};

TEST_F(Mods, WhatIsTriedIsWhatIsShipped) {
  Scene scene = exported(kTrack);
  make_single_user(scene, node_called(scene, "home stretch"));
  Material& pad = material_on(scene, "home stretch");
  pad.name = "pad";
  pad.statement.material_class = "boost";
  save(kTrackFile, scene);
  put_road("mod", {1, 2, 3, 255});
  dir.put("mod/kart_/comet/note.txt", "new");
  const fs::path shipped = repacked(mod);

  const Json difference = paddock({"diff", shipped, data, "--mod", mod, "--json"}).json();
  ASSERT_EQ(difference["items"].size(), 0U) << difference;
  const auto race = [&](std::vector<std::string> input) {
    input.insert(input.begin(), {kBinaryDir / "paddock-drive", "--headless", "--autopilot", "--laps", "1", "--json"});
    return run(input).out;
  };
  EXPECT_EQ(race({data, "--mod", mod}), race({shipped}));
  EXPECT_NE(race({data, "--mod", mod}), race({data}));
}

TEST_F(Mods, TheLaterWinsAndBothAreNamed) {
  put_road("red", {255, 0, 0, 255});
  put_road("blue", {0, 0, 255, 255});
  ASSERT_EQ(share(dir / "blue").status, 0);
  std::string warnings;
  EXPECT_EQ(road_with({"--mod", dir / "red", "--mod", shared}, &warnings), (Rgba{0, 0, 255, 255}));
  EXPECT_THAT(warnings,
              HasSubstr(fmt::format("red and {} both change theme_/meadow/texture/start_line.png", shared.string())));
  EXPECT_EQ(road_with({"--mod", shared, "--mod", dir / "red"}), (Rgba{255, 0, 0, 255}));
}

TEST_F(Mods, AnExportFollowsItsModAndNeverReplacesIt) {
  const auto written = [&] {
    return paddock({"export", data, "--only", kTrack, "--mod", mod, "-o", dir / "out", "--json"}).json()["written"];
  };
  put_road("mod", {1, 2, 3, 255});
  EXPECT_EQ(written(), 2);
  EXPECT_EQ(written(), 0);
  put_road("mod", {3, 2, 1, 255});
  EXPECT_EQ(written(), 1);
  EXPECT_EQ(paddock({"extract", data, "--mod", mod, "-o", mod}).status, 2);
}

TEST_F(Mods, TheyFitTheFolderAboveTheGameAndMayLieInIt) {
  dir.put("game/mine/track_/meadow_R01/track.glb", glb_of(kTrack));
  dir.put("game/mine/theme/meadow/texture/start_line.png", encode_png(Pixels(8, 8)));
  const Json changes = paddock({"diff", dir / "game", dir / "game", "--mod", dir / "game/mine", "--json"}).json();
  ASSERT_EQ(changes["items"].size(), 1U) << changes;
  EXPECT_EQ(changes["items"][0]["path"], "Data/theme_/meadow/texture/start_line.png");
}

TEST_F(Mods, AnEditThatCannotBeShippedFailsWhenItIsTried) {
  Scene scene = exported(kTrack);
  scene.lights.push_back({append(scene.nodes, {.name = "Sun"})});
  save(kTrackFile, scene);
  const Outcome outcome = paddock({"ls", data, "--mod", mod});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("cannot be written: light \"Sun\""));
  EXPECT_EQ(share(mod).status, 1);
  EXPECT_FALSE(fs::exists(shared));
}

TEST_F(Mods, TheOtherGameTakesThemToo) {
  const fs::path archive = dir / "game/props/crew.cfl";
  ASSERT_EQ(paddock({"extract", archive, "--only", "*.jm", "-o", mod}).status, 0);
  std::string figure = read_text(mod / "data/marshal.jm");
  figure.insert(figure.find("<Mass>") + 6, "9");
  dir.put("mod/data/marshal.jm", figure);
  const auto fall = [&](std::vector<std::string> input) {
    input.insert(input.begin(), {kBinaryDir / "paddock-dismount", "--headless", "--json"});
    return run(input).out;
  };
  ASSERT_EQ(paddock({"repack", archive, mod, "-o", dir / "out"}).status, 0);
  EXPECT_EQ(fall({archive, "--mod", mod}), fall({dir / "out/crew.cfl"}));
  EXPECT_NE(fall({archive, "--mod", mod}), fall({archive}));
}

TEST_F(Mods, ASharedModIsSmallAndGivesTheSameArchives) {
  move_bridge();
  const Outcome outcome = share(mod);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expect_fits_schema("mod", outcome.out);
  EXPECT_LT(fs::file_size(shared), 8000U);
  expect_fits_schema("pdkmod",
                     std::string(as_text(pdkmod::ZipReader(disk_source(shared, "a")).read("mod.json", SIZE_MAX))));
  const fs::path game = repacked(shared);
  EXPECT_EQ(hashes_under(game), hashes_under(repacked(mod)));
  EXPECT_EQ(hashes_under(repacked(shared, game)), hashes_under(game));
  EXPECT_THAT(paddock({"info", shared}).out, HasSubstr("shared"));
}

TEST_F(Mods, ASharedModHoldsNothingOfWhatWasCopiedOrPaintedOn) {
  std::mt19937 random(1);
  Pixels noise(128, 128);
  for (Rgba& texel : noise.texels) texel = std::bit_cast<Rgba>(static_cast<std::uint32_t>(random()) | 0xFF000000);
  dir.put("noisy/theme_/meadow/texture/start_line.png", encode_png(noise));
  dir.put("noisy/theme_/meadow/texture/grass.png", encode_png(noise));
  data = repacked(dir / "noisy");

  ASSERT_EQ(
      paddock({"extract", data, "--only", "start_line.png", "--only", "grass.dds", "--convert", "-o", mod}).status, 0);
  dir.put("mod/track_/meadow_R01/renamed.png", read_file(mod / "theme_/meadow/texture/start_line.png"));
  for (const char* name : {"start_line.png", "grass.png"}) {
    Pixels pixels = read_picture_file(mod / "theme_/meadow/texture" / name);
    pixels.at(5, 5) = {255, 0, 0, 255};
    for (const char* folder : {"mod/theme_/meadow/texture/", "mod/track_/meadow_R01/"})
      dir.put(std::string(folder) + name, encode_png(pixels));
  }
  ASSERT_EQ(share(mod).json()["entries"].size(), 5U);
  EXPECT_LT(fs::file_size(shared), 3000U);
  EXPECT_EQ(hashes_under(repacked(shared)), hashes_under(repacked(mod)));
}

TEST_F(Mods, NorWhatTakesAnotherEntrysPlaceOrWasLeftInItsFolder) {
  ASSERT_EQ(paddock({"extract", data, "--only", "drift.wav", "-o", dir / "all"}).status, 0);
  dir.put("mod/sound_/fx/kart/crash.wav", read_file(dir / "all/sound_/fx/kart/drift.wav"));
  EXPECT_LT(share(mod).json()["entries"][0]["bytes"], 100);
  EXPECT_EQ(hashes_under(repacked(shared)), hashes_under(repacked(mod)));
  dir.put("mod/track_/meadow_R01/track.glb.txt", glb_of(kTrack));
  EXPECT_THAT(share(mod).err, HasSubstr("no program, export or backup"));
}

TEST_F(Mods, ASharedEntryIsNeverTakenForAConvertedOne) {
  const pdkmod::StoredChange change = pdkmod::store({"theme_/meadow/texture/asphalt.png", encode_png(Pixels(4, 4))});
  dir.put("shared.pdkmod", pdkmod::write("a", {&change, 1}));
  EXPECT_THAT(paddock({"diff", data, data, "--mod", shared}).out,
              HasSubstr("added    theme_/meadow/texture/asphalt.png\n1 added"));
}

TEST_F(Mods, OnAnotherVersionItNamesTheEntriesAndChangesNothing) {
  move_bridge();
  put_road("mod", {1, 2, 3, 255});
  ASSERT_EQ(share(mod).status, 0);
  put_road("patch", {9, 9, 9, 255});
  const Outcome outcome = paddock({"repack", repacked(dir / "patch"), shared, "-o", dir / "none"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("1 entry does not fit: theme_/meadow/texture/start_line.png is not as"));
  EXPECT_FALSE(fs::exists(dir / "none"));
}

TEST_F(Mods, AStrangersModReachesNothingOutside) {
  const auto expect_refused = [&](const std::string& words) {
    const Outcome outcome = paddock({"repack", data, shared, "-o", dir / "deep/out"});
    EXPECT_EQ(outcome.status, 1) << words;
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_FALSE(fs::exists(dir / "deep"));
  };
  for (const char* path :
       {"../x.txt", "/x.txt", "kart_/../../x.txt", "kart_\\..\\x.txt", "C:/x.txt", "kart_//x.txt", "kart_/\x1b.txt"}) {
    forge(path);
    expect_refused("a path inside the game");
  }
  for (const char* path : {"kart_/comet/d3d9.DLL", "kart_/comet/a.hta", "kart_/comet/model.glb"}) {
    forge(path);
    expect_refused("only the kinds of file that the game has");
  }
  forge("kart_/con/x.txt");
  expect_refused("unsafe on a disk");
  forge("kart_/comet/x.txt", [](Json& list) { list["entries"][0]["size"] = 1U << 30; });
  expect_refused("size");
  forge("kart_/comet/x.txt", [](Json& list) {
    list["entries"][0]["size"] = limits::kDecodedBytes;
    for (int i = 0; i < 5; ++i)
      (list["entries"][i + 1] = Json(list["entries"][0]))["path"] = fmt::format("kart_/{}.txt", i);
  });
  expect_refused("past the limit");
  forge("kart_/comet/x.txt", [](Json& list) { list["entries"][0]["sha256"] = std::string(64, '0'); });
  expect_refused("does not give the entry");
  forge("kart_/comet/x.txt", [](Json& list) { list["version"] = 2; });
  expect_refused("get a newer Paddock");
  forge("kart_/comet/x.txt");
  EXPECT_EQ(paddock({"repack", data, shared, "-o", dir / "deep/out"}).status, 0);
}

TEST_F(Mods, TheGoldenVersion1ModStillApplies) {
  const fs::path archive = kTestData / "rho/Sample_V11.rho";
  ASSERT_EQ(paddock({"extract", archive, "--mod", kTestData / "golden/mod-v1.pdkmod", "-o", dir / "out"}).status, 0);
  const Json expected = read_json(kTestData / "golden/mod-v1.json");
  for (const auto& [path, hash] : expected.items()) {
    const fs::path file = dir / "out" / path;
    EXPECT_EQ(
        sha256_hex(path.ends_with(".png") ? to_bytes(raw_bytes(read_picture_file(file).texels)) : read_file(file)),
        hash)
        << path;
  }
}

TEST_F(Mods, TheLooseTreeIsTheWholeModdedGame) {
  move_bridge();
  ASSERT_EQ(paddock({"repack", data, mod, "--loose", "-o", dir / "DataRaw"}).status, 0);
  for (const char* path : {"track/common/track@zz.bml", "kart_/comet/model.1s", "sound/fx/kart/drift.wav", "item"})
    EXPECT_TRUE(fs::exists(dir / "DataRaw" / path)) << path;
  // The list of archives is left out, and the manifest added.
  EXPECT_EQ(files_under(dir / "DataRaw").size(), paddock({"ls", data, "--json"}).json()["entries"].size());
  EXPECT_EQ(plain_census(dir / "DataRaw"), plain_census(repacked(mod)));
  EXPECT_NE(read_file(dir / "DataRaw/track/meadow_R01/track.1s"),
            read_file(dir / "DataRaw/track/meadow_R01/track_rvs.1s"));
}

}  // namespace
}  // namespace paddock::test
