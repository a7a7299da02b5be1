// A later KartRider client keeps much in tables that the 2004 demo does not have. Each test lays out a small one.
#include "demo/kart_model.h"
#include "demo/rider.h"
#include "demo/sounds.h"
#include "paddock/classify/classify.h"
#include "paddock/formats/kap/kap.h"
#include "paddock/formats/rho/rho.h"
#include "support/exported.h"
#include "support/glb_editing.h"
#include "support/models.h"

namespace paddock::test {
namespace {

class LaterClient : public ::testing::Test {
 protected:
  void put(const std::string& path, std::string_view text) const { dir.put("client/" + path, text); }
  void put(const std::string& path, const Bytes& bytes) const { dir.put("client/" + path, bytes); }
  void put_track(const std::string& code) const {
    put("track_/" + code + "/track.1s", read_file(kTestData / "kartrider/collision_rules.1s"));
  }
  void put_kart(const std::string& name, std::string_view parameters) const {
    put("kart_/" + name + "/model.1s", demo::write_kart());
    put("kart_/" + name + "/1.png", marked_png(1));
    put("kart_/" + name + "/param.xml", parameters);
  }
  void put_character(const std::string& folder) const {
    for (const NamedBytes& file : demo::rider_files()) put(folder + "/" + file.path, file.bytes);
  }
  void put_picture(const std::string& path, const std::vector<Rgba>& texels) const {
    Pixels pixels(texels.size(), 1);
    for (std::size_t x = 0; x < texels.size(); ++x) pixels.at(x, 0) = texels[x];
    put(path, encode_png(pixels));
  }

  /// By id.
  std::map<std::string, Json> listed(std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(), {"ls", game, "--scenes", "--json"});
    const Json json = paddock(flags).json();
    std::map<std::string, Json> scenes;
    for (const Json& scene : json["scenes"]) scenes[scene["id"]] = scene;
    return scenes;
  }
  Scene scene(const std::string& id, ReadOptions options = {}) const {
    options.scope = Scope::all;
    return load(game, id, ImageNeed::pixels, options).scene;
  }
  std::vector<Rgba> skin_of(const std::string& id) const {
    const Scene model = scene(id);
    const Pixels& pixels = std::ranges::find(model.materials, "skin", &Material::name)->image->pixels;
    std::vector<Rgba> texels;
    texels.reserve(pixels.width);
    for (std::size_t x = 0; x < pixels.width; ++x) texels.push_back(pixels.at(x, 0));
    return texels;
  }
  std::string parameter(const std::string& kart, const char* name, const ReadOptions& options = {}) const {
    return attribute_or_empty(scene("karts/" + kart, options).kart.value().parameters, name);
  }
  std::vector<std::string> packed_sounds(const std::vector<std::string>& ids) const {
    std::vector<std::string> command{"pack", game, "--sounds", "--force", "-o", dir / "a.pdk"};
    for (const std::string& id : ids) command.insert(command.end(), {"--only", id});
    EXPECT_EQ(paddock(command).status, 0);
    const Json json = paddock({"ls", dir / "a.pdk", "--json"}).json();
    std::vector<std::string> names;
    for (const Json& entry : json["entries"]) {
      const std::vector<std::string> parts = split(entry["path"].get<std::string>(), '/');
      if (has_extension_among(parts.back(), "wav flac")) names.push_back(join(std::span(parts).last(2), "/"));
    }
    return names;
  }

