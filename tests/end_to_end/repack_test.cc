#include "paddock/api.h"
#include "paddock/audio/wav.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/cfl/cfl.h"
#include "paddock/formats/one_s/one_s.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho5/rho5.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/scene/world_faces.h"
#include "support/glb_editing.h"
#include "support/models.h"

namespace paddock::test {
namespace {

std::map<std::string, Bytes> entries_of(const fs::path& input) {
  const api::Input opened(input);
  std::map<std::string, Bytes> entries;
  for (const api::Entry& entry : opened.entries()) entries[entry.path] = opened.read(entry.path);
  return entries;
}

class Repack : public ::testing::Test {
 protected:
  Outcome repack(const fs::path& input) const { return paddock({"repack", input, dir / "changes", "-o", dir / "out"}); }

  /// The demo game with what has been repacked copied over it.
  fs::path modded_game() const {
    fs::copy(dir / "game/Data", dir / "modded", fs::copy_options::overwrite_existing | fs::copy_options::recursive);
    fs::copy(dir / "out", dir / "modded", fs::copy_options::overwrite_existing | fs::copy_options::recursive);
    return dir / "modded";
  }

  fs::path repack_track(const std::string& file, const std::function<void(Json&)>& edit) const {
    const std::string id = file == "track" ? "tracks/meadow_R01" : "tracks/meadow_R01.reverse";
    if (!fs::exists(dir / "game")) dir.put_demo_game();
    paddock({"export", dir / "game/Data", "--only", id, "--collision", "editable", "-o", dir / "export"});
    fs::path glb = dir.put("changes/track_/meadow_R01/" + file + ".glb",
                           edited_glb(read_file(dir / "export" / (id + ".glb")), edit));
    const Outcome outcome = repack(dir / "game/Data");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return glb;
  }

  TempDir dir;
};

TEST_F(Repack, ChangesAndAddsInArchivesOfOtherWritersAndCopiesAnUnchangedOne) {
  std::vector<fs::path> archives = files_under(kTestData / "rho", ".rho");
  for (const char* kind : {".rho5", ".cfl"})
    archives.push_back(files_under(kTestData / (kind[1] == 'r' ? "rho" : "cfl"), kind).at(0));
  archives.push_back(dir.put("own.cfl", cfl::write(std::array{NamedBytes{"a/b", Bytes(9, 1)}, NamedBytes{"c", {2}}})));
  for (const fs::path& archive : archives) {
    SCOPED_TRACE(archive);
    for (const char* folder : {"changes", "out"}) fs::remove_all(dir / folder);
    ASSERT_EQ(paddock({"extract", archive, "-o", dir / "changes"}).status, 0);
    const fs::path written = dir / "out" / archive.filename();
    ASSERT_EQ(repack(archive).status, 0);
    EXPECT_EQ(read_file(written), read_file(archive));

    std::map<std::string, Bytes> expected = entries_of(archive);
    for (const std::string& path : {std::string("new/도로.ogg"), std::string("added.longer")})
      dir.put("changes/" + path, expected[path] = Bytes(700, 7));
    const auto plain = std::ranges::find_if(expected, [&](const auto& entry) {
      return !has_extension_among(entry.first, "bml xml png dds tga ogg jm 3ds jpg wav longer");
    });
    ASSERT_NE(plain, expected.end());
    dir.put("changes/" + plain->first, plain->second = Bytes(3000, 5));
    const Outcome outcome = repack(archive);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(entries_of(written), expected);
  }
}

TEST_F(Repack, AWholeConvertedGameHoldsNoChange) {
  const fs::path game = dir.put_demo_game() / "Data";
  ASSERT_EQ(paddock({"extract", game, "--convert", "-o", dir / "changes"}).status, 0);
  // Other versions and processors write other bytes for the same pixels.
  const fs::path png = files_under(dir / "changes/theme_", ".png").at(0);
  const Bytes other = encode_png(decode_png(read_file(png), "a.png"), ImageAlpha::translucent);
  ASSERT_NE(other, read_file(png));
  dir.put(png, other);
  const Outcome outcome = repack(game);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("nothing in"));
}

TEST_F(Repack, OfTwoFilesForOneEntryTheFirstByNameIsUsed) {
  const Pixels red(4, 4, {255, 0, 0, 255}), blue(4, 4, {0, 0, 255, 255});
  const fs::path archive =
      dir.put("a.rho", rho::write("a.rho", 1, std::array{NamedBytes{"t.tga", encode_tga(Pixels(4, 4))}}));
  dir.put("changes/t.png", encode_png(red));
  dir.put("changes/t.tga.png", encode_png(blue));
  const Outcome outcome = repack(archive);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("t.png changes the same entry, and is used instead"));
  EXPECT_EQ(decode_image(entries_of(dir / "out/a.rho").at("t.tga"), "t.tga"), red);
}

