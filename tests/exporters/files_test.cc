#include "paddock/base/limits.h"
#include "paddock/io/hash.h"
#include "paddock/output/output_file.h"
#include "paddock/output/output_folder.h"
#include "paddock/output/whole_file.h"
#include "support/support.h"

namespace paddock::test {
namespace {

TEST(SafeName, MendsWhatAnySystemWouldRefuse) {
  const std::map<std::string, std::string> cases{
      {"..", "__"},       {"", "_"},          {"a/b\\c:d", "a_b_c_d"},    {"nul.txt", "_nul.txt"}, {"COM1", "_COM1"},
      {"end. ", "end__"}, {"a\x1b\n", "a__"}, {"도로 .dds", "도로 .dds"}, {"console", "console"}};
  for (const auto& [name, safe] : cases) EXPECT_EQ(safe_name(name), safe);
  std::string long_name;
  while (long_name.size() < 400) long_name += "가";
  EXPECT_TRUE(is_utf8(safe_name(long_name + ".png")));
  EXPECT_THAT(safe_name(long_name + ".png"),
              ::testing::AllOf(::testing::SizeIs(::testing::Le(200U)), ::testing::EndsWith(".png")));
}

TEST(PathNamer, NoTwoPathsAreEqualButForCase) {
  PathNamer namer;
  std::vector<std::string> given;
  for (const char* path : {"A/x.png", "a/x.png", "A/X.PNG", "A/x.png", "A/x~2.png", "A/x.png/y"})
    given.push_back(namer.claim(split(path, '/')));
  EXPECT_THAT(given, ElementsAre("A/x.png", "A/x~2.png", "A/X~3.PNG", "A/x~4.png", "A/x~2~2.png", "A/x.png~5/y"));
}

TEST(WholeFile, LeavesNothingUnlessCommitted) {
  const TempDir dir;
  {
    WholeFile file(dir / "a");
    file.write(Bytes(10));
    EXPECT_FALSE(fs::exists(dir / "a"));
  }
  EXPECT_THAT(files_under(dir.path()), IsEmpty());
}

TEST(OutputFolder, ReplacesOnlyItsOwnFilesUnlessForced) {
  const TempDir dir;
  const auto write = [&](const std::string& path, std::uint8_t value, bool force = false) {
    OutputFolder folder(dir.path(), "export", force, {{dir / "input"}});
    std::string problem = error_of([&] { folder.write(path, Bytes{value}); });
    folder.finish({}, {});
    return problem;
  };
  EXPECT_EQ(write("own", 1), "no error");
  EXPECT_EQ(write("own", 2), "no error");
  dir.put("own", "edited");
  EXPECT_THAT(write("own", 3), HasSubstr("has changed since Paddock wrote it; --force"));
  dir.put("theirs", "x");
  EXPECT_THAT(write("theirs", 1), HasSubstr("was not written by Paddock"));
  EXPECT_EQ(read_text(dir / "theirs"), "x");
  EXPECT_EQ(write("theirs", 1, true), "no error");
  dir.put("input", "x");
  EXPECT_THAT(write("input", 1, true), HasSubstr("is an input"));
}

TEST(OutputFolder, KnowsTheFilesOfARunThatNeverFinished) {
  const TempDir dir;
  OutputFolder(dir.path(), "export", false).write("a/b", Bytes{1});
  dir.put("a/.paddock-b.0123456789abcdef.part", "half");
  dir.put("a/.paddock-b.part", "from the first release");
  OutputFolder again(dir.path(), "export", false);
  again.finish({{.id = "b", .outputs = {again.write("a/b", Bytes{2})}}}, {});
  EXPECT_THAT(files_under(dir.path()), ElementsAre(dir / "a/b", dir / "paddock-manifest.json"));
}

TEST(OutputFolder, NeverWritesIntoAnInputFolderOrBesideAnotherRun) {
  const TempDir dir;
  OutputFolder folder(dir.path(), "extract", true, {{dir.put("Data/a", "x").parent_path()}});
  EXPECT_THAT(error_of([&] { folder.write("Data/new", Bytes{1}); }), HasSubstr("Data is an input"));
  EXPECT_THAT(error_of([&] { OutputFolder(dir.path(), "export", false).root(); }), HasSubstr("another Paddock"));
}

TEST(OutputFolder, NeverWritesThroughALink) {
  const TempDir dir;
  const TempDir outside;
  fs::create_directory_symlink(outside.path(), dir / "folder");
  fs::create_symlink(outside.put("target", "kept"), dir / "file");
  OutputFolder folder(dir.path(), "export", true);
  EXPECT_THAT(error_of([&] { folder.write("folder/a", Bytes{1}); }), HasSubstr("is a link"));
  folder.write("file", Bytes{1});
  EXPECT_THAT(files_under(outside.path()), ElementsAre(outside / "target"));
  EXPECT_EQ(read_text(outside / "target"), "kept");
}

TEST(WholeFile, TwoWritersOfOneNameEachPublishTheirOwnBytes) {
  const TempDir dir;
  WholeFile first(dir / "a");
  WholeFile second(dir / "a");
  first.write(text_bytes("first"));
  second.write(text_bytes("2nd"));
  first.commit();
  EXPECT_EQ(read_text(dir / "a"), "first");
  second.commit();
  EXPECT_EQ(read_text(dir / "a"), "2nd");
}

TEST(OutputFile, RefusesASecondRunAndClearsUpAfterAKilledOne) {
  const TempDir dir;
  const FileKind anything{"anything", [](const Source& /*file*/) { return true; }};
  dir.put(".paddock-a.0123456789abcdef.part", "half");
  auto first = std::make_unique<OutputFile>(dir / "a", anything, /*force=*/false, Sources());
  EXPECT_THAT(error_of([&] { OutputFile(dir / "a", anything, /*force=*/true, {}).commit(); }),
              HasSubstr("another Paddock"));
  first->commit();
  first.reset();
  EXPECT_THAT(files_under(dir.path()), ElementsAre(dir / "a"));
}

TEST(OutputFolder, ARefusedFileLeavesItsWholeGroupAsItWas) {
  const TempDir dir;
  OutputFolder first(dir.path(), "export", false);
  first.finish(
      {{.id = "a",
        .outputs = first.write_together(std::array{NamedBytes{"a", {1}}, NamedBytes{"b", {1}}, NamedBytes{"c", {1}}})}},
      {});
  dir.put("b", "edited");
  const auto before = hashes_under(dir.path());
  OutputFolder again(dir.path(), "export", false);
  EXPECT_THAT(error_of([&] {
                again.write_together(std::array{NamedBytes{"a", {2}}, NamedBytes{"b", {2}}, NamedBytes{"c", {2}}});
              }),
              HasSubstr("has changed"));
  auto after = hashes_under(dir.path());
  after.erase(".paddock-journal");
  EXPECT_EQ(after, before);
}

TEST(OutputFolder, GoesByContentWhateverTheDateOrSize) {
  const TempDir dir;
  OutputFolder folder(dir.path(), "export", false);
  const OutputRecord record = folder.write("a", Bytes{1});
  folder.finish({{.id = "a", .outputs = {record}}}, {});
  fs::last_write_time(dir.put("a", Bytes{2}), fs::file_time_type::clock::now() - std::chrono::hours(9));
  const OutputFolder again(dir.path(), "export", false);
  EXPECT_FALSE(again.is_intact(record));

  const Bytes zeros(limits::kDecodedBytes + 1);
  fs::resize_file(dir.put("big", ""), zeros.size());
  EXPECT_TRUE(again.is_intact({"big", zeros.size(), hex_of(fast_hash(zeros))}));
}

}  // namespace
}  // namespace paddock::test