  TempDir dir;
  fs::path game = dir / "client";
};

TEST_F(LaterClient, AKartsParametersAreOffsetsOnTheStandardClassAndAreGivenWhole) {
  put_kart("plain", "<BodyParam ForwardAccelForce='10'/>");
  put_kart("quick", "<BodyParam DragFactor='-0.083' NormalBoosterTime='-100' TransAccelFactor='1.85' Lamp0='x'/>");
  put_kart("old", "<Kart><Dynamics ForwardAccelForce='3100'/></Kart>");
  EXPECT_EQ(parameter("plain", "ForwardAccelForce"), "2160");
  EXPECT_EQ(parameter("plain", "DragFactor"), "0.75");
  EXPECT_EQ(parameter("plain", "BoostAccelFactor"), "1.494");
  EXPECT_EQ(parameter("plain", "StepTime"), "2");
  EXPECT_EQ(parameter("quick", "DragFactor"), "0.667");
  EXPECT_EQ(parameter("quick", "NormalBoosterTime"), "2900");
  EXPECT_EQ(parameter("quick", "TransAccelFactor"), "1.8455");
  EXPECT_EQ(parameter("quick", "Lamp0"), "x");
  EXPECT_EQ(parameter("old", "ForwardAccelForce"), "3100");
  EXPECT_EQ(parameter("old", "SteerConstraint"), "30");
  EXPECT_EQ(parameter("old", "StepTime"), "5");
}

TEST_F(LaterClient, TheSpeedClassChangesTheBaseFromAGameAPackOrAnExport) {
  put_track("fen_R01");
  put_kart("plain", "<BodyParam ForwardAccelForce='10' DragFactor='-0.01'/>");
  ASSERT_EQ(paddock({"pack", game, "-o", dir / "a.pdk"}).status, 0);
  ASSERT_EQ(paddock({"export", game, "-o", dir / "out"}).status, 0);
  for (const fs::path& input : {game, dir / "a.pdk", dir / "out"}) {
    for (const auto& [name, thrust, drag] :
         {std::tuple("standard", 2160, 0.74), {"S0", 1630, 0.69}, {"s3", 2910, 0.78}}) {
      const Outcome outcome = run({kBinaryDir / "paddock-drive", input, "--kart", "plain", "--speed-class", name,
                                   "--headless", "--seconds", "0.1", "--record", dir / "run.json"});
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      const Json recorded = read_json(dir / "run.json");
      EXPECT_EQ(recorded["frame_ms"], 2);
      EXPECT_EQ(recorded["vehicle"]["parameters"]["ForwardAccelForce"], thrust) << input;
      EXPECT_NEAR(recorded["vehicle"]["parameters"]["DragFactor"], drag, 1e-6) << input;
    }
  }
}

TEST_F(LaterClient, KartsAndPetsBorrowWhatTheyLack) {
  put_kart("red", "<BodyParam ForwardAccelForce='1'/>");
  put("kart_/blue/param@kr.xml", "<BodyParam addModelFolder='red' ForwardAccelForce='2'/>");
  put("kart_/blue/1.png", marked_png(2));
  put("kart_/ring/param.xml", "<BodyParam addModelFolder='ring, blue'/>");
  put_character("pet_/eft");
  put("pet_/eft2/param.bml", "<PetParam addModelFolder='eft,common'/>");
  put("pet_/eft2/1.png", marked_png(3));
  EXPECT_THAT(listed({"--all"}),
              ElementsAre(::testing::Key("karts/blue"), ::testing::Key("karts/red"), ::testing::Key("karts/ring"),
                          ::testing::Key("pets/eft"), ::testing::Key("pets/eft2")));
  EXPECT_EQ(parameter("blue", "ForwardAccelForce"), "2152");
  EXPECT_EQ(skin_of("karts/blue").at(0)[0], 2);
  EXPECT_EQ(skin_of("karts/ring").at(0)[0], 2);
  EXPECT_EQ(skin_of("pets/eft2").at(0)[0], 3);
  EXPECT_EQ(scene("pets/eft2").animations.size(), scene("pets/eft").animations.size());

  put("kart_/lost/param.xml", "<BodyParam addModelFolder='nowhere'/>");
  const Outcome outcome = paddock({"census", game});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("lost"), HasSubstr("addModelFolder")));
}

TEST_F(LaterClient, ACostumeHasItsCharactersClipsAndSkin) {
  put_character("character_/tern");
  put("character_/tern/costume/model/tern_winter.1s", demo::rider_files().at(0).bytes);
  const std::string costume = "characters/tern/costume/model/tern_winter";
  EXPECT_EQ(skin_of(costume), skin_of("characters/tern"));
  EXPECT_THAT(scene(costume).animations,
              ::testing::AllOf(Not(IsEmpty()), ::testing::SizeIs(scene("characters/tern").animations.size())));
}