TEST_F(Repack, UndoesConversionsAndUpdatesTheListOfArchives) {
  const Pixels grey(8, 4, {9, 9, 9, 255}), red(16, 8, {255, 0, 0, 255});
  Bytes dds = encode_dds(grey, DdsFormat::dxt3);
  dds[28] = 2;
  dds.resize(dds.size() + 16);
  const XmlElement row{
      "RhoFolder", "", {{"name", "a"}, {"fileName", "theme_a.rho"}, {"dataHash", "0"}, {"mediaSize", "0"}}};
  dir.put("in/aaa.pk",
          rho::write_mount_table({"PackFolder", "", {}, {{"PackFolder", "", {{"name", "theme"}}, {row}}}}));
  dir.put("in/theme_a.rho", rho::write("theme_a.rho", 1,
                                       std::array{NamedBytes{"d.dds", dds}, NamedBytes{"t.tga", encode_tga(grey)},
                                                  NamedBytes{"list.bml", bml::write({"a"})},
                                                  NamedBytes{"text.xml", to_utf16le("\uFEFF<a/>")},
                                                  NamedBytes{"kr.xml", to_bytes("<a b='\xB5\xB5'/>")}}));
  const auto before = hashes_under(dir / "in");
  for (const char* name : {"d.png", "t.png"}) dir.put(fs::path("changes/theme_/a") / name, encode_png(red));
  for (const char* name : {"list.xml", "text.xml", "kr.xml"})
    dir.put(fs::path("changes/theme_/a") / name, "<a b='로'/>");
  dir.put("changes/misplaced.png", encode_png(red));
  const Outcome outcome = repack(dir / "in");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("misplaced.png: no archive"));
  EXPECT_EQ(hashes_under(dir / "in"), before);

  std::map<std::string, Bytes> entries = entries_of(dir / "out/theme_a.rho");
  EXPECT_EQ(decode_dds(entries["d.dds"], "f"), red);
  EXPECT_EQ(as_text(entries["d.dds"]).substr(84, 4), "DXT3");
  EXPECT_EQ(entries["d.dds"].size(), 128U + 16 * (8 + 2 + 1 + 1 + 1));
  EXPECT_EQ(decode_tga(entries["t.tga"], "f"), red);
  EXPECT_EQ(bml::read(entries["list.bml"], "f").attribute("b"), "로");
  EXPECT_EQ(entries["text.xml"], to_utf16le("\uFEFF<a b='로'/>"));
  EXPECT_EQ(as_text(entries["kr.xml"]), "<a b='\xB7\xCE'/>");
  const Attributes mount = rho::read_mount_table(read_file(dir / "out/aaa.pk"), "f").at(0).attributes;
  const ArchivePtr archive = rho::open(disk_source(dir / "out/theme_a.rho", "f"), "theme_a.rho");
  EXPECT_EQ(attribute_or_empty(mount, "mediaSize"), std::to_string(fs::file_size(dir / "out/theme_a.rho")));
  EXPECT_EQ(attribute_or_empty(mount, "dataHash"), std::to_string(rho::data_hash_of(*archive).value()));
}

