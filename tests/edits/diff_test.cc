#include "edits/modding.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/images/codecs.h"

namespace paddock::test {
namespace {

using ::testing::AllOf;

class Diff : public ::testing::Test, protected Modding {
 protected:
  fs::path archive(const std::string& folder, const std::vector<NamedBytes>& files) const {
    return dir.put(folder + "/a.rho", rho::write("a.rho", 1, files));
  }
};

TEST_F(Diff, NamesWhatHasChangedInAModdedGame) {
  Scene scene = exported();
  scene.nodes[node_called(scene, "mural")].transform.translation.y += 4;
  material_on(scene, "sign").alpha_cutoff = 0.8F;
  material_on(scene, "floor").image = png_image("asphalt", patterned_pixels(77));
  scene.course.value().laps = 9;
  save(scene);
  ASSERT_THAT(repack(game).failures, IsEmpty());

  const Outcome outcome = paddock({"diff", game, modded});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("added    track_/odd_R01/asphalt.png"), HasSubstr("object \"mural\": position"),
                    HasSubstr("cut-off"), HasSubstr("laps 2 -> 9"), Not(HasSubstr("track_rvs"))));
  const Outcome strict = paddock({"diff", game, modded, "--strict", "--json"});
  EXPECT_EQ(strict.status, 1);
  EXPECT_EQ(strict.json()["same"], false);
  expect_fits_schema("diff", strict.out);
  EXPECT_THAT(paddock({"diff", modded, game, "--only", "*.png"}).out,
              AllOf(HasSubstr("removed  track_/odd_R01/asphalt.png"), Not(HasSubstr("mural"))));
}

TEST_F(Diff, AGameIsTheSameAsItsExtractedTreeItsExportAndItsPack) {
  ASSERT_EQ(paddock({"extract", game, "-o", dir / "tree"}).status, 0);
  ASSERT_EQ(paddock({"pack", game, "-o", dir / "a.pdk"}).status, 0);
  ASSERT_EQ(paddock({"pack", game, "-o", dir / "b.pdk", "--compress"}).status, 0);
  ASSERT_EQ(paddock({"export", game, "--collision", "editable", "-o", dir / "export"}).status, 0);
  ASSERT_EQ(paddock({"extract", game, "--convert", "-o", dir / "converted"}).status, 0);
  const fs::path edited = save(exported(), /*by_editor=*/true);
  for (const auto& [a, b] :
       {std::pair(game, dir / "tree"), std::pair(game, dir / "exported.glb"), std::pair(dir / "exported.glb", edited),
        std::pair(edited, dir / "exported.glb"), std::pair(game, dir / "export"), std::pair(game, edited),
        std::pair(game, dir / "converted"), std::pair(game, dir / "a.pdk"), std::pair(dir / "a.pdk", dir / "b.pdk")}) {
    const Outcome outcome = paddock({"diff", a, b, "--strict"});
    EXPECT_EQ(outcome.status, 0) << a << b << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("Nothing differs"));
  }
}

TEST_F(Diff, EntriesAreComparedByMeaning) {
  const auto kart = [](const char* mass) { return bml::write({"Dynamics", "", {{"Mass", mass}}}); };
  const Pixels picture = patterned_pixels(1);
  const fs::path before = archive("1", {{"param.bml", kart("100")},
                                        {"same.png", encode_png(picture)},
                                        {"same.xml", to_bytes("<a x='1' y='2'/>")},
                                        {"other.png", encode_png(picture)},
                                        {"sound.ogg", Bytes(5, 1)}});
  const fs::path after = archive("2", {{"param.bml", kart("150")},
                                       {"same.png", encode_png(picture, ImageAlpha::translucent)},
                                       {"same.xml", to_bytes("<a y='2'  x='1'></a>\r\n")},
                                       {"other.png", encode_png(patterned_pixels(2))},
                                       {"sound.ogg", Bytes(6, 1)}});
  EXPECT_THAT(paddock({"diff", before, after}).out,
              AllOf(HasSubstr("Mass 100 -> 150"), HasSubstr("texels differ: 64 of 64"), HasSubstr("size 5 -> 6"),
                    HasSubstr("3 changed")));
  EXPECT_EQ(paddock({"diff", before, after, "--json"}).json()["equivalent"], Json({"same.png", "same.xml"}));
}

TEST_F(Diff, OnlyEntriesWhoseBytesDifferAreDecodedAndADamagedOneStopsNothing) {
  Bytes cut = encode_png(patterned_pixels(1));
  cut.resize(cut.size() / 2);
  const fs::path before = archive("1", {{"cut.png", cut}, {"a.png", encode_png(patterned_pixels(1))}});
  EXPECT_EQ(paddock({"diff", before, archive("2", {{"cut.png", cut}})}).status, 0);

  const Outcome outcome = paddock({"diff", before, archive("3", {{"cut.png", cut}, {"a.png", cut}, {"z", {1}}})});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("a.png"));
  EXPECT_THAT(outcome.out, HasSubstr("added    z"));
  EXPECT_EQ(paddock({"diff", before, dir / "nowhere"}).status, 1);
  EXPECT_EQ(paddock({"diff", before}).status, 2);
}

}  // namespace
}  // namespace paddock::test
