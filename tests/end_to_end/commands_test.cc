#include "paddock/formats/rho/rho.h"
#include "paddock/images/codecs.h"
#include "paddock/io/encoding.h"
#include "support/exported.h"

namespace paddock::test {
namespace {

TEST(Demo, RunsAndEveryCollisionFormIsValid) {
  const TempDir dir;
  const Outcome demo = paddock({"demo", "-o", dir.path()});
  ASSERT_EQ(demo.status, 0) << demo.err;
  EXPECT_THAT(demo.err, Not(HasSubstr("warning")));
  EXPECT_THAT(demo.out, HasSubstr("Unclassified: nothing."));
  for (const std::string form : {"visible", "godot", "none"}) {
    EXPECT_EQ(paddock({"export", dir / "game", "-o", dir / form, "--collision", form}).status, 0);
  }
  EXPECT_EQ(paddock({"export", dir / "game", "-o", dir / "separate", "--gltf"}).status, 0);
  expect_valid_gltf(dir.path());
  EXPECT_EQ(paddock({"demo", "-o", dir.path(), "--quiet"}).status, 0);
}

TEST(Demo, TheTitleReadsLeftToRightFromTheGrid) {
  const TempDir dir;
  ASSERT_EQ(paddock({"export", dir.put_demo_game(), "-o", dir / "out", "--only", "meadow_R01"}).status, 0);
  const Exported gltf(dir / "out/tracks/meadow_R01.glb");
  const auto nodes = gltf.nodes_with_role("visual");
  const auto title = std::ranges::find_if(nodes, [](const Json& node) { return node["name"] == "title"; });
  const Json& attributes = gltf.json()["meshes"][(*title)["mesh"].get<int>()]["primitives"][0]["attributes"];
  const std::vector<float> points = gltf.values(attributes["POSITION"]);
  const std::vector<float> uvs = gltf.values(attributes["TEXCOORD_0"]);
  // The second board is the one that a driver heading along +X meets. That driver's right is +Z.
  for (std::size_t i = 4; i < 8; ++i) {
    EXPECT_EQ(uvs[2 * i] > 0.5F, points[3 * i + 2] > -140);
    EXPECT_EQ(uvs[2 * i + 1]<0.5F, points[3 * i + 1]> 20.5F);
  }
}

TEST(Census, TotalsEqualWhatIsExported) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  ASSERT_EQ(paddock({"export", game, "-o", dir / "out"}).status, 0);
  const Json census = paddock({"census", game, "--json"}).json();
  std::size_t drawn = 0;
  for (const Json& scene : census["scenes"]) {
    const Exported gltf(dir / "out" / (scene["id"].get<std::string>() + ".glb"));
    EXPECT_EQ(gltf.faces("visual").size(), scene["totals"]["drawn"]);
    for (const auto& [tag, count] : gltf.collision_counts()) EXPECT_EQ(count, scene["totals"][tag]);
    drawn += scene["totals"]["drawn"].get<std::size_t>();
  }
  EXPECT_GT(drawn, 0U);
  EXPECT_EQ(drawn, census["totals"]["drawn"]);
  const auto lines = split(paddock({"census", game, "--csv", "--by-scene"}).out, '\n');
  EXPECT_EQ(lines.size(), census["rows"].size() + 2);
  EXPECT_THAT(lines[0], HasSubstr(",tracks/meadow_R01,"));
}

TEST(Commands, EveryJsonOutputFitsItsSchema) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  expect_fits_schema("ls", paddock({"ls", game, "--json"}).out);
  expect_fits_schema("ls", paddock({"ls", game, "--json", "--scenes"}).out);
  expect_fits_schema("info", paddock({"info", game, kTestData / "rho/Sample_V10.rho", "--json"}).out);
  expect_fits_schema("census", paddock({"census", game, "--json", "--by-scene"}).out);
  expect_fits_schema("written", paddock({"export", game, "--json", "-o", dir / "out"}).out);
  expect_fits_schema("written", paddock({"extract", game, "--json", "-o", dir / "out"}).out);
  expect_fits_schema("manifest", read_text(dir / "out/paddock-manifest.json"));
}

TEST(Commands, WrongUsageIs2AndFailureIs1) {
  const TempDir dir;
  const fs::path track = kTestData / "kartrider/tiny_track.1s";
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{},
                                             {"ls"},
                                             {"export", track},
                                             {"census", track, "--scale", "0"},
                                             {"census", track, "--paint", "red"},
                                             {"census", track, "--csv", "--json"},
                                             {"export", track, "-o", dir / "x", "--collision", "x"},
                                             {"ls", track, "--encoding", "x"},
                                             {"pack", track, "-o", dir / "new/"},
                                             {"export", dir.path(), "-o", dir.path()}}) {
    EXPECT_EQ(paddock(arguments).status, 2) << join(arguments, " ");
  }
  EXPECT_THAT(paddock({"exprot"}).err, HasSubstr("did you mean \"export\""));
  EXPECT_EQ(paddock({"ls", dir / "missing"}).status, 1);
  EXPECT_EQ(paddock({"census", dir.path()}).status, 1);
  EXPECT_THAT(paddock({"census", track, "--rules", "levl"}).err, HasSubstr("did you mean \"level\""));
  EXPECT_EQ(run({"sh", "-c", R"("$0" census "$1" >/dev/full)", kBinaryDir / "paddock", track}).status, 1);
}