TEST_F(LaterClient, TheItemTableGivesSkinsColoursAndTitles) {
  put_kart("dart", "<BodyParam/>");
  put_character("character_/tern");
  const Rgba clear{0, 0, 0, 0}, light{10, 200, 10, 255}, dark{9, 8, 7, 255};
  for (const std::string folder : {"kart_/dart/", "character_/tern/"})
    put_picture(folder + "0.png", {clear, light, dark, light});
  for (const std::string skin : {"kart_/dart/1_cn.png", "character_/tern/1.png"})
    put_picture(skin, {clear, {255, 0, 255, 255}, clear, {1, 2, 3, 255}});
  put("etc_/itemTable.kml",
      R"(<itemtable><kart id="7" name="dart" orgColorId="1"/><character id="7" name="tern" orgColorId="2"/>
      <color id="1" base="255 1 1 1" high="255 1 1 1"/><color id="2" base="255 40 50 60" high="255 70 80 90"/>
      <dye id="2" base="255 11 12 13" high="255 21 22 23"/></itemtable>)");
  put("etc_/itemTable@cn.xml", R"(<itemtable><kart id="7" orgColorId="2" t1ImageName="1_cn"/></itemtable>)");
  put("zeta_/cn/shop/data/item.kml", R"(<list><item itemCatId="1" itemId="7" itemName="燕鸥"/>
      <item itemCatId="3" itemId="7" itemName=" 飞车 "/></list>)");
  const Rgba top{1, 2, 3, 255};
  EXPECT_THAT(skin_of("karts/dart"), ElementsAre(Rgba{40, 50, 60, 255}, Rgba{70, 80, 90, 255}, dark, top));
  EXPECT_THAT(skin_of("characters/tern"), ElementsAre(Rgba{11, 12, 13, 255}, Rgba{21, 22, 23, 255}, dark, top));
  EXPECT_EQ(listed({"--all"})["karts/dart"]["title"], "飞车");
  EXPECT_THAT(listed({"--all", "--only", "燕*"}), ElementsAre(::testing::Key("characters/tern")));
}

TEST_F(LaterClient, TheRegionIsTheClientsOwnUnlessTheUserSays) {
  put_kart("dart", "<BodyParam Mass='1'/>");
  put("kart_/dart/param@kr.xml", "<BodyParam Mass='2'/>");
  put("kart_/dart/param@cn.xml", "<BodyParam Mass='3'/>");
  put("zeta_/cn/content/config.xml", "<config/>");
  EXPECT_EQ(parameter("dart", "Mass"), "103");
  EXPECT_EQ(parameter("dart", "Mass", {.region = "kr"}), "102");
  EXPECT_EQ(parameter("dart", "Mass", {.region = "tw"}), "101");
}

TEST_F(LaterClient, ARowMayNameAnotherFolderAndTheLocaleLiesOverIt) {
  put_track("fen_I01");
  put_track("fen_A07");
  put("track_/fen_R07/xt_trackCard.png", marked_png(1));
  put("track_/common/track@zz.xml", R"(<list><track id="fen_I01" laps="2" gameType="item" difficulty="4"/>
      <track id="fen_R05" folder="fen_I01" laps="5"/><track id="fen_R07" folder="fen_A07"/><track id="fen_R08" folder="fen_R07"/></list>)");
  put("track_/common/trackLocale@cn.xml", R"(<list><track id="fen_I01" name=" 沼泽　" laps="3"/></list>)");
  put("etc_/baseStringBag.xml", R"(<StringBag><k n="themeFen"><m c="cn" v="湿地"/></k></StringBag>)");
  const Json first = listed()["tracks/fen_I01"];
  EXPECT_EQ(std::tuple(first["title"], first["theme"], first["mode"], first["difficulty"]),
            std::tuple("沼泽", "湿地", "item", 4));
  EXPECT_EQ(scene("tracks/fen_I01").course.value().laps, 3);
  EXPECT_EQ(scene("tracks/fen_R05").course.value().laps, 5);
  EXPECT_THAT(listed({"--only", "fen_R0[78]"}),
              ElementsAre(::testing::Key("tracks/fen_R07"), ::testing::Key("tracks/fen_R08")));
}

TEST_F(LaterClient, AnEditOfABorrowedTrackLeavesTheLendersLaps) {
  put_track("fen_I01");
  put("track_/common/track@zz.xml",
      R"(<list><track id="fen_I01" laps="2"/><track id="fen_R05" folder="fen_I01" laps="5"/></list>)");
  ASSERT_EQ(paddock({"export", game, "--only", "fen_R05", "--collision", "editable", "-o", dir / "work"}).status, 0);
  dir.put("changes/track_/fen_I01/track.glb", edited_glb(read_file(dir / "work/tracks/fen_R05.glb"), [](Json& gltf) {
            move_node(node_named(gltf, "gate 1"), {0, 0.5F, 0});
          }));
  const Outcome outcome = paddock({"repack", game, dir / "changes", "-o", dir / "out"});
  EXPECT_THAT(outcome.err, HasSubstr("change with it: fen_R05"));
  EXPECT_THAT(files_under(dir / "out/track_"), ElementsAre(dir / "out/track_/fen_I01/track.1s"));
}

