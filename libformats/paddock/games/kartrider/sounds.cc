#include "paddock/games/kartrider/sounds.h"

#include <fmt/core.h>

#include "paddock/base/text.h"

namespace paddock::kartrider {
namespace {

/// WAV, Ogg, FLAC or MP3.
constexpr std::string_view kSoundExtension = ".[wofm][aglp][vga3]*";

/// So that a name from the game's tables matches only itself.
std::string as_literal(std::string_view name) {
  std::string glob;
  for (const char c : name) {
    if (std::string_view("*?[\\").find(c) != std::string_view::npos) glob += '\\';
    glob += c == '\n' ? '?' : c;
  }
  return glob;
}

/// The effects lie in sound_/fx/kart, in sound/fx/kart or in sound_fx_kart, as the client has been laid out.
RoleFiles effect(FileRole role, std::string_view path) {
  return {role, fmt::format("*sound*fx[_/]{}{}", path, kSoundExtension)};
}

void add_music(std::vector<RoleFiles>& files, std::string_view theme) {
  for (const char* ending : {"", "2"})
    files.push_back({FileRole::music, fmt::format("*bgm[_/]{}{}/*{}", as_literal(theme), ending, kSoundExtension)});
}

}  // namespace

std::vector<RoleFiles> files_of_kart(const std::string& engine) {
  std::vector<RoleFiles> files;
  for (const auto& [role, name] : {std::pair(FileRole::engine, "motor"), {FileRole::boost, "booster"}}) {
    if (!engine.empty()) files.push_back(effect(role, fmt::format("kart/engine_{}/{}", as_literal(engine), name)));
    files.push_back(effect(role, fmt::format("kart/engine_common/{}", name)));
  }
  for (const auto& [role, path] : {std::pair(FileRole::skid, "kart/drift"),
                                   {FileRole::crash, "kart/crash"},
                                   {FileRole::landing, "kart/shock"},
                                   {FileRole::count_go, "etc/count_go"},
                                   {FileRole::count_1, "etc/count_n"},
                                   {FileRole::count_2, "etc/count_n"},
                                   {FileRole::count_3, "etc/count_n"},
                                   {FileRole::new_lap, "etc/lab_count"},
                                   {FileRole::last_lap, "etc/final_lab"},
                                   {FileRole::respawn, "etc/reset"}})
    files.push_back(effect(role, path));
  // Of the demo's sounds only the names are known.
  for (const auto& [role, name] : {std::pair(FileRole::engine, "motor"),
                                   {FileRole::boost, "booster"},
                                   {FileRole::skid, "drift"},
                                   {FileRole::crash, "crash"},
                                   {FileRole::landing, "shock"},
                                   {FileRole::wrong_way, "wrongway"},
                                   {FileRole::count_go, "count_go"},
                                   {FileRole::count_1, "count_1"},
                                   {FileRole::count_2, "count_2"},
                                   {FileRole::count_3, "count_3"},
                                   {FileRole::last_lap, "ufo_lab"}})
    files.push_back(effect(role, fmt::format("*/{}", name)));
  files.push_back({FileRole::skid_mark, "*/skidmark.tga"});
  return files;
}

std::vector<RoleFiles> files_of_track(const std::string& music) {
  std::vector<RoleFiles> files = files_of_kart({});
  add_music(files, music);
  return files;
}

std::vector<RoleFiles> usual_files(std::string_view scene_id) {
  std::vector<RoleFiles> files = files_of_kart({});
  // A track's code begins with its theme.
  for (const std::string& part : split(scene_id, '/')) {
    const std::string code = part.starts_with("track_") ? part.substr(std::string_view("track_").size()) : part;
    if (code.find('_') != std::string::npos) add_music(files, code.substr(0, code.find('_')));
  }
  return files;
}

}  // namespace paddock::kartrider
