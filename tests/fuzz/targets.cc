#include "fuzz/targets.h"

#include <algorithm>
#include <cstdlib>

#include "demo/kart_model.h"
#include "demo/props.h"
#include "demo/rider.h"
#include "demo/textures.h"
#include "demo/toybox.h"
#include "fuzz/exercise.h"
#include "fuzz/mods.h"
#include "fuzz/saved.h"
#include "fuzz/seals.h"
#include "paddock/audit/driving_lines.h"
#include "paddock/classify/classify.h"
#include "paddock/driving/ghost.h"
#include "paddock/driving/run_file.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/cfl/cfl.h"
#include "paddock/formats/kap/kap.h"
#include "paddock/formats/ksv/ksv.h"
#include "paddock/formats/ktrk/ktrk.h"
#include "paddock/formats/omt/database.h"
#include "paddock/formats/omt/omt_writer.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho/rho_layout.h"
#include "paddock/formats/rho5/rho5.h"
#include "paddock/gltf/gltf.h"
#include "paddock/images/codecs.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/compression.h"
#include "paddock/io/encoding.h"
#include "paddock/io/route_file.h"
#include "paddock/output/manifest.h"
#include "paddock/pack/pack_writer.h"
#include "paddock/passes/route.h"
#include "paddock/tree/problems.h"
#include "support/replay_files.h"

