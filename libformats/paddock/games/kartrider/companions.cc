#include "paddock/games/kartrider/companions.h"

#include <algorithm>

#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/other_scenes.h"
#include "paddock/import/texture_search.h"

namespace paddock::kartrider {
namespace {

// The game's four, then those that only a user's replacements may have.
constexpr std::array<std::string_view, 8> kTextureExtensions{".dds",  ".png", ".jpg", ".tga",
                                                             ".jpeg", ".bmp", ".gif", ".pcx"};

using Folders = std::vector<const Folder*>;

/// The files of that name in the order in which they count. An exact spelling beats any other, whatever the extensions.
std::vector<const File*> textures_in(const Folder& folder, const std::string& name) {
  std::vector<const File*> files;
  for (const std::string_view extension : kTextureExtensions) {
    if (const File* file = folder.find_file(name + std::string(extension))) files.push_back(file);
  }
  std::stable_partition(files.begin(), files.end(), [&](const File* file) { return stem_of(file->name()) == name; });
  return files;
}

void add_folders(Folders& folders, const Folder* top, std::size_t depth) {
  if (!top) return;
  for (const Folder* folder : folders_below(*top, depth)) folders.push_back(folder);
}

class Companions {
 public:
  Companions(const File& model, std::string_view part, const ReadOptions& options)
      : model_(model),
        options_(options),
        track_(track_key(model, part)),
        client_(Client::around(home_of(model), options, track_.theme())),
        roots_(options.user_textures->folders()) {
    if (client_.root()) roots_.push_back(client_.root());
    if (!part.empty()) borrowers_folder_ = sibling_of(*model.folder, std::string(part));
  }

  Found find(std::string_view kind, std::string_view name) {
    if (kind == "texture") return texture(std::string(name));
    if (kind == "minimap") return own_picture("track", "xt_minimap", {borrowers_folder_, model_.folder});
    if (kind == "skin") return own_picture("kart", name.empty() ? "1" : std::string(name), own_folders());
    if (kind == "item_box") return {item_box()};
    if (kind == "item_texture") return item_texture(std::string(name));
    if (kind == "own_file") return own_file(std::string(name));
    if (kind == "clip" || kind == "kart_clip") return {clip(kind == "clip", name)};
    if (kind == "catalogue") return {catalogue()};
    if (kind == "locale") return {locale()};
    if (kind == "item_table") return {client_.item_table()};
    if (kind == "regional_item_table") return {client_.regional_item_table()};
    if (kind == "parameters") return parameters();
    if (kind == "passed_parameters") return {passed_parameters()};
    return {texture_table()};
  }

 private:
  /// From the first of the user's folders, and then the game, that has it.
  template <class Find>
  const File* shared_file(const Find& find) const {
    // The user's folders have no region of their own.
    ReadOptions in_region = options_;
    in_region.region = client_.region();
    for (const Folder* root : roots_) {
      if (const File* file = find(Client(root, in_region))) return file;
    }
    return nullptr;
  }

  const File* catalogue() const {
    return shared_file([&](const Client& client) { return client.catalogue(track_.theme()); });
  }

  const File* locale() const {
    return shared_file([](const Client& client) { return client.track_locale(); });
  }

  /// read_listing() reports a list that is damaged.
  Listing listing() const { return find_listing(*client_.table(catalogue()), *client_.table(locale()), track_); }

  /// The track's own, or else its theme's, or else that of the game's first theme.
  const File* item_box() const {
    std::vector<std::string> places = client_.regions();
    places.emplace_back("zz");
    for (const Folder* root : roots_) {
      const Folder* boxes = find_member(*root, "item", "itemCube");
      if (!boxes) continue;
      for (const std::string& name : {listing().item_box, track_.theme(), std::string("village")}) {
        const Folder* folder = boxes->find_folder(name);
        for (auto place = places.begin(); folder && place != places.end(); ++place) {
          const Folder* local = folder->find_folder(*place);
          if (const File* file = local ? local->find_file("itemCube.1s") : nullptr) return file;
        }
      }
    }
    return nullptr;
  }

  Found item_texture(const std::string& name) const {
    const File* box = item_box();
    if (!box) return {};
    // The box lies too deep to find the client by itself.
    Companions of_box(*box, {}, options_);
    of_box.client_ = client_;
    return of_box.texture(name);
  }

