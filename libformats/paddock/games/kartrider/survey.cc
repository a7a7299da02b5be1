#include "paddock/games/kartrider/survey.h"

#include <algorithm>

#include "paddock/formats/kap/kap.h"
#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/item_table.h"
#include "paddock/games/kartrider/kart_parameters.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/scene/transform.h"
#include "paddock_sim.h"

namespace paddock::kartrider {
namespace {

using LinesByTrack = std::map<std::string, std::vector<const File*>>;

std::string line_key(const TrackKey& track) {
  return fold_case(track.code) + std::string(track.is_reversed ? kReversedMark : "");
}

/// A guess: only that the names end in `_` and a number is known. What comes before is taken for the track's id.
std::shared_ptr<const LinesByTrack> lines_by_track(const Folder& folder) {
  return folder.cached("lines", [&] {
    LinesByTrack lines;
    for (const Folder* below : all_folders_below(folder)) {
      for (const File& file : below->files()) {
        const std::string stem = fold_case(stem_of(file.name()));
        if (extension_of(file.name()) == "kap") lines[stem.substr(0, stem.rfind('_'))].push_back(&file);
      }
    }
    return lines;
  });
}

/// Its variants are other scenery, on which the same lines need not hold.
bool is_listed_track(const SceneRef& scene) {
  return scene.format == &kOneSFormat && scene.is_catalogued && scene.kind == SceneKind::track &&
         (same_ignoring_case(scene.file->name(), "track.1s") || same_ignoring_case(scene.file->name(), "track_rvs.1s"));
}

/// The scenes of one client.
struct Holdings {
  std::map<std::string, std::string> tracks, karts;  ///< Their codes and folders, by the folded ones.
  std::set<std::string> line_keys;
};

void note_unused_attributes(const XmlElement& row, Unused& unused) {
  constexpr std::array<std::string_view, 10> kUsed{"id",       "refId",      "name",     "folder",   "laps",
                                                   "gameType", "difficulty", "texTheme", "bgmTheme", "customItemCube"};
  for (const auto& [name, value] : row.attributes) {
    const auto is_it = [&given = name](std::string_view known) { return same_ignoring_case(known, given); };
    if (std::ranges::none_of(kUsed, is_it)) ++unused["unknown attributes of tracks"][name];
  }
}

void survey_tracks(const Client& client, const Holdings& held, Unused& unused) {
  const TablePtr catalogue = client.table(client.catalogue({})), locale = client.table(client.track_locale());
  if (catalogue->rows().empty()) return;
  std::set<std::string> lenders;
  for (const TablePtr& list : {catalogue, locale}) {
    for (const XmlElement* row : list->rows()) {
      if (!row->is("track") && !row->is("track_rvs")) {
        if (row != list->rows().front()) ++unused["unknown rows in the list of tracks"][row->name];
        continue;
      }
      note_unused_attributes(*row, unused);
      lenders.insert(fold_case(trim(row->attribute("folder"))));
      const TrackKey track{std::string(trim(row->attribute(row->is("track") ? "id" : "refId"))), row->is("track_rvs")};
      const bool has_scene =
          track.is_reversed ? held.line_keys.contains(line_key(track)) : held.tracks.contains(fold_case(track.code));
      if (!has_scene) unused["tracks with a row and no scene"][track.code + (track.is_reversed ? ".reverse" : "")] = 1;
    }
  }
  for (const auto& [folded, code] : held.tracks) {
    if (!find_listing(*catalogue, *locale, {code}).has_row && !lenders.contains(folded))
      unused["tracks with a scene and no row"][code] = 1;
  }
  if (const Folder* folder = client.line_folder()) {
    for (const auto lines = lines_by_track(*folder); const auto& [key, files] : *lines) {
      if (!held.line_keys.contains(key)) unused["drivers' lines with no track"][key] = files.size();
    }
  }
}

void survey_karts(const Client& client, const Holdings& held, Unused& unused) {
  if (client.table(client.item_table())->rows().empty()) return;
  for (const File* file : {client.item_table(), client.regional_item_table()}) {
    for (const TablePtr table = client.table(file); const XmlElement* row : table->rows()) {
      const std::string folder(trim(row->attribute("name")));
      if (row->is("kart") && !folder.empty() && !held.karts.contains(fold_case(folder)))
        unused["karts with a row and no scene"][folder] = 1;
    }
  }
  const ItemTable items(client);
  for (const auto& [folded, folder] : held.karts) {
    if (!items.item(ItemKind::kart, folder).exists()) unused["karts with a scene and no row"][folder] = 1;
    if (items.lacks_colors_of(ItemKind::kart, folder)) unused["karts whose colour has no row"][folder] = 1;
  }
}

}  // namespace

std::vector<DrivingLine> driving_lines(const SceneRef& scene, const ReadOptions& options) {
  const Folder* folder = is_listed_track(scene) ? Client::around(*scene.file->folder, options).line_folder() : nullptr;
  if (!folder) return {};
  const std::shared_ptr<const LinesByTrack> all = lines_by_track(*folder);
  const auto own = all->find(line_key(track_key(*scene.file, scene.part)));
  std::vector<DrivingLine> lines;
  for (const File* file : own == all->end() ? std::vector<const File*>() : own->second) {
    // The check of the entries reports a damaged one.
    Problems().attempt([&] {
      DrivingLine line{file->name(), kap::read(file->read(), file->label()).points};
      for (vec3& point : line.points) point = from_z_up(point);
      lines.push_back(std::move(line));
    });
  }
  return lines;
}

void note_unused_words(const Scene& scene, Unused& unused) {
  std::set<std::string> surfaces;
  for (const Material& material : scene.materials) surfaces.insert(attribute_or_empty(material.attributes, "surface"));
  for (const std::string& word : surfaces) {
    if (!word.empty() && pdk_kr_read_surface(word.c_str()).kind == PDK_KR_PLAIN) ++unused["unknown surfaces"][word];
  }
  for (const auto& [name, value] : scene.kart ? scene.kart->parameters : Attributes()) {
    if (!is_used_parameter(name)) ++unused["unknown attributes of karts"][name];
  }
}

void note_unused_rows(std::span<const SceneRef> scenes, const ReadOptions& options, Unused& unused) {
  std::map<const Folder*, Holdings> by_root;
  for (const SceneRef& scene : scenes) {
    if (scene.format != &kOneSFormat || !scene.is_catalogued) continue;
    // Of a game that only lies around the input, most scenes have not been looked for.
    const Folder* root = Client::around(*scene.file->folder, options).root();
    if (!root || !root->lies_in_an_input()) continue;
    Holdings& held = by_root[root];
    const TrackKey track = track_key(*scene.file, scene.part);
    if (scene.kind == SceneKind::track) held.tracks[fold_case(track.code)] = track.code;
    if (is_listed_track(scene)) held.line_keys.insert(line_key(track));
    if (scene.kind == SceneKind::vehicle)
      held.karts[fold_case(scene.file->folder->name())] = scene.file->folder->name();
  }
  for (const auto& [root, held] : by_root) {
    survey_tracks({root, options}, held, unused);
    survey_karts({root, options}, held, unused);
  }
}

}  // namespace paddock::kartrider