namespace paddock::fuzz {
namespace {

using Seeds = std::vector<Bytes>;

constexpr std::string_view kTrackList =
    R"(<?xml version="1.0"?><!-- a --><TrackList><Track id="a" folder="a" laps="2" texTheme="b|c"/></TrackList>)";
constexpr std::string_view kKartParameters = R"(<Kart><Dynamics Mass="100" DragFactor="0,7"/>&amp;</Kart>)";

Bytes made_file(const std::string& path) { return read_file(fs::path(PADDOCK_SOURCE_DIR) / "tests/data" / path); }

/// The small ones among the files that other writers made, after `seeds`.
Seeds with_made_files(const std::string& folder, std::string_view extensions, Seeds seeds = {}) {
  std::set<fs::path> paths;
  for (const auto& entry : fs::directory_iterator(fs::path(PADDOCK_SOURCE_DIR) / "tests/data" / folder)) {
    const auto wanted = split(extensions, ' ');
    if (std::ranges::count(wanted, extension_of(path_text(entry.path()))) > 0 && entry.file_size() < 20'000)
      paths.insert(entry.path());
  }
  for (const fs::path& path : paths) seeds.push_back(read_file(path));
  return seeds;
}

bool run_file(std::string_view name, ByteView bytes) {
  return run_pipeline(std::array{NamedBytes{std::string(name), to_bytes(bytes)}});
}

std::function<bool(ByteView)> as_file(std::string_view name) {
  return [name](ByteView bytes) { return run_file(name, bytes); };
}

/// Sealed, and one input in `rarity` also as it is, which tries the checks themselves.
std::function<bool(ByteView)> raw_and_sealed(std::string_view name, const std::function<Bytes(Bytes)>& seal,
                                             std::uint64_t rarity) {
  return [name, seal, rarity](ByteView bytes) {
    const bool raw_is_valid = fast_hash(bytes) % rarity == 0 && run_file(name, bytes);
    return run_file(name, seal(to_bytes(bytes))) || raw_is_valid;
  };
}

XmlElement sample_xml() { return parse_xml(text_bytes(kTrackList), "seed", kKoreanCodePage); }

std::vector<NamedBytes> archive_entries() {
  return {{"a/b/목록.bml", bml::write(sample_xml())},
          {"a/empty", {}},
          {"split.ogg", Bytes(300, 7)},
          {"packed.wav", Bytes(300, 7)}};
}

Seeds rho_seeds() {
  Seeds seeds;
  for (int version = 0; version < std::ssize(rho::kVersions); ++version)
    seeds.push_back(convert_rho(rho::write(kRhoName, version, archive_entries()), Way::unseal));
  return seeds;
}

Seeds mount_table_seeds() {
  const XmlElement archive{"RhoFolder", "", {{"name", "a"}, {"fileName", "track_a.rho"}}};
  const XmlElement root{"PackFolder", "", {}, {{"PackFolder", "", {{"name", "track"}}, {archive}}}};
  return {bml::write(root), rho::write_mount_table(root)};
}

/// As the two files that a game's scenes read, and as a file to convert.
bool run_game_xml(ByteView bytes) {
  static const Bytes kTrack = made_file("kartrider/tiny_track.1s");
  return run_pipeline(std::array<NamedBytes, 4>{{{"theme_/a/track.xml", to_bytes(bytes)},
                                                 {"track_/a/track.1s", kTrack},
                                                 {"kart_/b/param.xml", to_bytes(bytes)},
                                                 {"kart_/b/model.1s", kTrack}}});
}

/// As every table of a later client at once.
bool run_client_tables(ByteView bytes) {
  static const Bytes kTrack = made_file("kartrider/collision_rules.1s"), kKart = made_file("kartrider/tiny_track.1s");
  std::vector<NamedBytes> files{{"track_/a_R01/track.1s", kTrack}, {"kart_/b/model.1s", kKart}};
  for (const char* path :
       {"track_/common/track@zz.xml", "track_/common/trackLocale@cn.xml", "etc_/itemTable.kml", "etc_/itemTable@cn.xml",
        "etc_/baseStringBag.xml", "zeta_/cn/shop/data/item.kml", "kart_/b/param.xml", "kart_/c/param@cn.xml"})
    files.push_back({path, to_bytes(bytes)});
  return run_pipeline(files);
}

Seeds client_table_seeds() {
  return {to_bytes(R"(<BodyParam addModelFolder="b,c" Mass="1" EngineSound="V*" UseTransformBooster="true">
    <track id="a_R01" name="x" laps="2" difficulty="3" bgmTheme="m" texTheme="p|q"/><track id="a_R02" folder="a_R01"/>
    <track_rvs refId="a_R02"/><kart id="1" name="b" orgColorId="2" t1ImageName="1_cn"/><color id="2" base="255 1 2 3" high="0 4 5 6"/>
    <item itemCatId="3" itemId="1" itemName="y"/><k n="themeA"><m c="cn" v="z"/></k></BodyParam>)")};
}

Seeds ktrk_seeds() {
  const Bytes written =
      ktrk::write({.meshes = {{"road", "asphalt", 1, {{{0, 0, 0}}, {{9, 0, 0}}, {{0, 9, 0}}}, {{0, 1, 2}}}}});
  return with_made_files("kartrider", "ktrk", {written, ktrk::wrap(written, "KTKZ")});
}

Seeds image_seeds() {
  const Pixels pixels = demo::ground_texture({90, 160, 70, 200}, 1, 6);
  Seeds seeds{encode_png(pixels), encode_jpeg(pixels, 80), encode_tga(pixels)};
  for (const DdsFormat format : {DdsFormat::dxt1, DdsFormat::dxt3, DdsFormat::dxt5, DdsFormat::plain})
    seeds.push_back(encode_dds(pixels, format));
  for (const char* folder :
       {"bmp-offset-and-headers", "bmp-os2-palette", "bmp-rle-refused", "dds-grey-misread", "dds-old-formats-refused",
        "gif-full-table-and-background", "webp", "jpeg-cmyk-refused", "tga-header-fields-ignored"})
    seeds = with_made_files(std::string("ordinary/textures/") + folder, "bmp dds gif jpg tga webp", std::move(seeds));
  return seeds;
}

const ClassifiedScene& level() {
  static const ClassifiedScene kLevel =
      load_scenes(std::array{NamedBytes{"level.omt", made_file("omt/made-track.omt")}}).at(0);
  return kLevel;
}

ClassifiedScene scene_with_rails() {
  ClassifiedScene level = load_scenes(std::array{NamedBytes{"a.3ds", made_file("3ds/triangle.3ds")}}).at(0);
  level.scene.rails = {{"bar", {{0, 1, 0}, {0, 1, 4}}}, {"ring [rail]", {{0, 1, 0}, {2, 1, 0}, {0, 1, 2}}, true}};
  return level;
}

Seeds gltf_seeds() {
  Seeds seeds;
  for (const char* path : {"kartrider/collision_rules.1s", "cfl/lamp.jm", "ordinary/kartrider/anim/track.1s"}) {
    const ClassifiedScene scene =
        load_scenes(std::array{NamedBytes{"a." + extension_of(path), made_file(path)}}, ImageNeed::files).at(0);
    for (const CollisionForm form : {CollisionForm::editable, CollisionForm::omi})
      seeds.push_back(make_glb(scene, form));
  }
  for (const CollisionForm form : {CollisionForm::editable, CollisionForm::visible})
    seeds.push_back(make_glb(scene_with_rails(), form));
  return seeds;
}

Seeds gltf_seeds_in(std::initializer_list<const char*> folders, std::string_view extension) {
  Seeds seeds;
  for (const char* folder : folders)
    seeds = with_made_files(std::string("ordinary/gltf/") + folder, extension, std::move(seeds));
  return seeds;
}

NamedBytes track_to_edit() { return {"track.1s", made_file("kartrider/collision_rules.1s")}; }
ClassifiedScene edited_track() { return load_scenes(std::array{track_to_edit()}, ImageNeed::files).at(0); }
bool run_track_edit(ByteView bytes) { return apply_edits(track_to_edit(), {"track.glb", to_bytes(bytes)}); }

const NamedBytes& kart_to_edit() {
  static const NamedBytes kKart{"model.1s", demo::write_kart()};
  return kKart;
}

bool run_rules(ByteView bytes) {
  static const Scene kScene =
      load_scenes(std::array{NamedBytes{"a.1s", made_file("kartrider/collision_rules.1s")}}).at(0).scene;
  return Problems().attempt([&] {
    classified(kScene, with_base(parse_rules(decode_text(bytes, kUtf8Only, "rules"), "rules"), "kartrider"));
  });
}

Seeds rules_seeds() {
  Seeds seeds{made_file("golden/rules-v1.json")};
  for (const std::string& name : builtin_rule_names()) seeds.push_back(to_bytes(builtin_rules_text(name)));
  return seeds;
}

bool run_route(ByteView bytes) {
  Course course = level().scene.course.value();
  return Problems().attempt([&] { replace_route(course, read_route(bytes, "route")); });
}

Seeds route_seeds() {
  std::string plain;
  std::string spreadsheet = "\uFEFFname;\"X\";Y;Z\r\n";
  for (const Section& section : level().scene.course.value().sections) {
    for (const Pose& pose : section.line) {
      const vec3 at = pose.position;
      plain += fmt::format("{:.1f},{:.1f},{:.1f}\n", at.x, at.y, at.z);
      spreadsheet += fmt::format("a;{:.0f},0;{:.0f};{:.0f}\r\n", at.x, at.y, at.z);
    }
  }
  return {to_bytes(plain), to_utf16le("\uFEFF" + spreadsheet)};
}

const drive::Track& level_to_drive() {
  static const Bytes kPack = make_pack({&level(), 1}, {.collision_only = true});
  static const drive::Track kLevel(pdk::Pack::open_memory(kPack.data(), kPack.size()).scene(0));
  return kLevel;
}

std::vector<vec3> lap_of_level() {
  std::vector<vec3> points;
  for (const Section& section : level().scene.course.value().sections) {
    for (const Pose& pose : section.line) points.push_back(pose.position + kUp);
  }
  return points;
}

/// The input is what lies inside the KRData block.
bool run_ksv(ByteView bytes) {
  const Bytes file = rho::write_kr_data(to_bytes(bytes));
  Problems().attempt([&] {
    for (const auto& poses : ksv::kFormat.recorded_race(*memory_source("a.ksv", file)).drivers)
      drive::Ghost().watch(level_to_drive(), poses);
  });
  return run_file("a.ksv", file);
}

Seeds ksv_seeds() {
  Seeds seeds;
  for (int version = 8; version <= 12; ++version)
    seeds.push_back(test::replay_content(version, "a_R01", {lap_of_level()}, version == 11));
  return seeds;
}

bool run_kap(ByteView bytes) {
  static const DrivingLineAudit kAudit(level());
  const Bytes file = rho::write_kr_data(to_bytes(bytes));
  Problems().attempt([&] { kAudit.check("a", kap::read(file, "a.kap").points); });
  return run_file("a.kap", file);
}

bool run_replay(ByteView bytes) {
  return Problems().attempt([&] {
    drive::Replay replay(level_to_drive(), drive::read_run(decode_text(bytes, kUtf8Only, "run"), "run").run, nullptr);
    while (!replay.is_over() && replay.racer().elapsed_ms() < 1000) replay.step();
    drive::read_run(drive::write_run(run_of(replay.racer())), "written");
  });
}

Seeds run_seeds() {
  return {made_file("golden/run-v1.json"),
          to_bytes(R"({"version": 1, "handling": "mechanix", "duration_ms": 900, "start": {"velocity": [1, 2, 3]},
            "vehicle": {"parameters": {"Rating": 200}}, "events": [[0, "left", "down"]]})"),
          to_bytes(R"({"version": 1, "handling": "classes", "duration_ms": 900, "laps": 1, "slot": 9})"),
          to_bytes(R"({"version": 1, "handling": "skate", "duration_ms": 900, "start": {"velocity": [1, 2, 3]},
            "events": [[0, "jump", "down"], [9, "jump", "up"], [9, "RailReach", 90], [20, "flip", "down"],
                       [500, "trick", "down"], [600, "TrickFrames", 2.5]]})")};
}

Seeds manifest_seeds() {
  return {to_bytes(R"({"paddock_manifest": 1, "failures": [], "items": [{"command": "export", "id": "a",
    "sources": [{"kind": "texture", "name": "b", "path": "c", "xxh3": "0"}], "settings": "0", "warnings": ["d"],
    "outputs": [{"path": "a/b.glb", "size": 1, "xxh3": "0", "renamed_from": "e"}], "summary": "f"}]})")};
}

/// The demo's rider, with the input in place of its file of that name.
std::function<bool(ByteView)> as_part_of_rider(std::string_view name) {
  return [name](ByteView bytes) {
    static const std::vector<NamedBytes> kFiles = demo::rider_files();
    std::vector<NamedBytes> files = kFiles;
    std::ranges::find(files, name, &NamedBytes::path)->bytes = to_bytes(bytes);
    return run_pipeline(files);
  };
}

bool run_omt_morph(ByteView bytes) {
  const omt::Shape shape{.vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .polygons = {{{{0}, {1}, {2}}, 1}}};
  return run_file("a.omt",
                  omt::write_database(std::vector<omt::NewChunk>{{omt::kMaterialType, 1, "a", omt::write_material({})},
                                                                 {omt::kShapeType, 0, "a", omt::write_shape(shape)},
                                                                 {omt::kMorphType, 0, "a", to_bytes(bytes)}}));
}

/// One sequence of two frames, each of three vertices and no time.
Seeds omt_morph_seeds() {
  Bytes bytes{0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2};
  for (const std::uint8_t filler : {0x3F, 0x40}) {
    bytes.resize(bytes.size() + 27);
    bytes.push_back(3);
    bytes.resize(bytes.size() + 36, filler);
    bytes.resize(bytes.size() + 8);
  }
  return {bytes};
}

/// Skins, clips, frames, morphs and moving textures.
Seeds moving_gltf_seeds() {
  const NamedBytes track{"a.1s", made_file("kartrider/all_classes.1s")};
  return {make_glb(load_scenes(demo::rider_files(), ImageNeed::files).at(0), CollisionForm::omi),
          make_glb(load_scenes({&track, 1}, ImageNeed::files).at(0), CollisionForm::omi)};
}

bool run_pack(ByteView bytes) {
  const Bytes sealed = seal_pack(to_bytes(bytes));
  play_pack(bytes);
  const bool plays = play_pack(sealed) == "valid";
  return run_file("a.pdk", sealed) && plays;
}

Seeds pack_seeds() {
  Seeds seeds{made_file("golden/pack-v1-compressed.pdk"),
              make_pack(load_scenes(demo::rider_files()), {.max_texture = 2}),
              make_pack(std::array{scene_with_rails()})};
  for (const NamedBytes& file :
       {NamedBytes{"a.1s", made_file("kartrider/all_classes.1s")},
        NamedBytes{"a.1s", made_file("kartrider/collision_rules.1s")}, NamedBytes{"a.jm", made_file("cfl/lamp.jm")}}) {
    seeds.push_back(make_pack(load_scenes(std::array{file}), {.max_texture = 2}));
  }
  return seeds;
}

/// The coding under a compressed section's zlib: the encoding, words to a record, records, and then the stream.
bool run_pack_section(ByteView bytes) {
  if (bytes.size() < 3) return false;
  ByteWriter stored;
  stored.u32(bytes.size() - 3);
  stored.bytes(deflate_bytes(bytes.subspan(3), Framing::zlib, 0));
  const std::uint32_t stride = 4 * (bytes[1] % 16 + 1);
  const pdk_section section{
      .encoding = bytes[0], .stride = stride, .stored_size = stored.size(), .size = stride * bytes[2]};
  void* decoded = nullptr;
  pdk_status status = PDK_DAMAGED;
  const bool is_valid = pdk_decode(&section, stored.view().data(), &decoded, &status) == nullptr;
  std::free(decoded);
  return is_valid;
}

Seeds pack_section_seeds() {
  return {{PDK_DEFLATED, 0, 1, 1, 2, 3, 4},
          {PDK_DELTAS, 0, 3, 2, 0x81, 1, 5},
          {PDK_REPEATS, 1, 3, 3, 4, 0, 1, 0, 0, 0, 1, 0, 2, 4, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0}};
}

}  // namespace

