#include <random>

#include "fuzz/exercise.h"
#include "fuzz/seals.h"
#include "paddock/images/codecs.h"
#include "paddock/io/cursor.h"
#include "paddock/scene/pack_notes.h"
#include "paddock/scene/runtime_types.h"
#include "support/exported.h"
#include "support/packed.h"

namespace paddock::test {
namespace {

pdk_header& header_of(Bytes& pack) { return *reinterpret_cast<pdk_header*>(pack.data()); }

std::span<pdk_section> sections_of(Bytes& pack) {
  return {reinterpret_cast<pdk_section*>(pack.data() + header_of(pack).directory_offset),
          header_of(pack).section_count};
}

pdk_section& section_of(Bytes& pack, std::string_view type) {
  return *std::ranges::find(sections_of(pack), type, [](const pdk_section& s) { return std::string_view(s.type, 4); });
}

Bytes level_pack(bool compress) {
  return make_pack(std::array{load(kTestData / "omt/made-track.omt")}, {.compress = compress, .max_texture = 4});
}

TEST(Pack, IsAnInputThatGivesWhatItsSourceGave) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  fs::copy(kTestData / "kartrider/all_classes.1s", game);
  const Outcome census = paddock({"census", game, "--json", "--by-scene"});
  const Json info = paddock({"info", game, "--json"}).json();
  ASSERT_EQ(paddock({"export", game, "-o", dir / "direct"}).status, 0);
  for (const std::string form : {"--quiet", "--compress"}) {
    const fs::path pack = dir / (form + ".pdk");
    expect_fits_schema("pack", paddock({"pack", game, "-o", pack, "--json", form}).out);
    EXPECT_EQ(paddock({"census", pack, "--json", "--by-scene"}).out, census.out);
    const Json packed_info = paddock({"info", pack, "--json"}).json();
    ASSERT_EQ(paddock({"export", pack, "-o", dir / form}).status, 0);
    for (std::size_t i = 0; i < info["scenes"].size(); ++i) {
      Json scene = packed_info["scenes"].at(i);
      scene["source_bounds"] = info["scenes"][i]["source_bounds"];
      EXPECT_EQ(scene, info["scenes"][i]);
      const std::string glb = scene["id"].get<std::string>() + ".glb";
      for (const char* part : {"nodes", "materials", "accessors", "animations", "cameras"}) {
        EXPECT_EQ(Exported(dir / form / glb).json().value(part, Json()),
                  Exported(dir / "direct" / glb).json().value(part, Json()))
            << glb << part;
      }
    }
  }
  EXPECT_EQ(hashes_under(dir / "--quiet/tracks"), hashes_under(dir / "--compress/tracks"));
  expect_valid_gltf(dir / "--compress");
  ASSERT_EQ(paddock({"pack", game, "-o", dir / "again.pdk", "--compress", "--jobs", "1"}).status, 0);
  EXPECT_EQ(read_file(dir / "again.pdk"), read_file(dir / "--compress.pdk"));
}

TEST(Pack, SharesImagesShrinksThemAndCarriesBlobs) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  fs::copy(kTestData / "omt/made-sounds.omt", game);
  const auto images = [&](const char* only) {
    return paddock({"pack", game, "-o", dir / "a.pdk", "--only", only, "--json"}).json()["images"];
  };
  EXPECT_EQ(images("meadow_R01*"), images("meadow_R01"));
  ASSERT_EQ(paddock({"pack", game, "-o", dir / "a.pdk", "--max-texture", "32", "--add", "xt_minimap.png", "--add",
                     "slack.wav", "--add", "track@zz.bml"})
                .status,
            0);

  const pdk::Pack pack = pdk::Pack::open_file(dir / "a.pdk");
  EXPECT_EQ(pack.blob("Data/track_/meadow_R01/xt_minimap.png")->size, 32U * 32 * 4);
  EXPECT_EQ(pack.blob("made-sounds/sounds/slack.wav")->size, 1044U);
  EXPECT_EQ(pack.image(pdk_find_image(pack, "sign_title"))->height, 8U);
  EXPECT_THROW(pack.blob("absent"), pdk::Error);
  const pdk::Scene kart = pack.scene("karts/comet");
  EXPECT_EQ(pdk_find_attribute(kart, pdk_get_kart(kart)->parameters, "Mass")->number, 100);
  EXPECT_NEAR(pdk_node_bounds(kart, pdk_find(kart, PDK_NODES, "wheel0"))->min.x, 0.53, 0.01);

  ASSERT_EQ(paddock({"extract", dir / "a.pdk", "-o", dir / "out", "--convert"}).status, 0);
  EXPECT_THAT(read_text(dir / "out/Data/track_/common/track@zz.xml"), HasSubstr("meadow_R01"));
  EXPECT_EQ(decode_png(read_file(dir / "out/images/asphalt.png"), "f").width, 32U);
  EXPECT_THAT(paddock({"pack", game, "-o", dir.put("notes.txt", "mine")}).err,
              HasSubstr("is not a pack that Paddock wrote; --force"));
}