  /// A kart's, a character's or a pet's: its model's, its own, and those that it borrows from.
  const Folders& own_folders() {
    if (!own_folders_.empty()) return own_folders_;
    own_folders_ = client_.model_folders(home_of(model_));
    if (model_.folder != own_folders_.front()) own_folders_.insert(own_folders_.begin(), model_.folder);
    return own_folders_;
  }

  Found own_file(const std::string& name) {
    Found found = extension_of(name) == "1s" ? Found() : users_picture("character", std::string(stem_of(name)));
    for (const Folder* folder : own_folders()) {
      if (!found.file) found.file = folder->find_file(name);
    }
    return found;
  }

  /// `number` counts the clips in the order of their names.
  const File* clip(bool is_a_characters, std::string_view number) {
    if (!clips_) {
      Folders folders = own_folders();
      if (const Folder* common = is_a_characters ? sibling_of(home_of(model_), "common") : nullptr)
        folders.push_back(common);
      clips_ = clips_in(folders);
    }
    const double place = parse_number(number).value_or(-1);
    return place >= 0 && place < static_cast<double>(clips_->size()) ? (*clips_)[static_cast<std::size_t>(place)]
                                                                     : nullptr;
  }

  Found parameters() const {
    Found found{client_.parameters_in(home_of(model_))};
    const std::string region = client_.region(), stem = found.file ? fold_case(stem_of(found.file->name())) : "";
    if (!region.empty() && stem.starts_with("param@") && stem != "param@" + region)
      found.warnings.push_back(
          fmt::format("it has no parameters for the region {}, so {} is used", region, found.file->name()));
    return found;
  }

  /// Those that would have been used, but are damaged.
  const File* passed_parameters() const {
    const std::vector<const File*> files = client_.parameter_files(home_of(model_));
    return files.empty() || files.front() == parameters().file ? nullptr : files.front();
  }

  const File* texture_table() {
    const auto is_table = [](const File& file) { return has_extension_among(file.name(), "ktex ktxz"); };
    list_folders();
    for (const Folders* folders : {&user_folders_, &game_folders_}) {
      for (const Folder* folder : *folders) {
        const File* table = *folder->cached("texture table", [&] {
          const auto found = std::ranges::find_if(folder->files(), is_table);
          return found == folder->files().end() ? nullptr : &*found;
        });
        if (table) return table;
      }
    }
    return nullptr;
  }

  void add_shared_folders(Folders& folders, const Folder& root) const {
    const Listing listed = listing();
    if (!listed.folder.empty()) add_folders(folders, find_member(root, "track", listed.folder), 2);
    std::vector<std::string> themes{track_.theme()};
    themes.insert(themes.end(), listed.themes.begin(), listed.themes.end());
    themes.emplace_back("common");
    for (const std::string& name : themes) {
      if (const Folder* folder = find_member(root, "theme", name))
        add_folders(folders, folder->find_folder("texture"), 2);
    }
    add_folders(folders, find_member(root, "track", "common"), 2);
    for (const std::string& region : client_.regions()) add_folders(folders, advertisements(root, region), 2);
  }

  /// Without `aaa.pk`, zeta_cn_ppl.rho is taken for a folder cn_ppl.
  static const Folder* advertisements(const Folder& root, const std::string& region) {
    const Folder* folder = find_member(root, "zeta", region);
    folder = folder ? folder->find_folder("ppl") : nullptr;
    if (!folder) folder = find_member(root, "zeta", region + "_ppl");
    return folder ? folder->find_folder("ingame") : find_member(root, "zeta", region + "_ppl_ingame");
  }

  /// One name means different images in different themes, so a copy of the game's tree is searched in the game's order.
  void add_user_folder(const Folder& folder) {
    user_folders_.push_back(&folder);
    for (const Folder* child : folder.folders_and_links()) {
      if (child->name().ends_with('_') || (folder.on_disk() && !child->on_disk())) continue;
      for (const Folder* below : all_folders_below(*child)) user_folders_.push_back(below);
    }
    add_folders(user_folders_, find_member(folder, "track", track_.code), 2);
    add_shared_folders(user_folders_, folder);
  }

  void add_shared_item_folder() {
    for (const Folder* above = model_.folder; above; above = above->parent()) {
      if (above->name() == "item" || above->name() == "item_")
        return add_folders(game_folders_, above->find_folder("common"), 2);
    }
  }

