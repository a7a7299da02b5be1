#include "paddock/games/kartrider/companions.h"

#include <algorithm>

#include "paddock/formats/bml/bml.h"
#include "paddock/games/kartrider/data_folder.h"
#include "paddock/import/texture_search.h"

namespace paddock::kartrider {
namespace {

// The game's four, then those that only a user's replacements may have.
constexpr std::array<std::string_view, 6> kTextureExtensions{".dds", ".png", ".jpg", ".tga", ".jpeg", ".bmp"};

/// A browser or file manager adds " (1)" or " - Copy" to a second copy.
std::string without_copy_mark(const std::string& name) { return name.substr(0, name.find(' ')); }

using Folders = std::vector<const Folder*>;

/// The catalogue's entry for a track. The demo keys it by `folder`; late clients by `id`, with `folder` for remakes.
const XmlElement* find_listing(const XmlElement& catalogue, std::string_view code) {
  const auto tracks = catalogue.find_all("track");
  for (const std::string_view key : {"id", "folder", "name"}) {
    for (const XmlElement* track : tracks) {
      if (same_ignoring_case(trim(track->attribute(key)), code)) return track;
    }
  }
  return nullptr;
}

/// An exact spelling beats any other, whatever their extensions.
const File* find_texture_in(const Folder& folder, const std::string& name) {
  const File* other_case = nullptr;
  for (const std::string_view extension : kTextureExtensions) {
    const File* file = folder.find_file(name + std::string(extension));
    if (file && stem_of(file->name()) == name) return file;
    if (!other_case) other_case = file;
  }
  return other_case;
}

class Companions {
 public:
  Companions(const File& model, const ReadOptions& options)
      : model_(model), options_(options), code_(track_code(model)) {
    // The game's root is at most this far up: past the track's folder, its group, and an archive given alone.
    constexpr int kMostSteps = 4;
    roots_ = options.texture_folders;
    const Folder* above = model.folder;
    for (int step = 0; above && step < kMostSteps; ++step, above = above->parent()) {
      if (!find_group(*above, "theme") && !above->find_folder("theme_" + theme())) continue;
      game_root_ = roots_.emplace_back(above);
      break;
    }
  }

  const File* find(std::string_view kind, std::string_view name) {
    if (kind == "texture") return texture(std::string(name));
    if (kind == "minimap") return find_texture_in(*model_.folder, "xt_minimap");
    if (kind == "skin") return find_texture_in(*model_.folder, "1");
    if (kind == "catalogue") return catalogue();
    if (kind == "parameters") return parameters();
    return texture_table();
  }

 private:
  std::string theme() const { return code_.substr(0, code_.find('_')); }