TEST(Pack, CollisionOnlyKeepsWhatAServerNeeds) {
  const TempDir dir;
  const fs::path level = kTestData / "omt/made-track.omt";
  EXPECT_EQ(paddock({"pack", level, "-o", dir / "a.pdk", "--collision-only", "--json"}).json()["images"], 0);
  const Json totals = paddock({"census", dir / "a.pdk", "--json"}).json()["totals"];
  EXPECT_EQ(totals["drawn"], 0);
  EXPECT_EQ(totals["collision"], 235);
  const pdk::Scene scene = pdk::Pack::open_file(dir / "a.pdk").scene(0);
  EXPECT_EQ(pdk_count(scene, PDK_TRIANGLES), 239U);
  EXPECT_EQ(pdk_count(scene, PDK_GATES) + pdk_count(scene, PDK_TRIGGERS) + pdk_count(scene, PDK_MARKERS), 4U + 1 + 24);
}

TEST(Pack, RefusesANewerVersionDamageAndTruncationByName) {
  Bytes pack = level_pack(false);
  EXPECT_EQ(fuzz::play_pack(pack), "valid");
  EXPECT_THAT(fuzz::play_pack(to_bytes(ByteView(pack).first(pack.size() - 1))), HasSubstr("cut short"));
  pack[section_of(pack, "POSN").offset] ^= 1;
  EXPECT_THAT(fuzz::play_pack(pack), ::testing::ContainsRegex("section POSN at offset [0-9]+: its checksum is wrong"));
  header_of(pack).version = 2;
  EXPECT_THAT(fuzz::play_pack(pack), HasSubstr("format version 2, and this runtime reads up to version 1"));
  EXPECT_EQ(fuzz::play_pack({}), "not a Paddock pack");
}

TEST(Pack, SkipsUnknownSectionsRebuildsAnUnknownIndexAndOpensUnaligned) {
  Bytes pack = level_pack(false);
  pack[section_of(pack, "XHDR").offset] = 99;
  section_of(pack, "XBLK").type[3] = 'M';
  pack = fuzz::seal_pack(pack);
  pack.insert(pack.begin(), 0);
  EXPECT_EQ(pdk::Pack::open_memory(pack.data() + 1, pack.size() - 1).scene(0).ground_height({36, 1, 0}), 0);
}

TEST(Pack, NoChangeThatPassesTheChecksumsReadsOutOfBounds) {
  std::mt19937 random(3);
  for (const bool compress : {false, true}) {
    const Bytes whole = level_pack(compress);
    int refused = 0;
    for (int trial = 0; trial < 1500; ++trial) {
      Bytes pack = whole;
      pdk_section& section = sections_of(pack)[random() % header_of(pack).section_count];
      const std::array<std::uint32_t, 6> values{0,          1,          static_cast<std::uint32_t>(random() % 300),
                                                0x7FC00000, 0xFFFFFFFF, static_cast<std::uint32_t>(random())};
      const std::uint32_t value = values.at(random() % values.size());
      if (trial % 10 == 0) {
        (trial % 20 == 0 ? section.stride : section.encoding) = value;
      } else {
        std::memcpy(&pack[section.offset + random() % section.stored_size / 4 * 4], &value, sizeof value);
      }
      pack = fuzz::seal_pack(pack);
      refused += fuzz::play_pack(pack) == "valid" ? 0 : 1;
    }
    EXPECT_GT(refused, 100);
  }
}

TEST(Pack, AReaderMadeFromTheKaitaiSchemaAgrees) {
  const TempDir dir;
  const ClassifiedScene level = load(kTestData / "omt/made-track.omt");
  const Outcome read =
      node("read-pack.mjs", {kSourceDir / "schemas/pack.ksy", dir.put("a.pdk", make_pack({&level, 1}))});
  ASSERT_EQ(read.status, 0) << read.err;
  const Json summary = read.json();
  EXPECT_EQ(summary["scene"], "made-track");
  EXPECT_EQ(summary["faces"], 295);
  EXPECT_EQ(summary["nodes"].back(), level.scene.nodes.back().name);
  EXPECT_EQ(summary["gates"], Json::array({"cstart", "ccheck1", "ccheck2", "ccheck3"}));
  EXPECT_EQ(summary["image_width"], level.scene.materials[0].image->pixels.width);
  // Every table of the golden pack is as long in the schema as in the file.
  const Outcome golden = node("read-pack.mjs", {kSourceDir / "schemas/pack.ksy", kTestData / "golden/pack-v1.pdk"});
  EXPECT_EQ(golden.json()["misfits"], Json::array());
}

TEST(Pack, CarriesWhatItsGameStatesOfAScene) {
  Scene scene = scene_of({{"a", kFloor}});
  scene.facts = {100,
                 "mechanix",
                 true,
                 VehiclePart::wing,
                 {{FileRole::engine, "*/a.wav"}, {FileRole::music, "*/b/*"}, {FileRole::music, "*/a/*"}}};
  EXPECT_TRUE(game_facts_of(Packed({scene}).scene) == scene.facts);
}

}  // namespace
}  // namespace paddock::test
