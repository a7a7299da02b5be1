#include "demo/demo_game.h"

#include "demo/item_box.h"
#include "demo/kart_model.h"
#include "demo/props.h"
#include "demo/rider.h"
#include "demo/scenery.h"
#include "demo/sounds.h"
#include "demo/textures.h"
#include "demo/toon_part.h"
#include "demo/toybox.h"
#include "demo/track_model.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho5/rho5.h"
#include "paddock/images/codecs.h"
#include "paddock/io/encoding.h"

namespace paddock::demo {
namespace {

constexpr std::string_view kTrackList = R"(<?xml version="1.0"?>
<TrackList>
  <Track name="Meadow Circuit" folder="meadow_R01" laps="2"/>
</TrackList>
)";

constexpr std::string_view kKartParameters = R"(<?xml version="1.0" encoding="UTF-16"?>
<Kart>
  <Dynamics Mass="100" AirFriction="3" DragFactor="0.7" ForwardAccelForce="3000" BackwardAccelForce="1500"
            GripBrakeForce="1800" MaxSteerAngle="10" FrontGripFactor="5" RearGripFactor="5"
            DriftTriggerFactor="0.2" DriftTriggerTime="0.2" DriftEscapeForce="3800"/>
</Kart>
)";

/// In every image format that the game uses.
std::vector<NamedBytes> theme_files() {
  const auto dxt1 = [](const Pixels& pixels) { return encode_dds(pixels, DdsFormat::dxt1); };
  return {
      {"track.xml", to_bytes(kTrackList)},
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

std::vector<NamedBytes> track_files() {
  const Circuit circuit;
  // The game turns a course round by itself, going by the file's name.
  const Bytes track = write_track(circuit);
  return {{"track.1s", track},
          {"track_rvs.1s", track},
          {"skydome.1s", write_sky()},
          {"sky.png", encode_png(sky_texture())},
          {"xt_minimap.png", encode_png(draw_minimap(circuit))}};
}

std::vector<NamedBytes> kart_files() {
  return {{"kart_/comet/model.1s", write_kart()},
          {"kart_/comet/1.png", encode_png(toon_skin())},
          {"kart_/comet/param.xml", to_utf16le("\uFEFF" + std::string(kKartParameters))}};
}

std::vector<NamedBytes> effect_files() {
  return {{"motor.wav", engine_loop(220)},  {"drift.wav", tyre_loop()},        {"crash.wav", thud(140, 0.6)},
          {"shock.wav", thud(90, 0.15)},    {"booster/booster.wav", whoosh()}, {"wrongway.wav", beep(196, 0.5)},
          {"count_3.wav", beep(440, 0.2)},  {"count_2.wav", beep(440, 0.2)},   {"count_1.wav", beep(440, 0.2)},
          {"count_go.wav", beep(880, 0.5)}, {"ufo_lab.wav", beep(1320, 0.4)}};
}

Bytes mount_table() {
  const auto archive = [](const std::string& group, const std::string& name) {
    return XmlElement{"RhoFolder", "", {{"name", name}, {"fileName", group + "_" + name + ".rho"}}};
  };
  const XmlElement tracks{"PackFolder", "", {{"name", "track"}}, {archive("track", "meadow_R01")}};
  const XmlElement themes{
      "PackFolder", "", {{"name", "theme"}}, {archive("theme", "meadow"), archive("theme", "common")}};
  const XmlElement sounds{
      "PackFolder", "", {{"name", "sound"}}, {archive("sound", "fx_kart"), archive("sound", "bgm_meadow")}};
  const XmlElement characters{
      "PackFolder", "", {{"name", "character"}}, {archive("character", "pip"), archive("character", "common")}};
  return rho::write_mount_table({"PackFolder", "", {{"name", "KartRider"}}, {tracks, themes, sounds, characters}});
}

}  // namespace

std::vector<NamedBytes> make_game() {
  const auto rho = [](const std::string& name, int minor_version, const std::vector<NamedBytes>& files) {
    return NamedBytes{"Data/" + name, rho::write(name, minor_version, files, 6)};
  };
  std::vector<NamedBytes> files{{"Data/aaa.pk", mount_table()},
                                rho("track_meadow_R01.rho", 1, track_files()),
                                rho("theme_meadow.rho", 1, theme_files()),
                                rho("theme_common.rho", 0, common_files()),
                                rho("character_pip.rho", 1, rider_files()),
                                rho("character_common.rho", 1, shared_clips()),
                                {"Data/DataPack4_00000.rho5", rho5::write("DataPack4_00000.rho5", "KR", item_files())},
                                rho("sound_fx_kart.rho", 1, effect_files()),
                                rho("sound_bgm_meadow.rho", 1, {{"meadow_01.wav", tune(0)}}),
                                {"Data/DataPack2_00000.rho5", rho5::write("DataPack2_00000.rho5", "KR", kart_files())}};
  for (const auto& more : {make_toybox(), make_props()}) files.insert(files.end(), more.begin(), more.end());
  return files;
}

}  // namespace paddock::demo