  /// A mounted archive such as theme_village.rho, or a folder into which it has been extracted.
  static const Folder* member(const Folder& root, std::string_view group_name, const std::string& name) {
    const Folder* group = find_group(root, group_name);
    if (!group) return root.find_folder(std::string(group_name) + "_" + name);
    if (const Folder* exact = group->find_folder(name)) return exact;
    const Folders all = group->folders();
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

  const File* parameters() const {
    std::vector<std::string> stems{"parameter", "param"};
    for (const std::string& region : regions())
      stems.insert(options_.region.empty() ? stems.end() : stems.begin(), "param@" + region);
    for (const std::string& stem : stems) {
      for (const char* extension : {".xml", ".bml", ".kml"}) {
        if (const File* file = model_.folder->find_file(stem + extension)) return file;
      }
    }
    return nullptr;
  }

  const File* texture_table() {
    for (const Folder* folder : texture_folders()) {
      for (const File& file : folder->files()) {
        if (const std::string extension = extension_of(file.name()); extension == "ktex" || extension == "ktxz")
          return &file;
      }
    }
    return nullptr;
  }

  /// The track's own theme, then those that the catalogue adds.
  std::vector<std::string> themes() const {
    std::vector<std::string> names{theme()};
    try {
      const File* file = catalogue();
      const XmlElement list = file ? bml::read_text_or_binary(*file, options_) : XmlElement{};
      if (const XmlElement* listing = find_listing(list, code_)) {
        for (const std::string& name : split(listing->attribute("texTheme"), '|')) names.emplace_back(trim(name));
      }
    } catch (const Error&) {
      // read_laps() reports a damaged catalogue.
      return {theme()};
    }
    return names;
  }

  void add_folders(const Folder* top, std::size_t depth) {
    if (!top) return;
    for (const Folder* folder : folders_below(*top, depth)) texture_folders_.push_back(folder);
  }

  void add_shared_folders(const Folder& root) {
    std::vector<std::string> names = themes();
    names.emplace_back("common");
    for (const std::string& name : names) {
      if (const Folder* folder = member(root, "theme", name)) add_folders(folder->find_folder("texture"), 2);
    }
    add_folders(member(root, "track", "common"), 2);
  }

  /// One name means different images in different themes, so a copy of the game's tree is searched in the game's order.
  void add_user_folder(const Folder& folder) {
    texture_folders_.push_back(&folder);
    for (const Folder* child : folder.folders()) {
      const bool is_part_of_game = child->name().ends_with('_') || (folder.on_disk() && !child->on_disk());
      if (!is_part_of_game) add_folders(child, limits::kNesting);
    }
    add_folders(member(folder, "track", code_), 2);
    add_shared_folders(folder);
  }

  const Folders& texture_folders() {
    if (!texture_folders_.empty()) return texture_folders_;
    for (const Folder* folder : options_.texture_folders) add_user_folder(*folder);
    for (const Folder* folder : model_.folder->on_disk() ? folders_near(model_) : folders_below(*model_.folder, 2))
      texture_folders_.push_back(folder);
    if (game_root_) add_shared_folders(*game_root_);
    return texture_folders_;
  }

  const File* texture(const std::string& name) {
    std::vector<std::string> spellings;
    if (name.ends_with("@zz")) {
      for (const std::string& region : regions()) spellings.push_back(name.substr(0, name.size() - 2) + region);
    }
    spellings.push_back(name);
    for (const std::string& spelling : spellings) {
      for (const Folder* folder : texture_folders()) {
        if (const File* file = find_texture_in(*folder, spelling)) return file;
      }
    }
    return nullptr;
  }

  const File& model_;
  const ReadOptions& options_;
  std::string code_;
  const Folder* game_root_ = nullptr;
  Folders roots_;  ///< The user's folders, then that.
  Folders texture_folders_;
};

}  // namespace

Locator locate_companions(const File& model, const ReadOptions& options) {
  return [companions = std::make_shared<Companions>(model, options)](std::string_view kind, std::string_view name) {
    return companions->find(kind, name);
  };
}

std::string track_code(const File& model) {
  std::string code(extension_of(model.name()) == "1s" ? model.folder->name() : stem_of(model.name()));
  if (fold_case(code).starts_with("track_")) code.erase(0, std::string_view("track_").size());
  return without_copy_mark(code);
}

bool is_in_kart_folder(const File& model) {
  const Folder* group = model.folder->parent();
  return group && same_ignoring_case(model.name(), "model.1s") &&
         (same_ignoring_case(group->name(), "kart") || same_ignoring_case(group->name(), "kart_"));
}

bool is_advertising_slot(std::string_view texture) {
  return texture.starts_with("ad_board_") || texture.starts_with("ad_fence_") || texture == "ad_start";
}

std::optional<int> read_laps(Importer& importer) {
  constexpr double kMostLaps = 1000;
  const File* file = importer.find("catalogue");
  if (!file) return std::nullopt;
  std::optional<int> laps;
  importer.read_companion([&] {
    const XmlElement catalogue = bml::read_text_or_binary(*file, importer.options());
    const XmlElement* listing = find_listing(catalogue, track_code(importer.file()));
    if (!listing) return;
    const double number = parse_number(listing->attribute("laps")).value_or(0);
    if (number >= 1 && number <= kMostLaps && number == std::floor(number)) {
      laps = static_cast<int>(number);
    } else {
      importer.warnings().add(
          fmt::format("{}: laps=\"{}\" is not a number of laps", file->label(), listing->attribute("laps")));
    }
  });
  return laps;
}

}  // namespace paddock::kartrider
