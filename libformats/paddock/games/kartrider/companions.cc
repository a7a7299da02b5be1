#include "paddock/games/kartrider/companions.h"

#include <algorithm>

#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/data_folder.h"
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
  Companions(const File& model, const ReadOptions& options)
      : model_(model), options_(options), code_(track_code(model)) {
    // The game's root is at most this far up: past the track's folder, its group, and an archive given alone.
    constexpr int kMostSteps = 4;
    roots_ = options.user_textures->folders();
    const Folder* above = model.folder;
    for (int step = 0; above && step < kMostSteps; ++step, above = above->parent()) {
      if (!find_group(*above, "theme") && !above->find_folder("theme_" + theme())) continue;
      game_root_ = roots_.emplace_back(above);
      break;
    }
  }

  Found find(std::string_view kind, std::string_view name) {
    if (kind == "texture") return texture(std::string(name));
    if (kind == "minimap") return own_picture("track", "xt_minimap");
    if (kind == "skin") return own_picture("kart", name.empty() ? "1" : std::string(name));
    if (kind == "item_box") return {item_box()};
    if (kind == "item_texture") return item_texture(std::string(name));
    if (kind == "character_file") return character_file(std::string(name));
    if (kind == "clip" || kind == "kart_clip") return {clip(kind == "clip", name)};
    if (kind == "catalogue") return {catalogue()};
    if (kind == "parameters") return {parameters()};
    return {texture_table()};
  }

 private:
  std::string theme() const { return code_.substr(0, code_.find('_')); }

  /// A mounted archive such as theme_village.rho, or a folder into which it has been extracted.
  static const Folder* member(const Folder& root, std::string_view group_name, const std::string& name) {
    const Folder* group = find_group(root, group_name);
    if (!group) return root.find_folder(std::string(group_name) + "_" + name);
    if (const Folder* exact = group->find_folder(name)) return exact;
    const Folders all = group->folders_and_links();
    const auto copy = std::ranges::find_if(
        all, [&](const Folder* folder) { return same_ignoring_case(without_copy_mark(folder->name()), name); });
    return copy == all.end() ? nullptr : *copy;
  }

  std::vector<std::string> regions() const {
    return options_.region.empty() ? std::vector<std::string>{"kr", "cn", "tw"} : std::vector{options_.region};
  }

  const File* catalogue() const {
    for (const Folder* root : roots_) {
      const Folder* own_theme = member(*root, "theme", theme());
      if (const File* list = own_theme ? own_theme->find_file("track.xml") : nullptr) return list;
      const Folder* common = member(*root, "track", "common");
      for (const char* name : {"track@zz.bml", "track@zz.xml"}) {
        if (const File* list = common ? common->find_file(name) : nullptr) return list;
      }
    }
    return nullptr;
  }

  /// The track's own, by a guess at what `customItemCube` holds, and else its theme's.
  const File* item_box() const {
    for (const Folder* root : roots_) {
      const Folder* items = find_group(*root, "item");
      const Folder* boxes = items ? items->find_folder("itemCube") : nullptr;
      if (!boxes) continue;
      std::vector<std::string> places = regions();
      places.emplace_back("zz");
      for (const std::string& name : {custom_item_box(*root), theme()}) {
        const Folder* folder = boxes->find_folder(name);
        for (auto place = places.begin(); folder && place != places.end(); ++place) {
          const Folder* local = folder->find_folder(*place);
          if (const File* file = local ? local->find_file("itemCube.1s") : nullptr) return file;
        }
      }
    }
    return nullptr;
  }

  std::string custom_item_box(const Folder& root) const {
    const Folder* common = member(root, "track", "common");
    for (const std::string& region : regions()) {
      for (const char* extension : {".bml", ".xml"}) {
        if (const File* file = common ? common->find_file("trackLocale@" + region + extension) : nullptr)
          return listing(file).item_box;
      }
    }
    return {};
  }

  Found item_texture(const std::string& name) const {
    const File* box = item_box();
    return box ? Companions(*box, options_).texture(name) : Found();
  }

  Found character_file(const std::string& name) const {
    Found found = extension_of(name) == "1s" ? Found() : users_picture("character", std::string(stem_of(name)));
    for (const Folder* folder : character_folders(*model_.folder, options_)) {
      if (!found.file) found.file = folder->find_file(name);
    }
    return found;
  }

  /// `number` counts the clips in the order of their names.
  const File* clip(bool is_a_characters, std::string_view number) {
    if (!clips_) {
      Folders folders = is_a_characters ? character_folders(*model_.folder, options_) : Folders{model_.folder};
      if (const Folder* common = is_a_characters ? sibling_of(*model_.folder, "common") : nullptr)
        folders.push_back(common);
      clips_ = clips_in(folders);
    }
    const double place = parse_number(number).value_or(-1);
    return place >= 0 && place < static_cast<double>(clips_->size()) ? (*clips_)[static_cast<std::size_t>(place)]
                                                                     : nullptr;
  }

  const File* parameters() const {
    std::vector<std::string> stems{"parameter"};
    for (const std::string& region : regions())
      stems.insert(stems.end() - (options_.region.empty() ? 0 : 1), "param@" + region);
    stems.emplace_back("param");
    for (const std::string& stem : stems) {
      for (const char* extension : {".xml", ".bml", ".eml", ".kml"}) {
        if (const File* file = model_.folder->find_file(stem + extension)) return file;
      }
    }
    return nullptr;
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

  Listing listing(const File* file) const {
    try {
      return file ? find_listing(*file, model_, options_) : Listing();
    } catch (const Error&) {
      // read_laps() reports a damaged catalogue.
      return {};
    }
  }

  void add_shared_folders(Folders& folders, const Folder& root) const {
    const Listing listed = listing(catalogue());
    if (!listed.folder.empty()) add_folders(folders, member(root, "track", listed.folder), 2);
    std::vector<std::string> themes{theme()};
    themes.insert(themes.end(), listed.themes.begin(), listed.themes.end());
    themes.emplace_back("common");
    for (const std::string& name : themes) {
      if (const Folder* folder = member(root, "theme", name)) add_folders(folders, folder->find_folder("texture"), 2);
    }
    add_folders(folders, member(root, "track", "common"), 2);
    for (const std::string& region : regions()) add_folders(folders, advertisements(root, region), 2);
  }

  /// Without `aaa.pk`, zeta_cn_ppl.rho is taken for a folder cn_ppl.
  static const Folder* advertisements(const Folder& root, const std::string& region) {
    const Folder* folder = member(root, "zeta", region);
    folder = folder ? folder->find_folder("ppl") : nullptr;
    if (!folder) folder = member(root, "zeta", region + "_ppl");
    return folder ? folder->find_folder("ingame") : member(root, "zeta", region + "_ppl_ingame");
  }

  /// One name means different images in different themes, so a copy of the game's tree is searched in the game's order.
  void add_user_folder(const Folder& folder) {
    user_folders_.push_back(&folder);
    for (const Folder* child : folder.folders_and_links()) {
      if (child->name().ends_with('_') || (folder.on_disk() && !child->on_disk())) continue;
      for (const Folder* below : all_folders_below(*child)) user_folders_.push_back(below);
    }
    add_folders(user_folders_, member(folder, "track", code_), 2);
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
    add_shared_item_folder();
    if (game_root_) add_shared_folders(game_folders_, *game_root_);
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
      for (const std::string& region : regions()) spellings.push_back(name.substr(0, name.size() - 2) + region);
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
      for (const Folder* folder : {member(*user, group, code_), user->find_folder(code_),
                                   member(*user, std::string(group) + "s", code_), user}) {
        if (folder) folders.push_back(folder);
      }
    }
    Found found;
    look_in(folders, /*are_the_users=*/true, name, found);
    return found;
  }

  Found own_picture(std::string_view group, const std::string& name) const {
    Found found = users_picture(group, name);
    if (!found.file) look_in({model_.folder}, /*are_the_users=*/false, name, found);
    return found;
  }

  const File& model_;
  const ReadOptions& options_;
  std::string code_;
  const Folder* game_root_ = nullptr;
  Folders roots_;  ///< The user's folders, then that.
  Folders user_folders_;
  Folders game_folders_;
  std::optional<std::vector<const File*>> clips_;
};

}  // namespace

Locator locate_companions(const File& model, const ReadOptions& options) {
  return [companions = std::make_shared<Companions>(model, options)](std::string_view kind, std::string_view name) {
    return companions->find(kind, name);
  };
}

bool is_in_kart_folder(const File& model) {
  const Folder* group = model.folder->parent();
  return group && same_ignoring_case(model.name(), "model.1s") &&
         (same_ignoring_case(group->name(), "kart") || same_ignoring_case(group->name(), "kart_"));
}

bool is_advertising_slot(std::string_view texture) {
  return texture.starts_with("ad_board_") || texture.starts_with("ad_fence_") || texture == "ad_start";
}

}  // namespace paddock::kartrider