TEST_F(LaterClient, AKartMakesDoWithAnyParametersThatCanBeRead) {
  put("zeta_/cn/content/config.xml", "<config/>");
  put("etc_/itemTable.kml", "<itemtable/>");
  put_kart("spoilt", "<BodyParam Mass='1'/>");
  put("kart_/spoilt/param@cn.xml", "<BodyParam Ma");
  put("kart_/abroad/param@jp.xml", "<BodyParam Mass='2' addModelFolder='spoilt'/>");
  put("kart_/bare/model.1s", demo::write_kart());
  EXPECT_EQ(parameter("spoilt", "Mass"), "101");
  EXPECT_EQ(parameter("abroad", "Mass"), "102");
  EXPECT_EQ(parameter("bare", "ForwardAccelForce"), "2150");
  EXPECT_THAT(paddock({"census", game}).err,
              ::testing::AllOf(HasSubstr("spoilt/param@cn.xml"), HasSubstr("param@jp.xml is used"),
                               HasSubstr("no parameters of its own")));
}

TEST_F(LaterClient, ATitleGoesThroughExportsPacksAndTheReport) {
  const fs::path demo = dir.put_demo_game();
  for (const char* command : {"export", "report"})
    ASSERT_EQ(paddock({command, demo, "--only", "meadow circuit", "-o", dir / command}).status, 0);
  ASSERT_EQ(paddock({"pack", demo, "--only", "Meadow Circuit", "-o", dir / "a.pdk"}).status, 0);
  const fs::path glb = dir / "export/tracks/meadow_R01.glb";
  EXPECT_EQ(Exported(glb).json()["scenes"][0]["extras"]["title"], "Meadow Circuit");
  for (const fs::path& input : {demo, glb, dir / "a.pdk"}) {
    EXPECT_EQ(load(input, input == glb ? "" : "tracks/meadow_R01").scene.menu,
              (MenuEntry{"Meadow Circuit", "Meadow", "speed", 2}))
        << input;
    EXPECT_THAT(paddock({"info", input, "--only", "*meadow_R01"}).out, HasSubstr("Meadow Circuit"));
  }
  EXPECT_THAT(read_text(dir / "report/index.html"), HasSubstr("Meadow Circuit"));
}

TEST_F(LaterClient, AKartHasItsOwnEngineAndATrackAllItsTunesHoweverTheClientIsLaidOut) {
  put_track("fen_R01");
  put_track("fen_R02");
  put("track_/common/track@zz.xml", R"(<list><track id="fen_R01"/><track id="fen_R02" bgmTheme="fen_2"/></list>)");
  put_kart("dart", "<BodyParam EngineSound='V9'/>");
  put_kart("plod", "<BodyParam EngineSound='absent'/>");
  for (const std::string path :
       {"fx/kart/engine_07/motor.wav", "fx/kart/engine_V9/motor.wav", "fx/kart/engine_common/motor.wav",
        "fx/etc/count_n.flac", "fx/boss/count_n.flac", "bgm/fen/a.wav", "bgm/fen2/b.wav", "bgm/fen_2/c.wav"})
    put("sound_/" + path, demo::beep(440, 0.01));
  const auto expect_sounds = [&] {
    EXPECT_THAT(
        packed_sounds({"fen_R01", "plod"}),
        ::testing::UnorderedElementsAre("engine_common/motor.wav", "etc/count_n.flac", "fen/a.wav", "fen2/b.wav"));
    EXPECT_THAT(packed_sounds({"fen_R02", "dart"}),
                ::testing::UnorderedElementsAre("engine_common/motor.wav", "engine_V9/motor.wav", "etc/count_n.flac",
                                                "fen_2/c.wav"));
  };
  expect_sounds();
  for (const std::string group : {"sound", "track"}) fs::rename(game / (group + "_"), game / group);
  expect_sounds();
}