TEST_F(Repack, TwoRunsIntoOneFolderLeaveARightListOfArchives) {
  XmlElement list{"PackFolder", "", {{"name", "theme"}}};
  for (const std::string name : {"a", "b"}) {
    const std::string file = fmt::format("theme_{}.rho", name);
    dir.put("in/" + file, rho::write(file, 1, std::array{NamedBytes{"old.txt", {1}}}));
    list.children.push_back({"RhoFolder", "", {{"name", name}, {"fileName", file}, {"mediaSize", "0"}}});
  }
  dir.put("in/aaa.pk", rho::write_mount_table({"PackFolder", "", {}, {list}}));
  for (const char* file : {"changes/theme_/a/new.txt", "changes/theme_/b/new.txt"}) {
    fs::remove_all(dir / "changes");
    dir.put(file, "new");
    ASSERT_EQ(repack(dir / "in").status, 0);
  }
  const auto mounts = rho::read_mount_table(read_file(dir / "out/aaa.pk"), "f");
  ASSERT_EQ(mounts.size(), 2U);
  for (const auto& mount : mounts) {
    EXPECT_EQ(attribute_or_empty(mount.attributes, "mediaSize"),
              std::to_string(fs::file_size(dir / "out" / attribute_or_empty(mount.attributes, "fileName"))));
  }
}

TEST_F(Repack, SaysWhenAnArchiveNoLongerHasAnEarlierRunsChange) {
  const fs::path archive =
      dir.put("a.rho", rho::write("a.rho", 1, std::array{NamedBytes{"one", {1}}, NamedBytes{"two", {2}}}));
  dir.put("changes/one", "new");
  ASSERT_EQ(repack(archive).status, 0);
  fs::rename(dir / "changes/one", dir / "changes/two");
  EXPECT_THAT(repack(archive).err, HasSubstr("a.rho no longer has an earlier run's changes to one;"));
}

TEST_F(Repack, WhatExtractWroteAndNobodyTouchedIsNoChangeEvenToAnotherVersionOfTheGame) {
  const auto version = [&](const char* folder, std::uint8_t first, std::uint8_t second) {
    return dir.put(fs::path(folder) / "a.rho",
                   rho::write("a.rho", 1, std::array{NamedBytes{"first", {first}}, NamedBytes{"second", {second}}}));
  };
  ASSERT_EQ(paddock({"extract", version("old", 1, 1), "-o", dir / "changes"}).status, 0);
  dir.put("changes/second", Bytes{9});
  ASSERT_EQ(repack(version("new", 2, 2)).status, 0);
  EXPECT_EQ(entries_of(dir / "out/a.rho"), (std::map<std::string, Bytes>{{"first", {2}}, {"second", {9}}}));
}

TEST_F(Repack, ANearMissOrABrokenFileIsNamedAndSpoilsNoEntry) {
  const Bytes road = encode_png(Pixels(4, 4)), red = encode_png(Pixels(4, 4, {255, 0, 0, 255}));
  const fs::path archive =
      dir.put("a.rho", rho::write("a.rho", 1,
                                  std::array{NamedBytes{"road.png", road}, NamedBytes{"list.bml", bml::write({"a"})},
                                             NamedBytes{"hum.ogg", to_bytes("OggS....")},
                                             NamedBytes{"horn.wav", write_wav_header({1, 8000}, 0)}}));
  const std::map<std::string, Bytes> mistakes{{"road.png.png", red},
                                              {"road - Copy.png", red},
                                              {"road (1).png", red},
                                              {"road.001.png", red},
                                              {"new.1s", {}},
                                              {"horn.wav", write_wav_header({1, 8000}, 500)},
                                              {"road.png", Bytes(red.begin(), red.begin() + 40)},
                                              {"list.xml", to_bytes("<a")},
                                              {"list.bml", {}},
                                              {"hum.ogg", to_bytes("RIFF....")}};
  for (const auto& [name, bytes] : mistakes) {
    for (const char* folder : {"changes", "out"}) fs::remove_all(dir / folder);
    dir.put("changes/" + name, bytes);
    dir.put("changes/good.txt", "new");
    const Outcome outcome = repack(archive);
    EXPECT_EQ(outcome.status, 3) << name;
    EXPECT_THAT(outcome.err, HasSubstr(name));
    std::map<std::string, Bytes> written = entries_of(dir / "out/a.rho");
    EXPECT_EQ(written.erase("good.txt"), 1U);
    EXPECT_EQ(written, entries_of(archive)) << name;
  }
}