const std::vector<Target>& targets() {
  static const std::vector<Target> kTargets{
      {"rho",
       raw_and_sealed(
           kRhoName, [](Bytes bytes) { return convert_rho(std::move(bytes), Way::seal); }, 64),
       rho_seeds},
      {"rho5",
       raw_and_sealed(
           kRho5Name, [](Bytes bytes) { return convert_rho5(std::move(bytes), Way::seal); }, 8),
       [] { return Seeds{convert_rho5(rho5::write(kRho5Name, "KR", archive_entries()), Way::unseal)}; }},
      {"mount_table", raw_and_sealed("aaa.pk", seal_mount_table, 1), mount_table_seeds},
      {"game_xml", run_game_xml,
       [] {
         return Seeds{to_bytes(kTrackList), bml::write(sample_xml()),
                      to_utf16le("\uFEFF" + std::string(kKartParameters))};
       }},
      {"client_tables", run_client_tables, client_table_seeds},
      {"ksv", run_ksv, ksv_seeds},
      {"kap", run_kap,
       [] {
         return Seeds{rho::read_kr_data(kap::write({lap_of_level(), {1}}), "seed")};
       }},
      {"one_s", as_file("kart_/a/model.1s"), [] { return with_made_files("kartrider", "1s", {demo::write_kart()}); }},
      {"character", as_part_of_rider("model.1s"), [] { return Seeds{demo::rider_files().at(0).bytes}; }},
      {"clip", as_part_of_rider("f00.1s"), [] { return Seeds{demo::rider_files().at(1).bytes}; }},
      {"omt_morph", run_omt_morph, omt_morph_seeds},
      {"moving_gltf", as_file("a.glb"), moving_gltf_seeds},
      {"ktrk", as_file("a.ktrk"), ktrk_seeds},
      {"ktex", as_file("a.ktex"), [] { return with_made_files("kartrider", "ktex ktxz"); }},
      {"omt", as_file("level1.omt"),
       [] {
         return with_made_files("omt", "omt", {demo::make_toybox().at(2).bytes, made_file("omt/made-track.omt")});
       }},
      {"3ds", as_file("a.3ds"), [] { return with_made_files("3ds", "3ds", {demo::make_props().at(0).bytes}); }},
      {"cfl", as_file("a.cfl"), [] { return with_made_files("cfl", "cfl bin", {cfl::write(archive_entries())}); }},
      {"ragdoll", as_file("a.jm"), [] { return with_made_files("cfl", "jm"); }},
      {"image", as_file("a.tga"), image_seeds},
      {"pcx", as_file("a.pcx"), [] { return with_made_files("ordinary/textures/unread-format-said-missing", "pcx"); }},
      {"gltf", as_file("a.glb"), gltf_seeds},
      {"packed_gltf", as_file("a.glb"),
       [] {
         return gltf_seeds_in({"draco", "meshopt", "webp"}, "glb");
       }},
      {"foreign_gltf", as_file("a.gltf"),
       [] {
         return gltf_seeds_in({"cubic-spline", "extras-dropped", "gate-mesh-on-child", "godot-suffixes", "instancing",
                               "light-and-lens", "omi-shapes", "spec-gloss", "tangents"},
                              "gltf");
       }},
      {"track_edit", run_track_edit, [] { return Seeds{make_glb(edited_track(), CollisionForm::editable)}; }},
      {"kart_edit",
       [](ByteView bytes) {
         return apply_edits(kart_to_edit(), {"model.glb", to_bytes(bytes)});
       },
       [] {
         return Seeds{
             make_glb(load_scenes(std::array{kart_to_edit()}, ImageNeed::files).at(0), CollisionForm::editable)};
       }},
      mod_target(),
      mod_list_target(),
      mod_difference_target(),
#ifdef PADDOCK_WITH_GAMES
      saved_choices_target(),
      saved_lap_target(),
      saved_falls_target(),
#endif
      {"rules", run_rules, rules_seeds},
      {"route", run_route, route_seeds},
      {"run", run_replay, run_seeds},
      {"manifest", [](ByteView bytes) { return parse_manifest(bytes).has_value(); }, manifest_seeds},
      {"pack", run_pack, pack_seeds},
      {"pack_section", run_pack_section, pack_section_seeds}};
  return kTargets;
}

}  // namespace paddock::fuzz