TEST_F(LaterClient, ExtractedAndLooseItHasTheScenesOfItsArchives) {
  const fs::path archives = dir.put_demo_game() / "Data";
  ASSERT_EQ(paddock({"extract", archives, "-o", dir / "tree"}).status, 0);
  const auto expect_the_same = [&](const std::vector<std::string>& flags) {
    std::array<Json, 2> scenes;
    for (const int i : {0, 1}) {
      std::vector<std::string> command{"census", i == 0 ? archives : dir / "tree", "--json"};
      command.insert(command.end(), flags.begin(), flags.end());
      const Json json = paddock(command).json();
      for (const Json& scene : json["scenes"]) scenes.at(i).push_back(scene);
    }
    EXPECT_GT(scenes[0].size(), 4U);
    EXPECT_EQ(scenes[0], scenes[1]);
  };
  expect_the_same({});
  for (const std::string group : {"track", "theme", "sound", "character"})
    fs::rename(dir / "tree" / (group + "_"), dir / "tree" / group);
  expect_the_same({});
  expect_the_same({"--all"});
  // What lay in a pack keeps its underscore.
  for (const std::string member : {"track/meadow_R01", "theme/common", "character/common"}) {
    const std::vector<std::string> parts = split(member, '/');
    fs::create_directory(dir / "tree" / (parts[0] + "_"));
    fs::rename(dir / "tree" / member, dir / "tree" / (parts[0] + "_") / parts[1]);
  }
  expect_the_same({"--all"});
  EXPECT_EQ(load(dir / "tree", "tracks/meadow_R01").scene.course.value().laps, 2);
  EXPECT_THAT(missing_textures(load(dir / "tree", "tracks/meadow_R01")), IsEmpty());
}

TEST_F(LaterClient, ADamagedTableLosesOnlyWhatItWouldHaveAdded) {
  put_track("fen_R01");
  put_kart("dart", "<BodyParam Mass='5'/>");
  put("track_/common/track@zz.xml", R"(<list><track id="fen_R01" laps="4"/></list>)");
  for (const char* path : {"track_/common/trackLocale@cn.xml", "etc_/itemTable.kml", "zeta_/cn/shop/data/item.kml"})
    put(path, "<list><row");
  const Outcome outcome = paddock({"export", game, "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err,
              ::testing::AllOf(HasSubstr("trackLocale@cn.xml"), HasSubstr("itemTable.kml"), HasSubstr("item.kml")));
  EXPECT_EQ(load(dir / "out/tracks/fen_R01.glb").scene.course.value().laps, 4);
  EXPECT_EQ(parse_number(attribute_or_empty(load(dir / "out/karts/dart.glb").scene.kart.value().parameters, "Mass")),
            105);
}

TEST_F(LaterClient, CheckEndsWithWhatItCouldNotUse) {
  put_track("fen_R01");
  put_track("fen_R09");
  put_kart("dart", "<BodyParam Wings='2'/>");
  put("track_/common/track@zz.xml", R"(<list><track id="fen_R01" weather="rain"/><track id="fen_R02"/></list>)");
  put("etc_/itemTable.kml", R"(<itemtable><kart id="1" name="gone"/></itemtable>)");
  put("track_/common/aiPath/fen_R03_0.kap", kap::write({}));
  put("etc_/a.odd", "?");
  const Outcome outcome = paddock({"check", game, "--json"});
  expect_fits_schema("check", outcome.out);
  const Json unused = outcome.json()["unused"];
  for (const auto& [kind, name] : std::map<std::string, std::string>{{"unknown extensions", "odd"},
                                                                     {"unknown attributes of karts", "Wings"},
                                                                     {"unknown attributes of tracks", "weather"},
                                                                     {"tracks with a row and no scene", "fen_R02"},
                                                                     {"tracks with a scene and no row", "fen_R09"},
                                                                     {"karts with a row and no scene", "gone"},
                                                                     {"karts with a scene and no row", "dart"},
                                                                     {"drivers' lines with no track", "fen_r03"}})
    EXPECT_EQ(unused[kind], Json({{name, 1}})) << kind;
  EXPECT_THAT(paddock({"check", game}).out,
              ::testing::ContainsRegex("Met, and not used.*unknown extensions +1 +odd\n"));
  EXPECT_EQ(paddock({"check", dir.put_demo_game() / "Data", "--json", "--only", "comet"}).json()["unused"],
            Json::object());
}

}  // namespace
}  // namespace paddock::test