TEST_F(Repack, APictureThatItsEntryCannotHoldIsALoss) {
  const fs::path archive =
      dir.put("a.rho", rho::write("a.rho", 1, std::array{NamedBytes{"sky.jpg", encode_jpeg(Pixels(8, 8), 90)}}));
  dir.put("changes/sky.png", encode_png(Pixels(8, 8, {255, 0, 0, 100})));
  const Outcome outcome = paddock({"repack", archive, dir / "changes", "-o", dir / "out", "--json"});
  EXPECT_EQ(outcome.status, 1);
  expect_fits_schema("written", outcome.out);
  EXPECT_THAT(outcome.json()["losses"].at(0).get<std::string>(), HasSubstr("cannot hold its transparency"));
  EXPECT_FALSE(fs::exists(dir / "out"));
}

TEST_F(Repack, ARenamedArchiveGetsTheKeyOfItsNewName) {
  const std::array files{NamedBytes{"a.txt", Bytes(500, 3)}};
  fs::create_directory(dir / "changes");
  ASSERT_EQ(repack(dir.put("track_new.rho", rho::write("track_old.rho", 1, files))).status, 0);
  const ArchivePtr written = rho::open(disk_source(dir / "out/track_new.rho", "f"), "track_new.rho");
  EXPECT_FALSE(written->is_renamed());
  EXPECT_EQ(written->read(0), files[0].bytes);
}

TEST_F(Repack, WarnsOfAKartParameterThatLooksMisspelt) {
  const fs::path archive = dir.put(
      "a.rho",
      rho::write("a.rho", 1, std::array{NamedBytes{"param.xml", to_bytes("<kart><Dynamics Mass='1'/></kart>")}}));
  dir.put("changes/param.xml", "<kart><Dynamics Mass='1' DragFacter='2' Colour='red'/></kart>");
  EXPECT_THAT(repack(archive).err, ::testing::AllOf(HasSubstr("did you mean DragFactor?"), Not(HasSubstr("Colour"))));
}

TEST_F(Repack, ATrackThatWasNotEditedIsNoChange) {
  repack_track("track", {});
  EXPECT_THAT(files_under(dir / "out", ".rho"), IsEmpty());
}

TEST_F(Repack, MovedAddedAndRetaggedObjectsGoIntoTheTrack) {
  const fs::path glb = repack_track("track", [](Json& gltf) {
    std::vector<Json*> meshes;
    for (Json& node : gltf["nodes"]) {
      if (node.contains("mesh") && !node.contains("children") && !node["name"].get<std::string>().starts_with("gate "))
        meshes.push_back(&node);
    }
    move_node(*meshes.at(0), {0, 7, 0});
    (*meshes.at(1))["name"] = (*meshes[1])["name"].get<std::string>() + " [ice]";
    meshes.at(2)->erase("mesh");
    add_root_node(
        gltf,
        {{"name", "copy [sand]"}, {"mesh", (*meshes[0])["mesh"]}, {"scale", {-1, 1, 1}}, {"translation", {900, 0, 0}}});
    add_root_node(gltf, {{"name", "box [marker=item_box]"}, {"translation", {1, 2, -3}}});
  });
  const ClassifiedScene edited = load(glb), modded = load(modded_game(), "tracks/meadow_R01");
  const std::vector<CollisionSet> wanted = collision_sets(edited), got = collision_sets(modded);
  const auto summary = [](const std::vector<CollisionSet>& sets) {
    std::map<std::pair<Tag, std::string>, std::pair<std::size_t, long>> sums;
    for (const CollisionSet& set : sets) {
      auto& [count, height] = sums[{set.tag, set.material_class}];
      count += set.triangles.size();
      for (const Triangle& triangle : set.triangles)
        height += std::lround(triangle[0].y + triangle[1].y + triangle[2].y + 0.123F);
    }
    return sums;
  };
  EXPECT_EQ(summary(got), summary(wanted));
  EXPECT_EQ(modded.scene.markers.size(), edited.scene.markers.size());
  EXPECT_EQ(modded.scene.markers.back().pose.position, vec3(1, 2, -3));
}