  void list_folders() {
    if (!game_folders_.empty()) return;
    for (const Folder* folder : options_.user_textures->folders()) add_user_folder(*folder);
    game_folders_ = model_.folder->on_disk() ? folders_near(model_) : folders_below(*model_.folder, 2);
    if (borrowers_folder_) {
      const Folders own = folders_below(*borrowers_folder_, 2);
      game_folders_.insert(game_folders_.begin(), own.begin(), own.end());
    }
    // A kart or a character that borrows a model borrows the textures that it names.
    if (is_parameter_file(model_) || &home_of(model_) != model_.folder)
      game_folders_.insert(game_folders_.end(), own_folders().begin(), own_folders().end());
    add_shared_item_folder();
    if (client_.root()) add_shared_folders(game_folders_, *client_.root());
  }

  /// Returns whether one of `folders` has it.
  bool look_in(const Folders& folders, bool are_the_users, const std::string& name, Found& found) const {
    for (const Folder* folder : folders) {
      const std::vector<const File*> files = textures_in(*folder, name);
      for (auto file = files.begin(); file != files.end(); ++file) {
        if (are_the_users && !options_.user_textures->offer(**file, found)) continue;
        found.file = *file;
        // On a disk, the other is most likely a repainted copy.
        for (const File* loser : std::span(file + 1, files.end())) {
          if (!folder->on_disk() || stem_of(loser->name()) != stem_of(found.file->name())) continue;
          found.warnings.push_back(fmt::format("{} is not used, because the game prefers the {} beside it",
                                               loser->name(), found.file->name()));
          options_.user_textures->excuse(*loser);
        }
        return true;
      }
    }
    return false;
  }

  Found texture(const std::string& name) {
    std::vector<std::string> spellings;
    if (name.ends_with("@zz")) {
      for (const std::string& region : client_.regions()) spellings.push_back(name.substr(0, name.size() - 2) + region);
    }
    spellings.push_back(name);
    list_folders();
    Found found;
    for (const bool are_the_users : {true, false}) {
      for (const std::string& spelling : spellings) {
        if (look_in(are_the_users ? user_folders_ : game_folders_, are_the_users, spelling, found)) return found;
      }
    }
    // No decoder is known for the game's fifth kind of picture, and reading it will say so.
    for (auto folder = game_folders_.begin(); folder != game_folders_.end() && !found.file; ++folder)
      found.file = (*folder)->find_file(name + ".kng");
    return found;
  }

  /// Every kart or track has one under the same name, so the user's is best kept in a folder that is named like its
  /// own.
  Found users_picture(std::string_view group, const std::string& name) const {
    Folders folders;
    for (const Folder* user : options_.user_textures->folders()) {
      for (const Folder* folder : {find_member(*user, group, track_.code), user->find_folder(track_.code),
                                   find_member(*user, std::string(group) + "s", track_.code), user}) {
        if (folder) folders.push_back(folder);
      }
    }
    Found found;
    look_in(folders, /*are_the_users=*/true, name, found);
    return found;
  }

  Found own_picture(std::string_view group, const std::string& name, Folders folders) const {
    Found found = users_picture(group, name);
    std::erase(folders, nullptr);
    if (!found.file) look_in(folders, /*are_the_users=*/false, name, found);
    return found;
  }

  const File& model_;
  const ReadOptions& options_;
  TrackKey track_;
  Client client_;
  const Folder* borrowers_folder_ = nullptr;  ///< Of a track whose scene lies in another's.
  Folders own_folders_;
  Folders roots_;  ///< The user's folders, then the client's root.
  Folders user_folders_;
  Folders game_folders_;
  std::optional<std::vector<const File*>> clips_;
};

}  // namespace

Locator locate_companions(const File& model, std::string_view part, const ReadOptions& options) {
  return [companions = std::make_shared<Companions>(model, part, options)](
             std::string_view kind, std::string_view name) { return companions->find(kind, name); };
}

bool is_in_kart_folder(const File& model) {
  const Folder* group = model.folder->parent();
  return group && (same_ignoring_case(model.name(), "model.1s") || is_parameter_file(model)) &&
         (same_ignoring_case(group->name(), "kart") || same_ignoring_case(group->name(), "kart_"));
}

bool is_advertising_slot(std::string_view texture) {
  return texture.starts_with("ad_board_") || texture.starts_with("ad_fence_") || texture == "ad_start";
}

}  // namespace paddock::kartrider