TEST(Rules, AUsersFileGoesInFrontHoweverItWasSaved) {
  const TempDir dir;
  const std::string rules =
      "{\r\n\"rules\": [{\"match\": {\"attributes\": {\"surface\": \"점프\"}}, \"set\": {\"class\": \"metal\"}}]}\r\n";
  std::string in_cp949 = rules;
  in_cp949.replace(in_cp949.find("점프"), 6, "\xC1\xA1\xC7\xC1");
  const fs::path track = kTestData / "kartrider/collision_rules.1s";
  for (const Bytes& saved : {to_bytes(rules), to_bytes("\uFEFF" + rules), to_utf16le("\uFEFF" + rules)}) {
    const Outcome census = paddock({"census", track, "--json", "--rules", dir.put("my.json", saved)});
    EXPECT_EQ(census.json()["totals"]["classes"]["metal"], 4);
    EXPECT_EQ(census.json()["totals"]["collision"], 14);
  }
  const fs::path korean = dir.put("korean.json", in_cp949);
  const Outcome unnamed = paddock({"census", track, "--rules", korean});
  EXPECT_NE(unnamed.status, 0);
  EXPECT_THAT(unnamed.err, HasSubstr("korean.json+0x33: this is not text in UTF-8; save the file as UTF-8"));
  const Outcome named = paddock({"census", track, "--json", "--rules", korean, "--encoding", "CP949"});
  EXPECT_EQ(named.json()["totals"]["classes"]["metal"], 4);
}

TEST(Rules, OneThatDecidesNothingIsNamed) {
  const TempDir dir;
  dir.put("junk.rho5", "not needed, so no failure");
  const fs::path rules =
      dir.put("r.json", R"({"rules": [{"name": "slip", "match": {"texture": "a.dds"}, "set": {"class": "ice"}},
                                                         {"name": "fine", "match": {"texture": "a"}, "set": {"class": "ice"}}]})");
  const Outcome census =
      paddock({"census", dir.put("a.1s", read_file(kTestData / "kartrider/tiny_track.1s")), "--rules", rules});
  EXPECT_EQ(census.status, 0);
  EXPECT_THAT(census.err, ::testing::ContainsRegex("decided nothing.*: slip\n"));
}

TEST(Rules, APrintedSetIsAFileThatMeansTheSame) {
  const TempDir dir;
  const fs::path track = kTestData / "kartrider/collision_rules.1s";
  const fs::path copy = dir.put("copy.json", paddock({"rules", "kartrider"}).out);
  const Outcome by_file = paddock({"census", track, "--csv", "--rules", copy});
  ASSERT_EQ(by_file.status, 0) << by_file.err;
  EXPECT_THAT(by_file.out, HasSubstr("invisible-barrier"));
  EXPECT_EQ(by_file.out, paddock({"census", track, "--csv"}).out);
}

TEST(Extract, ConvertsImagesAndXmlAndAnExtractedGameStillExports) {
  const TempDir dir;
  ASSERT_EQ(paddock({"extract", kTestData / "rho/Sample_V10.rho", "-o", dir / "a", "--convert"}).status, 0);
  EXPECT_TRUE(is_png(read_file(dir / "a/texture/Road_A01.png")));
  EXPECT_THAT(read_text(dir / "a/list@zz.xml"), HasSubstr("label=\"보기 &amp; &lt;예&gt;\""));
  EXPECT_TRUE(is_utf8(read_text(dir / "a/box1/cp949.xml")));

  const fs::path data = dir.put_demo_game() / "Data";
  ASSERT_EQ(paddock({"extract", data, "-o", dir / "loose"}).status, 0);
  ASSERT_EQ(paddock({"export", dir / "loose", "-o", dir / "from-loose"}).status, 0);
  ASSERT_EQ(paddock({"export", data, "-o", dir / "from-archives"}).status, 0);
  EXPECT_EQ(hashes_under(dir / "from-loose/tracks").size(), 3U);
  EXPECT_EQ(hashes_under(dir / "from-loose/tracks"), hashes_under(dir / "from-archives/tracks"));
}

TEST(Extract, UnsafeNamesAreRenamedAndRecordedAndNoneIsLost) {
  const TempDir dir;
  std::vector<NamedBytes> files;
  for (const char* name : {"../../escape.txt", "/root.txt", "C:\\x.txt", "con.txt", "a.txt", "A.txt", "a.txt",
                           "paddock-manifest.json", "e\x1b.txt"}) {
    files.push_back({name, to_bytes(std::to_string(files.size()))});
  }
  files.push_back({"pic.dds", encode_dds(Pixels(4, 4), DdsFormat::dxt1)});
  files.push_back({"pic.png", encode_png(Pixels(1, 1))});
  const fs::path archive = dir.put("in/x.rho", rho::write("x.rho", 1, files));
  ASSERT_EQ(paddock({"extract", archive, "-o", dir / "deep/er/out", "--convert"}).status, 0);
  EXPECT_EQ(files_under(dir / "deep/er/out").size(), files.size() + 1);
  EXPECT_EQ(files_under(dir.path()).size(), files.size() + 2);
  EXPECT_EQ(read_file(dir / "deep/er/out/pic.png"), files.back().bytes);
  EXPECT_THAT(read_text(dir / "deep/er/out/paddock-manifest.json"), HasSubstr(R"("renamed_from":"../../escape.txt")"));
  EXPECT_THAT(paddock({"ls", archive}).out, Not(HasSubstr("\x1b")));
  EXPECT_EQ(paddock({"ls", archive, "--only", "*.DDS", "--json"}).json()["entries"].size(), 1U);
}

}  // namespace
}  // namespace paddock::test
