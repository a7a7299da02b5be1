#include "paddock/formats/bml/bml.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho/rho_cipher.h"
#include "paddock/formats/rho/rho_layout.h"
#include "paddock/formats/rho5/rho5.h"
#include "paddock/formats/rho5/rho5_cipher.h"
#include "paddock/import/input.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/encoding.h"
#include "support/support.h"

namespace paddock::test {
namespace {

constexpr const rho::Version& kRho = rho::kVersions[1];

std::uint32_t rho_key_of(std::string_view stem) { return kRho.archive_key(rho::name_hash(stem)); }

Json tree_json(const XmlElement& element) {
  Json json{{"name", element.name}, {"text", element.text}, {"attributes", Json::array()}, {"children", Json::array()}};
  for (const auto& [name, value] : element.attributes) json["attributes"].push_back(Json::array({name, value}));
  for (const XmlElement& child : element.children) json["children"].push_back(tree_json(child));
  return json;
}

void expect_entries(const fs::path& archive, const Json& expected) {
  SCOPED_TRACE(archive);
  FileTree tree(built_in_registry());
  const Input input = tree.open(archive);
  std::map<std::string, Bytes> entries;
  for (const ListedFile& entry : tree.list(input, false)) entries[join(entry.path, "/")] = entry.file->read();
  ASSERT_EQ(entries.size(), expected["entries"].size());
  for (const Json& entry : expected["entries"]) {
    const Bytes& bytes = entries.at(entry["path"]);
    EXPECT_EQ(sha256_hex(bytes), entry["sha256"]) << entry["path"];
    if (entry.contains("bml")) {
      EXPECT_EQ(tree_json(bml::read(bytes, "f")), entry["bml"]);
    }
  }
  const ArchivePtr opened = input.format->open(input.file->open(), input.file->name(), {});
  opened->verify();
  const Json facts = json_of(opened->facts());
  if (expected.contains("key")) {
    EXPECT_EQ(facts["key"], fmt::format("{:#010x}", expected["key"].get<std::uint32_t>()));
    EXPECT_EQ(facts["blocks"], expected["block_count"]);
  } else {
    EXPECT_EQ(facts["region"], expected["region"]);
  }
}

void expect_archives_under(const fs::path& folder, std::size_t count) {
  std::vector<fs::path> archives = files_under(folder, ".rho");
  for (const char* extension : {".rho5", ".jmd"})
    std::ranges::copy(files_under(folder, extension), std::back_inserter(archives));
  EXPECT_GE(archives.size(), count);
  for (const fs::path& archive : archives) expect_entries(archive, read_json(archive.string() + ".json"));
}

void read_whole(const Archive& archive) {
  for (std::size_t i = 0; i < archive.entries().size(); ++i) archive.read(i);
}

const std::vector<NamedBytes> kFiles{
    {"a/b/도로.dds", Bytes(700, 1)}, {"big.png", Bytes(300, 2)}, {"list.bml", Bytes(90, 3)},
    {"note.xml", Bytes(70, 4)},      {"empty.tga", {}},          {"README", Bytes(5, 5)}};

void expect_holds_the_files(const Archive& archive) {
  ASSERT_EQ(archive.entries().size(), kFiles.size());
  for (std::size_t i = 0; i < kFiles.size(); ++i) {
    const auto file = std::ranges::find(kFiles, join(archive.entries()[i].path, "/"), &NamedBytes::path);
    ASSERT_NE(file, kFiles.end());
    EXPECT_EQ(archive.read(i), file->bytes);
  }
}

TEST(RhoCipher, GivesThePublishedVectors) {
  EXPECT_EQ(rho::name_hash("도로"), 0x0699028BU);
  EXPECT_EQ(rho_key_of("track_village_R01"), 0xD57B9105U);
  EXPECT_EQ(rho::chain_vector(0x12345678), 0x0AB17E82U);
  Bytes text = to_bytes("KartRider");
  rho::apply_pad(text, 0x12345678);
  EXPECT_THAT(text, ElementsAre(0xF2, 0xCC, 0x35, 0xE2, 0x28, 0xC0, 0xDF, 0x7F, 0x49));
}

TEST(Rho5Cipher, GivesThePublishedVectors) {
  EXPECT_EQ(rho5::Snow({0x80}).next_word(), 0x8D590AE9U);
  rho5::Snow::Key high{};
  high.fill(0xAA);
  EXPECT_EQ(rho5::Snow(high).next_word(), 0xFBAB0B69U);
}

TEST(Archives, ThoseOfOtherWritersGiveTheirEntries) { expect_archives_under(kTestData / "rho", 4); }

TEST(Archives, EverySampleGivesItsEntries) {
  REQUIRE_SAMPLES();
  expect_archives_under(samples_dir() / "rho", 8);
  EXPECT_EQ(tree_json(bml::read(read_file(samples_dir() / "rho/real/parameter.bml"), "f")),
            read_json(samples_dir() / "rho/real/parameter.bml.json")["bml"]);
}

TEST(Rho, ARenamedArchiveOpensByKeyRecovery) {
  const TempDir dir;
  for (const std::string name : {"Sample_V10.rho", "Sample_V11.rho"}) {
    expect_entries(dir.put("copy (1).bin", read_file(kTestData / "rho" / name)),
                   read_json(kTestData / "rho" / (name + ".json")));
  }
  // A key whose low byte is 255 carries into the next, and needs the other search.
  ASSERT_EQ(rho_key_of("d") & 0xFF, 0xFFU);
  expect_holds_the_files(*rho::open(memory_source("f", rho::write("d.rho", 1, kFiles)), "other.rho"));
}

TEST(Rho, BothVersionsReadBackWhatWasWritten) {
  for (const int minor : {0, 1})
    expect_holds_the_files(*rho::open(memory_source("f", rho::write("x.rho", minor, kFiles)), "x.rho"));
}

TEST(Jmd, RealOnesGiveTheirEntriesUnderAnyNameAndAfterARepack) {
  REQUIRE_SAMPLES();
  const fs::path real = samples_dir() / "jmd/t1.jmd";
  expect_archives_under(real.parent_path(), 2);
  const TempDir dir;
  Json expected = read_json(real.string() + ".json");
  expect_entries(dir.put("renamed.jmd", read_file(real)), expected);
  dir.put("changes/pathinfo.0m", "another");
  ASSERT_EQ(paddock({"repack", real, dir / "changes", "-o", dir / "out"}).status, 0);
  expected["entries"][0]["sha256"] = sha256_hex(text_bytes("another"));
  expect_entries(dir / "out/t1.jmd", expected);
}

TEST(Jmd, ItHasThePublishedKeysAndProtectedOnesAreNamed) {
  const rho::Version& jmd = rho::kVersions[rho::kJmdVersion];
  EXPECT_EQ(jmd.archive_key(rho::name_hash("t1")), 0x401B0E68U);
  EXPECT_EQ(jmd.directory_key(0x401B0E68), 0xFF19BFA9U);
  const Bytes written = rho::write("t1.jmd", rho::kJmdVersion, kFiles);
  EXPECT_TRUE(starts_with(written, as_text(to_utf16le("J2m Data Format 1.0"))));
  for (const char* name : {"t1.jmd", "other.jmd"})
    expect_holds_the_files(*rho::open(memory_source("f", written), name));

  const TempDir dir;
  dir.put("game/field/a/t1.jmd", written);
  dir.put("changes/field/a/t1/README", "new");
  ASSERT_EQ(paddock({"repack", dir / "game", dir / "changes", "-o", dir / "out"}).status, 0);
  EXPECT_THAT(files_under(dir / "out", ".jmd"), ElementsAre(dir / "out/field/a/t1.jmd"));

  Bytes foreign = to_utf16le("Xenon Data Format v4s");
  foreign.resize(1024);
  const Outcome outcome = paddock({"ls", dir.put("a.jmd", foreign)});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("Xenon Data Format"));
}

TEST(Rho, TheWriterReproducesRealArchivesBitForBit) {
  REQUIRE_SAMPLES();
  const fs::path real = samples_dir() / "rho/real";
  EXPECT_EQ(rho::write("character_invisible.rho", 1,
                       std::array{NamedBytes{"parameter.bml", read_file(real / "parameter.bml")}}),
            read_file(real / "character_invisible.rho"));
}

TEST(Rho, DamageIsNamedWithItsEntryAndOffset) {
  const auto problem = [](const std::string& name, std::size_t offset) {
    Bytes bytes = rho::write("x.rho", 1, std::array{NamedBytes{name, Bytes(100, 9)}});
    bytes.at(offset) ^= 1;
    return error_of([&] {
      const ArchivePtr archive = rho::open(memory_source("x.rho", bytes), "x.rho");
      read_whole(*archive);
      archive->verify();
    });
  };
  EXPECT_EQ(problem("a.xml", 0x305), "x.rho/a.xml+0x300: the block's checksum is wrong");
  EXPECT_THAT(problem("a.dds", 0x305), HasSubstr("x.rho/a.dds+0x300: compressed data"));
  EXPECT_THAT(problem("a.txt", 0x305), HasSubstr("the data hashes to"));
  EXPECT_THAT(problem("a.txt", 0xC0), HasSubstr("x.rho+0x80: the header is damaged"));
}

TEST(Rho, EveryTruncationFails) {
  expect_every_truncation_fails(
      rho::write("x.rho", 0, std::array{NamedBytes{"a.txt", Bytes(256, 1)}}),
      [](ByteView part) { read_whole(*rho::open(memory_source("f", to_bytes(part)), "x.rho")); });
}

TEST(Rho5, DetectsEachRegionAndRefusesDamageAndRenaming) {
  for (const std::string region : {"KR", "CN", "TW"}) {
    Bytes bytes = rho5::write("DataPack3_00007.rho5", region, kFiles);
    const auto open = [&](const char* name) { return rho5::open(memory_source("f", bytes), name); };
    expect_holds_the_files(*open("datapack3_00007.RHO5"));
    EXPECT_EQ(json_of(open("DataPack3_00007.rho5")->facts())["region"], region);
    EXPECT_THAT(error_of([&] { open("copy.rho5"); }), HasSubstr("renamed"));
    bytes[bytes.size() - 1020] ^= 1;
    EXPECT_THAT(error_of([&] { read_whole(*open("DataPack3_00007.rho5")); }), HasSubstr("f/README+"));
  }
}

TEST(MountTable, TheRealOneGivesItsMounts) {
  REQUIRE_SAMPLES();
  const Bytes bytes = read_file(samples_dir() / "rho/real/aaa.pk");
  const Json expected = read_json(samples_dir() / "rho/real/aaa.pk.json");
  EXPECT_EQ(sha256_hex(rho::read_kr_data(bytes, "f")), expected["payload_sha256"]);
  const std::vector<rho::Mount> mounts = rho::read_mount_table(bytes, "f");
  ASSERT_EQ(mounts.size(), expected["mounts"].size());
  for (std::size_t i = 0; i < mounts.size(); ++i) {
    EXPECT_EQ(mounts[i].file_name, expected["mounts"][i]["file"]);
    EXPECT_EQ(join(mounts[i].path, "/"), expected["mounts"][i]["mount"]);
    EXPECT_EQ(rho_key_of(stem_of(mounts[i].file_name)), expected["mounts"][i]["key"]);
  }
}

TEST(MountTable, AFolderOfRhoAndRho5IsOneTreeInWhichEarlierPacksWin) {
  const TempDir dir;
  const XmlElement boss{"RhoFolder", "", {{"name", "boss"}, {"fileName", "sound_fx_boss.rho"}}};
  const XmlElement sound{"PackFolder", "", {{"name", "sound"}}, {{"PackFolder", "", {{"name", "fx"}}, {boss}}}};
  dir.put("aaa.pk", rho::write_mount_table({"PackFolder", "", {}, {sound}}));
  dir.put("sound_fx_boss.rho",
          rho::write("sound_fx_boss.rho", 1, std::array{NamedBytes{"a.txt", {1}}, NamedBytes{"b.txt", {1}}}));
  dir.put("theme_ice.rho", rho::write("theme_ice.rho", 0, std::array{NamedBytes{"c.txt", {1}}}));
  for (const std::uint8_t part : {2, 3}) {
    const std::string name = fmt::format("DataPack1_0000{}.rho5", part);
    dir.put(name, rho5::write(name, "TW", std::array{NamedBytes{"sound_/fx/boss/b.txt", {part}}}));
  }
  FileTree tree(built_in_registry());
  std::vector<std::string> seen;
  for (const ListedFile& entry : tree.list(tree.open(dir.path()), false)) {
    if (entry.path.size() > 1) seen.push_back(fmt::format("{} {}", join(entry.path, "/"), entry.file->read().at(0)));
  }
  EXPECT_THAT(seen, ElementsAre("sound_/fx/boss/a.txt 1", "sound_/fx/boss/b.txt 2", "theme_/ice/c.txt 1"));
}

/// A RHO 1.1 as modders' packers write it, laid out here from the format's page.
Bytes modded_archive(std::uint32_t mode, std::uint32_t flags, std::uint32_t file_key, const std::vector<Bytes>& parts) {
  const std::uint32_t key = rho_key_of("mod");
  ByteWriter directory;
  for (const std::uint32_t word :
       {0U, 1U, std::uint32_t{'a'}, 0U, mode, 50U, static_cast<std::uint32_t>(parts.size() * parts[0].size())})
    directory.u32(word);
  std::vector<rho::BlockWords> table;
  ByteWriter data;
  const auto add_block = [&](std::uint32_t id, Bytes bytes, std::uint32_t block_flags, std::uint32_t block_key) {
    const auto size = static_cast<std::uint32_t>(bytes.size());
    table.push_back({id, static_cast<std::uint32_t>(2 + data.size() / 256), size, size, block_flags, adler0(bytes)});
    if (block_flags & 4) rho::apply_pad(bytes, block_key);
    if (block_flags & 8) rho::apply_second_pad(bytes, block_key);
    data.bytes(bytes);
    data.pad_to(256);
  };
  add_block(rho::kRootId, directory.take(), 5, kRho.directory_key(key));
  for (std::uint32_t i = 0; i < parts.size(); ++i) add_block(50 + i, parts[i], flags, file_key);

  rho::Header header{
      0, 0x10001, static_cast<std::uint32_t>(table.size()), 0xBAADF00D, 0, 0, adler0(data.view()), kRho.marker};
  header[0] = adler0(raw_bytes(header).subspan(4));
  rho::chain_encrypt(header, key);
  ByteWriter out;
  out.bytes(to_utf16le(kRho.signature));
  out.pad_to(128);
  out.bytes(raw_bytes(header));
  for (std::uint32_t i = 0; i < table.size(); ++i) {
    rho::chain_encrypt(table[i], (0xBAADF00D ^ key) + i);
    out.bytes(raw_bytes(table[i]));
  }
  out.pad_to(256);
  out.bytes(data.view());
  return out.take();
}

TEST(Rho, ModdersArchivesAreReadEvenWhenRenamed) {
  const std::uint32_t own_key = kRho.file_key(rho_key_of("mod"), rho::name_hash("a"), 0);
  const std::vector<Bytes> parts(4, Bytes(200, 7));
  for (const Bytes& file :
       {modded_archive(1, 4, 0, parts), modded_archive(1, 5, own_key, parts), modded_archive(3, 13, own_key, parts)}) {
    const ArchivePtr archive = rho::open(memory_source("f", file), "renamed.rho");
    EXPECT_EQ(archive->read(0), Bytes(800, 7));
    archive->verify();
  }
  Bytes pad(128);
  rho::apply_second_pad(pad, 1);
  const auto words = Cursor({}, pad).array<std::uint32_t>(32, "the pad");
  EXPECT_EQ(words[15], 0x3746CA8EU + 15 * 0x27BB27ACU);
  EXPECT_EQ(words[16], words[15] * 0x29CF2A4DU);
}

}  // namespace
}  // namespace paddock::test
