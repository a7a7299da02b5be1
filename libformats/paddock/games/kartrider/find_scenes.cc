#include "paddock/games/kartrider/find_scenes.h"

#include <algorithm>

#include "paddock/games/kartrider/data_folder.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/kartrider/other_scenes.h"
#include "paddock/games/kartrider/titles.h"

namespace paddock::kartrider {
namespace {

/// What follows a track's id for one of its files: nothing for track.1s, ".reverse" for track_rvs.1s and ".xmas" for
/// track_xmas.1s. Nothing at all for a file that is no track.
std::optional<std::string> variant_of(const File& file) {
  const std::string name = fold_case(file.name());
  if (!name.starts_with("track") || !name.ends_with(".1s")) return std::nullopt;
  std::string variant(stem_of(name).substr(std::string_view("track").size()));
  if (!variant.empty() && variant[0] != '_') variant.insert(0, 1, '_');
  if (variant.starts_with(kReversedMark)) variant.replace(0, kReversedMark.size(), "_reverse");
  std::ranges::replace(variant, '_', '.');
  return variant;
}

bool has_track(const Folder* folder) {
  return folder && std::ranges::any_of(folder->files(), [](const File& file) { return variant_of(file).has_value(); });
}

class TracksAndKarts {
 public:
  TracksAndKarts(const Folder& root, SceneSearch& search)
      : root_(root), client_(client_at(root, search.options)), search_(search) {}

  /// Returns whether the root is a game's.
  bool find() {
    bool is_game = false;
    for (const Folder* group : root_.folders_and_links()) {
      const std::string name = fold_case(group->name());
      const bool tracks = name == "track_" || name == "track";
      const bool karts = name == "kart_" || name == "kart" || (name.starts_with("kart") && !group->on_disk());
      if (!tracks && !karts) continue;
      // Other games have folders of these names too, but on the disk and without the underscore.
      const bool surely_ours = !group->on_disk() || name.ends_with('_') || client_.catalogue({});
      for (const Folder* folder : group->folders_and_links()) {
        const bool looks_ours =
            surely_ours || folder->find_file(tracks ? "track.1s" : "model.1s") || (karts && client_.borrows(*folder));
        if (!looks_ours || !(tracks ? add_track(*folder) : add_kart(*folder))) continue;
        search_.claimed_folders.insert(folder);
        is_game = true;
      }
    }
    if (find_member(root_, "track", "common")) add_borrowed_tracks();
    return is_game;
  }

 private:
  bool is_track_wanted(const std::string& code) {
    const std::string id = "tracks/" + code;
    const auto is_wanted_by_title = [&](bool is_reversed) {
      return is_wanted(search_, id, menu_of_track(client_, {without_copy_mark(code), is_reversed}, id, search_));
    };
    return search_.wanted_with_any_ending(id) || is_wanted_by_title(false) || is_wanted_by_title(true);
  }

  /// `part` is empty unless the files are another track's. Returns whether there are any.
  bool add_scenes(const std::string& code, const Folder& folder, const File* sky, const std::string& part,
                  const std::function<bool(const std::string& variant)>& takes) {
    const std::string id = "tracks/" + code, sky_id = sky ? id + ".sky" : "";
    const std::size_t before = search_.found.size();
    if (sky)
      search_.found.push_back(
          {.id = sky_id, .file = sky, .format = &kOneSFormat, .part = part, .kind = SceneKind::sky});
    for (const File& file : folder.files()) {
      const std::optional<std::string> variant = variant_of(file);
      if (!variant || !takes(*variant)) continue;
      search_.found.push_back({.id = id + *variant,
                               .sky = sky_id,
                               .file = &file,
                               .format = &kOneSFormat,
                               .part = part,
                               .kind = SceneKind::track,
                               .menu = menu_of_track(client_, track_key(file, part), id + *variant, search_)});
    }
    return search_.found.size() > before;
  }

  /// Returns whether the folder is, or may be, a track's.
  bool add_track(const Folder& folder) {
    if (!is_track_wanted(folder.name())) return true;
    // Its sky then comes with the scene that it borrows.
    if (lender_of(folder.name())) return true;
    return add_scenes(folder.name(), folder, folder.find_file("skydome.1s"), {},
                      [](const std::string&) { return true; });
  }

