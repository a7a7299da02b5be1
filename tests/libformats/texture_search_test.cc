#include "support/models.h"
#include "support/support.h"

namespace paddock::test {
namespace {

const fs::path kSameNames = kOrdinaryFiles / "textures/wrong-texture-of-same-name";

std::vector<int> marks_in(const fs::path& input, const std::string& id = {}) { return marks_of(load(input, id).scene); }

TEST(TextureSearch, TexturesOfOneNameEachReachTheirOwnMaterial) {
  EXPECT_THAT(marks_in(kSameNames / "cars.cfl", "a/m"), ElementsAre(255));
  EXPECT_THAT(marks_in(kSameNames / "cars.cfl", "b/m"), ElementsAre(0));
  EXPECT_THAT(marks_in(kSameNames / "sub"), ElementsAre(255));
  for (const char* folder : {"folders", "case"}) {
    const Scene scene = load(kSameNames / folder).scene;
    ASSERT_EQ(scene.materials.size(), 2U);
    for (const Material& material : scene.materials)
      EXPECT_EQ(material.image->pixels.at(0, 0),
                material.name == "red" ? (Rgba{255, 0, 0, 255}) : (Rgba{0, 255, 0, 255}))
          << material.name;
    EXPECT_TRUE(scene.warnings.empty());
  }
}

TEST(TextureSearch, AChoiceBetweenEqualsIsCalledAGuess) {
  const TempDir dir;
  dir.put("maps/a/skin.png", marked_png(1));
  dir.put("maps/b/skin.png", marked_png(2));
  const Scene scene = load(dir.put("m.3ds", model_using({"C:\\art\\B\\SKIN.PNG", "skin.png"}))).scene;
  EXPECT_THAT(marks_of(scene), ElementsAre(2, 1));
  EXPECT_THAT(warning_lines(scene.warnings), ElementsAre(HasSubstr("a/skin.png is a guess")));
}

TEST(TextureSearch, ABadReplacementDoesNotHideTheOriginal) {
  const TempDir dir;
  dir.put("in/skin.png", marked_png(1));
  dir.put("art/skin.png", "not a picture");
  const Scene scene =
      load(dir.put("in/m.3ds", model_using({"skin.png"})), {}, ImageNeed::pixels, {}, {dir / "art"}).scene;
  EXPECT_THAT(marks_of(scene), ElementsAre(1));
  EXPECT_THAT(warning_lines(scene.warnings), ElementsAre(HasSubstr("so it is not used")));
}

TEST(TextureSearch, FoldersThatDifferInCaseAreExtractedAsOne) {
  const TempDir dir;
  ASSERT_EQ(paddock({"extract", kOrdinaryFiles / "textures/folders-split-by-case/game.cfl", "-o", dir.path()}).status,
            0);
  EXPECT_FALSE(load(dir.path()).scene.materials.at(0).texture_missing);
}

TEST(TextureSearch, AnOpacityMapReplacesTheMaterialsOpacity) {
  const Material leaf = load(kOrdinaryFiles / "textures/opacity-map-times-transparency").scene.materials.at(0);
  EXPECT_EQ(leaf.color.a, 1);
  EXPECT_EQ(leaf.image->pixels.at(0, 0)[3], 255);
}

TEST(TextureSearch, AStatedCodePageHoldsEvenForWhatLooksLikeUtf8) {
  const Material korean =
      load(kOrdinaryFiles / "text/kr.3ds", {}, ImageNeed::pixels, {.encoding = "CP949"}).scene.materials.at(0);
  EXPECT_EQ(korean.name, "체크");
  EXPECT_FALSE(korean.texture_missing);
  const Material japanese =
      load(kOrdinaryFiles / "text/jp.3ds", {}, ImageNeed::pixels, {.encoding = "Shift_JIS"}).scene.materials.at(0);
  EXPECT_EQ(japanese.texture, "maps\\道路.png");
  EXPECT_FALSE(japanese.texture_missing);
}

TEST(TextureSearch, AReplacementKeepsToItsOwnModelAndItsOwnName) {
  const TempDir dir;
  for (const std::string car : {"red", "blue"}) {
    dir.put("in/" + car + "/car.3ds", model_using({"skin.png", "building.png"}));
    for (const char* name : {"/skin.png", "/building.png"}) dir.put("in/" + car + name, marked_png(1));
  }
  dir.put("art/red/skin.png", marked_png(2));
  dir.put("art/building_roof.png", marked_png(3));
  const auto marks = [&](const char* id) {
    return marks_of(load(dir / "in", id, ImageNeed::pixels, {}, {dir / "art"}).scene);
  };
  EXPECT_THAT(marks("red/car"), ElementsAre(2, 1));
  EXPECT_THAT(marks("blue/car"), ElementsAre(1, 1));
}

}  // namespace
}  // namespace paddock::test