TEST_F(Repack, AnEditedCourseIsWrittenEitherWayRound) {
  for (const std::string file : {"track", "track_rvs"}) {
    const Course wanted = load(repack_track(file, [](Json& gltf) {
                            move_node(node_named(gltf, "gate 3"), {2, 0, 1});
                          })).scene.course.value();
    const Course got =
        load(modded_game(), file == "track" ? "tracks/meadow_R01" : "tracks/meadow_R01.reverse").scene.course.value();
    ASSERT_EQ(got.sections.size(), wanted.sections.size());
    const std::vector<Index> wanted_line = main_line(wanted), got_line = main_line(got);
    ASSERT_EQ(got_line.size(), wanted_line.size());
    for (std::size_t i = 0; i < got_line.size(); ++i) {
      EXPECT_THAT(paddock::bounds_of(got.sections[got_line[i]].gate).centre(),
                  IsNear(paddock::bounds_of(wanted.sections[wanted_line[i]].gate).centre(), 1e-3));
      EXPECT_THAT(got.sections[got_line[i]].normal, IsNear(wanted.sections[wanted_line[i]].normal, 1e-3));
    }
  }
}

TEST_F(Repack, AMeshThatIsTooLargeIsSplit) {
  tds::Document model;
  tds::StoredMesh& mesh = model.meshes.emplace_back(tds::StoredMesh{.name = "big", .points = {{0, 0, 0}, {1, 0, 0}}});
  for (std::uint16_t i = 2; i < 30'002; ++i) {
    mesh.points.emplace_back(0, i, 0);
    mesh.faces.push_back({{0, 1, i}, 0});
  }
  paddock({"export", dir.put("track.3ds", tds::write(model)), "--collision", "editable", "-o", dir / "changes"});
  const fs::path archive = dir.put(
      "a.rho", rho::write("a.rho", 0, std::array{NamedBytes{"track.1s", one_s::write(one_s::Node{.name = "root"})}}));
  ASSERT_EQ(repack(archive).status, 0);
  const Scene scene = load(dir / "out/a.rho").scene;
  std::size_t faces = 0;
  for (const Mesh& part : scene.meshes) {
    EXPECT_LE(3 * part.primitives[0].faces.size(), 32'767U);
    faces += part.primitives[0].faces.size();
  }
  EXPECT_EQ(faces, 30'000U);
}

TEST(OneSWriter, WhatItDoesNotUnderstandKeepsItsBytes) {
  std::vector<fs::path> files = files_under(kTestData / "kartrider", ".1s");
  if (fs::exists(samples_dir()))
    std::ranges::copy(files_under(samples_dir() / "kartrider/real", ".1s"), std::back_inserter(files));
  for (const fs::path& file : files) {
    const Bytes bytes = read_file(file);
    one_s::Document document = one_s::read(bytes, "f");
    EXPECT_EQ(one_s::write(*document.root, document, bytes), bytes) << file;
    // An edit copies a node, which is then written from its members.
    const auto* track = document.root->type == one_s::Class::TrackContainer
                            ? static_cast<const one_s::TrackContainer*>(document.root)
                            : nullptr;
    if (track) {
      one_s::TrackContainer copy = *track;
      copy.scene = &document.add(*track->scene);
      EXPECT_EQ(one_s::write(copy, document, bytes), bytes) << file;
    } else if (is_node(document.root->type)) {
      EXPECT_EQ(one_s::write(document.add(static_cast<const one_s::Node&>(*document.root)), document, bytes), bytes)
          << file;
    }
  }
}

}  // namespace
}  // namespace paddock::test
