#include "demo/demo_game.h"

#include "demo/item_box.h"
#include "demo/kart_model.h"
#include "demo/props.h"
#include "demo/rider.h"
#include "demo/scenery.h"
#include "demo/skate_park.h"
#include "demo/sounds.h"
#include "demo/tables.h"
#include "demo/textures.h"
#include "demo/toon_part.h"
#include "demo/toybox.h"
#include "demo/track_model.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho5/rho5.h"
#include "paddock/images/codecs.h"
#include "paddock/output/output_folder.h"

namespace paddock::demo {
namespace {

/// In every image format that the game uses.
std::vector<NamedBytes> theme_files() {
  const auto dxt1 = [](const Pixels& pixels) { return encode_dds(pixels, DdsFormat::dxt1); };
  return {
      {"texture/asphalt.dds", dxt1(asphalt_texture())},
      {"texture/kerb.dds", dxt1(stripes_texture({226, 58, 48, 255}, {245, 245, 240, 255}))},
      {"texture/grass.dds", dxt1(ground_texture({104, 168, 72, 255}, 1))},
      {"texture/beach.dds", dxt1(ground_texture({226, 204, 140, 255}, 2))},
      {"texture/cliff.jpg", encode_jpeg(ground_texture({140, 150, 128, 255}, 3), 90)},
      {"texture/trail.dds", dxt1(ground_texture({164, 116, 70, 255}, 4))},
      {"texture/frost.dds", encode_dds(ground_texture({186, 226, 244, 255}, 5), DdsFormat::plain)},
      {"texture/lake.dds", encode_dds(ground_texture({48, 140, 214, 205}, 6), DdsFormat::dxt5)},
      {"texture/나무다리.tga", encode_tga(planks_texture())},
      {"texture/fence.dds", encode_dds(fence_texture(), DdsFormat::dxt3)},
      {"texture/start_line.png", encode_png(chequer_texture())},
      {"texture/sign_title.png", encode_png(sign_texture("PADDOCK", {22, 32, 56, 255}, {255, 210, 63, 255}))},
      {"texture/sign_shortcut.png", encode_png(sign_texture("<SHORTCUT", {250, 246, 232, 255}, {200, 48, 40, 255}))}};
}

std::vector<NamedBytes> common_files() {
  return {{"texture/pad_boost.dds", encode_dds(arrows_texture({255, 138, 30, 255}), DdsFormat::dxt1)},
          {"texture/pad_jump.dds", encode_dds(arrows_texture({40, 200, 230, 255}), DdsFormat::dxt1)},
          {"texture/transparency.png", encode_png(Pixels(4, 4))}};
}

std::vector<NamedBytes> track_files(const Circuit& circuit) {
  // The game turns a course round by itself, going by the file's name.
  const Bytes track = write_track(circuit);
  return {{"track.1s", track},
          {"track_rvs.1s", track},
          {"skydome.1s", write_sky()},
          {"sky.png", encode_png(sky_texture())},
          {"xt_minimap.png", encode_png(draw_minimap(circuit))}};
}

std::vector<NamedBytes> kart_files() {
  std::vector<NamedBytes> files = kart_parameters();
  files.push_back({"kart_/comet/model.1s", write_kart()});
  files.push_back({"kart_/comet/1.png", encode_png(toon_skin())});
  return files;
}

std::vector<NamedBytes> kart_sounds() {
  return {{"engine_common/motor.wav", engine_loop(220)},
          {"engine_common/booster.wav", whoosh()},
          {"engine_blue/motor.wav", engine_loop(300)},
          {"drift.wav", tyre_loop()},
          {"crash.wav", thud(140, 0.6)},
          {"shock.wav", thud(90, 0.15)}};
}

std::vector<NamedBytes> cues() {
  return {{"count_n.flac", beep(440, 0.2)},    {"count_go.flac", beep(880, 0.5)}, {"lab_count.flac", beep(990, 0.2)},
          {"final_lab.flac", beep(1320, 0.4)}, {"reset.flac", beep(330, 0.3)},    {"wrongway.flac", beep(196, 0.5)}};
}

Bytes mount_table() {
  const auto group = [](const std::string& name, std::vector<XmlElement> children) {
    return XmlElement{"PackFolder", "", {{"name", name}}, std::move(children)};
  };
  const auto archive = [](const std::string& prefix, const std::string& name) {
    return XmlElement{"RhoFolder", "", {{"name", name}, {"fileName", prefix + name + ".rho"}}};
  };
  return rho::write_mount_table(group(
      "KartRider", {archive("", "item"), group("track", {archive("track_", "meadow_R01"), archive("track_", "common")}),
                    group("theme", {archive("theme_", "meadow"), archive("theme_", "common")}),
                    group("sound", {group("fx", {archive("sound_fx_", "kart"), archive("sound_fx_", "etc")}),
                                    group("bgm", {archive("sound_bgm_", "meadow")})}),
                    group("character", {archive("character_", "pip"), archive("character_", "common")})}));
}

}  // namespace

std::vector<NamedBytes> make_game() {
  const auto rho = [](const std::string& name, int minor_version, const std::vector<NamedBytes>& files) {
    return NamedBytes{"Data/" + name, rho::write(name, minor_version, files, 6)};
  };
  const auto pack = [](const std::string& name, const std::vector<NamedBytes>& files) {
    return NamedBytes{"Data/" + name, rho5::write(name, "KR", files)};
  };
  const Circuit circuit;
  std::vector<NamedBytes> files{{"Data/aaa.pk", mount_table()},
                                rho("track_meadow_R01.rho", 1, track_files(circuit)),
                                rho("track_common.rho", 1, track_tables(circuit)),
                                rho("theme_meadow.rho", 1, theme_files()),
                                rho("theme_common.rho", 0, common_files()),
                                rho("character_pip.rho", 1, rider_files()),
                                rho("character_common.rho", 1, shared_clips()),
                                rho("item.rho", 1, item_files()),
                                rho("sound_fx_kart.rho", 1, kart_sounds()),
                                rho("sound_fx_etc.rho", 1, cues()),
                                rho("sound_bgm_meadow.rho", 1, {{"meadow_01.wav", tune(0)}}),
                                pack("DataPack1_00000.rho5", item_tables()),
                                pack("DataPack2_00000.rho5", kart_files()),
                                pack("DataPack4_00000.rho5", shop_tables())};
  for (const auto& more : {make_toybox(), make_props(), make_skate_park()})
    files.insert(files.end(), more.begin(), more.end());
  return files;
}

fs::path write_game(const fs::path& root, bool force) {
  OutputFolder folder(root, "demo", force);
  ManifestItem item{.id = "game"};
  for (const NamedBytes& file : make_game()) item.outputs.push_back(folder.write("game/" + file.path, file.bytes));
  folder.finish({item}, {});
  return root / "game";
}

}  // namespace paddock::demo
