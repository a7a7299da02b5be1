#include "edits/demo_mods.h"
#include "paddock/compare/compare.h"
#include "paddock/formats/pdkmod/pdkmod.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/images/codecs.h"
#include "support/glb_editing.h"

namespace paddock::test {
namespace {

constexpr vec3 kMiddleOfTheSquare(1000, 0, -1000);

class NewTracks : public DemoMods {
 protected:
  void put_circuit(const std::string& path, const std::string& title = "항구 Run",
                   vec3 middle = kMiddleOfTheSquare) const {
    dir.put(path, glb_with_route(square_circuit(middle), middle, [&](Json& gltf) {
              add_root_node(gltf, {{"name", "route [laps=4]"}});
              gltf["nodes"].push_back({{"name", fmt::format("title [\"{}\"]", title)}});
              add_root_node(gltf, {{"name", "paddock"}, {"children", {gltf["nodes"].size() - 1}}});
            }));
  }
  Pixels picture_in(const fs::path& game, const std::string& path) const {
    fs::remove_all(dir / "seen");
    EXPECT_EQ(paddock({"extract", game, "--only", path, "-o", dir / "seen"}).status, 0);
    return read_picture_file(dir / "seen" / path);
  }
};

TEST_F(NewTracks, OneFileBecomesAnArchiveWithRowsPicturesAndASky) {
  put_circuit("mod/track_/meadow_I07/track.glb");
  const fs::path game = repacked(mod);
  for (const char* region : {"kr", "cn"}) {
    const Scene track = load(game, "tracks/meadow_I07", ImageNeed::pixels, {.region = region}).scene;
    EXPECT_EQ(std::tie(track.menu.title, track.menu.mode, track.sky),
              std::tuple("항구 Run", "item", "tracks/meadow_I07.sky"));
    EXPECT_EQ(track.course.value().laps, 4);
    const Minimap& map = track.minimap.value();
    const auto alpha_at = [&](vec3 offset) {
      const vec3 point = kMiddleOfTheSquare + offset;
      const vec2 pixel = vec2(128) + (vec2(point.x, point.z) - map.centre) * map.scale;
      return map.image->pixels.at(static_cast<int>(pixel.x), static_cast<int>(pixel.y))[3];
    };
    EXPECT_EQ(alpha_at({90, 0, 0}), 255);
    EXPECT_EQ(alpha_at({0, 0, 0}), 0);
  }
  EXPECT_EQ(picture_in(game, "track_/meadow_I07/xt_trackCard.png").width, 352U);
  EXPECT_EQ(picture_in(game, "track_/meadow_I07/xt_trackThumb.png").height, 130U);

  const std::vector<rho::Mount> mounts = rho::read_mount_table(read_file(game / "aaa.pk"), "aaa.pk");
  const auto row = std::ranges::find(mounts, "track_meadow_I07.rho", &rho::Mount::file_name);
  ASSERT_NE(row, mounts.end());
  EXPECT_THAT(row->path, ElementsAre("track_", "meadow_I07"));
  const Json archive = paddock({"info", game / row->file_name, "--json"}).json()["inputs"][0];
  EXPECT_EQ(attribute_or_empty(row->attributes, "mediaSize"), archive["size"].dump());
  EXPECT_EQ(std::stoul(attribute_or_empty(row->attributes, "key")),
            std::stoul(archive["key"].get<std::string>(), nullptr, 16));

  const Json lap = paddock({"check", game, "--only", "meadow_I07", "--drive", "--json"}).json()["scenes"][0]["drive"];
  EXPECT_EQ(lap["lapped"], true);
  EXPECT_EQ(hashes_under(repacked(mod, game)), hashes_under(game));
  put_circuit("mod/track_/meadow_I07/track.glb", "Renamed");
  EXPECT_EQ(load(repacked(mod, game), "tracks/meadow_I07").scene.menu.title, "Renamed");
}

TEST_F(NewTracks, TheTwinOfACourseWithAFinishStartsThere) {
  put_circuit("mod/track_/meadow_R07/track.glb");
  const fs::path path = mod / "track_/meadow_R07/track.glb";
  const Bytes open =
      edited_glb(read_file(path), [](Json& gltf) { node_named(gltf, "route [")["name"] = "route [open]"; });
  for (const char* name : {"track.glb", "track_rvs.glb"}) dir.put(fs::path("mod/track_/meadow_R07") / name, open);
  const fs::path game = repacked(mod);
  const Course there = load(game, "tracks/meadow_R07").scene.course.value(),
               back = load(game, "tracks/meadow_R07.reverse").scene.course.value();
  const auto middle_of = [](const Course& course, Index gate) {
    return bounds_of(course.sections[gate].gate).centre();
  };
  ASSERT_NE(there.finish, 0U);
  EXPECT_THAT(middle_of(back, 0), IsNear(middle_of(there, there.finish), 0.01));
  EXPECT_THAT(middle_of(back, back.finish), IsNear(middle_of(there, 0), 0.01));
}

TEST_F(NewTracks, ACopyIsSharedWithoutAnyOfTheGamesOwnBytes) {
  dir.put("mod/track_/meadow_R07/track.glb", glb_of(kTrack));
  ASSERT_EQ(paddock({"mod", data, mod, "-o", dir / "copy.pdkmod"}).status, 0);
  const pdkmod::Reader shared(memory_source("copy.pdkmod", read_file(dir / "copy.pdkmod")));
  for (const pdkmod::Record& record : shared.records()) {
    EXPECT_TRUE(record.base || record.path.find("/xt_") != std::string::npos) << record.path;
  }
}

TEST_F(NewTracks, ABadIdOrPlaceIsRefusedWithTheRemedy) {
  put_circuit("mod/track_/medow_R02/track.glb");
  dir.put("mod/track_/medow_R02/xt_minimap.png", encode_png(Pixels(4, 4)));
  EXPECT_THAT(refusal(), HasSubstr("no theme \"medow\", and a new track's id must begin with one; rename the folder "
                                   "medow_R02, such as to meadow_R02"));
  fs::rename(mod / "track_/medow_R02", mod / "track_/meadow_mine");
  EXPECT_THAT(refusal(), HasSubstr("such as to meadow_R50"));
  fs::remove_all(mod);
  put_circuit("mod/track_/meadow_R02/track.glb", "a", vec3(0));
  EXPECT_THAT(refusal(), HasSubstr("move it by 1000 along X and 1000 along Y"));
  save("mod/track_/meadow_R02/track.glb", square_circuit(kMiddleOfTheSquare));
  EXPECT_THAT(refusal(), HasSubstr("a track needs a course"));
}

TEST_F(NewTracks, TheUsersOwnPicturesAndSkyAreKept) {
  put_circuit("mod/track_/meadow_R02/track.glb");
  dir.put("mod/track_/meadow_R02/xt_minimap.png", encode_png(Pixels(4, 4, {1, 2, 3, 255})));
  dir.put("mod/track_/meadow_R02/skydome.glb", glb_of("tracks/meadow_R01.sky"));
  const fs::path game = repacked(mod);
  EXPECT_EQ(picture_in(game, "track_/meadow_R02/xt_minimap.png").width, 4U);
  EXPECT_THAT(compare(load(data, "tracks/meadow_R01.sky"), load(game, "tracks/meadow_R02.sky")), IsEmpty());
}

TEST_F(NewTracks, TwoModsEachAddTheirOwn) {
  put_circuit("a/track_/meadow_R02/track.glb", "Two");
  put_circuit("b/track_/meadow_R03/track.glb", "Three");
  put_circuit("b/track_/meadow_R03/track_rvs.glb", "An earlier copy");
  const fs::path game = repacked(dir / "b");
  const auto start_of = [&](const char* id) { return load(game, id).scene.course.value().sections[0].normal; };
  EXPECT_THAT(start_of("tracks/meadow_R03.reverse"), IsNear(-start_of("tracks/meadow_R03"), 0.01));
  // Both change one old row too.
  for (const auto& [folder, laps] : {std::pair("a", "route [laps=7]"), {"b", "route [laps=8]"}}) {
    dir.put(fs::path(folder) / "track_/meadow_R01/track.glb",
            edited_glb(glb_of(kTrack), [name = laps](Json& gltf) { node_named(gltf, "route [")["name"] = name; }));
  }
  ASSERT_EQ(paddock({"mod", data, dir / "b", "-o", dir / "b.pdkmod"}).status, 0);
  const Outcome listed = paddock({"ls", data, "--scenes", "--mod", dir / "a", "--mod", dir / "b.pdkmod"});
  for (const char* words : {"Two", "Three", "meadow_R03.reverse"}) EXPECT_THAT(listed.out, HasSubstr(words));
  EXPECT_THAT(listed.err, HasSubstr("it gets the rows of both"));
  EXPECT_THAT(listed.err, HasSubstr("where both change one row"));
  EXPECT_THAT(paddock({"info", data, "--only", "meadow_R02", "--mod", dir / "a", "--mod", dir / "b", "--json"}).out,
              HasSubstr("\"laps\": 4"));
}

TEST_F(NewTracks, ACopyOfTheGamesOwnKeepsWhatTheEditorDropsAndIsSharedAsADifference) {
  dir.put("mod/track_/meadow_R02/track.glb", edited_glb(glb_of(kTrack), [](Json& gltf) { gltf.erase("animations"); }));
  ASSERT_EQ(paddock({"mod", data, mod, "-o", dir / "copy.pdkmod"}).status, 0);
  const Json entries =
      paddock({"mod", data, dir / "copy.pdkmod", "-o", dir / "again.pdkmod", "--json"}).json()["entries"];
  for (const Json& entry : entries) {
    if (entry["path"].get<std::string>().find("/xt_") == std::string::npos) {
      EXPECT_LT(entry["bytes"], 2000) << entry;
    }
  }
  const Scene copy = load(repacked(dir / "copy.pdkmod"), "tracks/meadow_R02").scene;
  const auto scrolls = [](const Animation& animation) {
    return std::ranges::count(animation.channels, ChannelPath::uv_offset, &Channel::path) > 0;
  };
  EXPECT_TRUE(std::ranges::any_of(copy.animations, scrolls));
  EXPECT_EQ(copy.menu.title, "");
}

TEST_F(NewTracks, ALooseGameGetsAFolder) {
  ASSERT_EQ(paddock({"extract", data, "-o", dir / "loose"}).status, 0);
  put_circuit("mod/track_/meadow_R02/track.glb");
  EXPECT_EQ(load(repacked(mod, dir / "loose"), "tracks/meadow_R02").scene.menu.title, "항구 Run");
}

TEST_F(NewTracks, AnOldTracksTitleCanBeChanged) {
  dir.put(kTrackFile,
          edited_glb(glb_of(kTrack), [](Json& gltf) { node_named(gltf, "title [")["name"] = "title [\"Mine\"]"; }));
  const fs::path game = repacked(mod);
  EXPECT_EQ(load(game, kTrack).scene.menu.title, "Mine");
  EXPECT_EQ(read_file(game / "track_meadow_R01.rho"), read_file(data / "track_meadow_R01.rho"));
}

TEST_F(NewTracks, OnlyANewOutlineDrawsTheMinimapAgain) {
  const std::string map = "track_/meadow_R01/xt_minimap.png";
  const auto move = [&](const char* name) {
    dir.put(kTrackFile, edited_glb(glb_of(kTrack), [&](Json& gltf) {
              move_node(node_named(gltf, name), {20, 0, 20});
            }));
  };
  move("fences");
  EXPECT_EQ(picture_in(repacked(mod), map), picture_in(data, map));
  move("bridge");
  const fs::path game = repacked(mod);
  EXPECT_NE(picture_in(game, map), picture_in(data, map));
  EXPECT_EQ(hashes_under(repacked(mod, game)), hashes_under(game));
  dir.put("mod/" + map, encode_png(Pixels(4, 4)));
  EXPECT_EQ(picture_in(repacked(mod), map).width, 4U);
}

TEST_F(NewTracks, ACourseThatOutgrowsItsMapGivesEveryVariantTheNewFrame) {
  put_circuit(kTrackFile);
  const fs::path game = repacked(mod);
  for (const char* id : {kTrack, "tracks/meadow_R01.reverse"})
    EXPECT_EQ(load(game, id).scene.minimap.value().centre, vec2(1000, -1000)) << id;
}

TEST_F(NewTracks, TheTwinGetsTheSameEditAndKeepsWhatIsItsOwn) {
  const std::string twin = "tracks/meadow_R01.reverse";
  const auto place_of = [](const Scene& scene, const char* name) {
    return scene.nodes[node_called(scene, name)].transform.translation;
  };
  Scene own = exported(twin);
  own.nodes[node_called(own, "jump pad")].transform.translation.y += 1;
  own.nodes[node_called(own, "start line")].name = "reversed line";
  save("first/track_/meadow_R01/track_rvs.glb", own);
  data = repacked(dir / "first");

  Scene edit = exported(kTrack);
  edit.nodes[node_called(edit, "bridge")].transform.translation.y += 0.25F;
  Node copy = edit.nodes[node_called(edit, "boost pad")];
  std::tie(copy.name, copy.transform.translation.x) = std::pair("second pad", 30.0F);
  edit.nodes.push_back(copy);
  edit.nodes[node_called(edit, "fences")].mesh = kNoIndex;
  edit.markers.back().pose.position.x += 2;
  edit.course.value().sections[3].tag = "flash";
  edit.course.value().laps = 5;
  save(kTrackFile, edit);
  repacked(mod);
  EXPECT_THAT(messages, HasSubstr("save a copy of this file as track_rvs.glb"));
  fs::copy(dir / kTrackFile, mod / "track_/meadow_R01/track_rvs.glb");

  const fs::path game = repacked(mod);
  const Scene before = load(data, twin).scene, after = load(game, twin).scene;
  EXPECT_EQ(place_of(after, "bridge").y, 0.25F);
  EXPECT_EQ(place_of(after, "second pad").x, 30);
  EXPECT_EQ(after.nodes[node_called(after, "fences")].mesh, kNoIndex);
  EXPECT_EQ(place_of(after, "jump pad").y, 1);
  EXPECT_NO_THROW(node_called(after, "reversed line"));
  EXPECT_NEAR(after.markers.back().pose.position.x, before.markers.back().pose.position.x + 2, 1e-3);
  EXPECT_EQ(after.course.value().laps, 5);
  EXPECT_EQ(std::ranges::count(after.course.value().sections, "flash", &Section::tag), 1);
  EXPECT_THAT(after.course.value().sections[0].normal, IsNear(before.course.value().sections[0].normal, 1e-3));
  EXPECT_EQ(paddock({"diff", game, repacked(mod, game), "--strict"}).status, 0);
}

}  // namespace
}  // namespace paddock::test