  /// The folder that has the scene of a track that has none of its own; null for any other track.
  const Folder* lender_of(const std::string& code) const {
    constexpr int kMostSteps = 8;
    std::string name = listing_of({code}).folder;
    if (name.empty() || has_track(find_member(root_, "track", code))) return nullptr;
    for (int step = 0; step < kMostSteps && !name.empty(); ++step, name = listing_of({name}).folder) {
      if (const Folder* lender = find_member(root_, "track", name); has_track(lender)) return lender;
    }
    return nullptr;
  }

  Listing listing_of(const TrackKey& track) const {
    return find_listing(*client_.table(client_.catalogue(track.theme())), *client_.table(client_.track_locale()),
                        track);
  }

  void add_borrowed_tracks() {
    const TablePtr catalogue = client_.table(client_.catalogue({})), locale = client_.table(client_.track_locale());
    std::set<std::string> seen;
    for (const TablePtr& list : {catalogue, locale}) {
      for (const XmlElement* row : list->rows()) {
        const std::string code(trim(row->attribute("id")));
        if (!row->is("track") || row->attribute("folder").empty() || code.empty() ||
            code.find('/') != std::string::npos)
          continue;
        const Folder* lender = seen.insert(fold_case(code)).second && is_track_wanted(code) ? lender_of(code) : nullptr;
        if (!lender) continue;
        const Folder* own = find_member(root_, "track", code);
        const File* own_sky = own ? own->find_file("skydome.1s") : nullptr;
        const bool has_reverse =
            catalogue->find("track_rvs", "refId", code) || locale->find("track_rvs", "refId", code);
        add_scenes(
            code, *lender, own_sky ? own_sky : lender->find_file("skydome.1s"), code,
            [&](const std::string& variant) { return variant.empty() || (variant == ".reverse" && has_reverse); });
      }
    }
  }

  /// Returns whether the folder is, or may be, a kart's.
  bool add_kart(const Folder& folder) {
    const std::string id = "karts/" + folder.name();
    const MenuEntry menu = menu_of_item(client_, ItemKind::kart, folder.name(), id, search_);
    if (!is_wanted(search_, id, menu)) return true;
    const File* file = folder.find_file("model.1s");
    if (!file && client_.borrows(folder)) file = client_.parameters_in(folder);
    if (file) {
      search_.found.push_back(
          {.id = id, .file = file, .format = &kOneSFormat, .kind = SceneKind::vehicle, .menu = menu});
    } else if (const TablePtr parameters = client_.table(client_.parameters_in(folder)); parameters->failure()) {
      // They may have named the model.
      search_.problems.add(*parameters->failure());
    }
    return file != nullptr;
  }

  const Folder& root_;
  Client client_;
  SceneSearch& search_;
};

/// The rest of a game is characters, menus and sounds: gigabytes that hold no track. Only a wider scope looks there.
void claim_other_folders(const Folder& root, SceneSearch& search) {
  const bool is_whole_client = find_member(root, "track", "common") != nullptr;
  for (const Folder* folder : root.folders()) {
    const std::string& name = folder->name();
    // An archive under an unknown name may be a renamed track, and is still searched.
    const auto is_renamed_track = [&] {
      return (search.wanted_with_any_ending(name) || search.wanted(name + "/track")) && folder->find_file("track.1s");
    };
    // A user may keep other things in a folder that is called track or kart, unless it is a whole client's.
    const bool may_be_the_users =
        (same_ignoring_case(name, "track") || same_ignoring_case(name, "kart")) && !is_whole_client;
    const bool is_the_games = folder->on_disk() ? is_group_name(name) && !may_be_the_users : !is_renamed_track();
    if (name.ends_with('_') || is_the_games) search.claimed_folders.insert(folder);
  }
}

}  // namespace

void find_scenes(const Folder& root, SceneSearch& search) {
  const std::size_t known = search.found.size();
  const bool is_game = TracksAndKarts(root, search).find();
  if (is_game) claim_other_folders(root, search);
  find_other_scenes(root, is_game, search);
  for (SceneRef& scene : std::span(search.found).subspan(known)) scene.is_catalogued = scene.kind.has_value();
}

}  // namespace paddock::kartrider
