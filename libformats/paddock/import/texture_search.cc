#include "paddock/import/texture_search.h"

#include <algorithm>
#include <utility>

#include "paddock/base/text.h"
#include "paddock/images/image_file.h"

namespace paddock {
namespace {

constexpr std::array<std::string_view, 10> kTextureFolderNames{"textures", "texture", "tex",       "maps", "images",
                                                               "img",      "bitmaps", "materials", "gfx",  "skins"};
constexpr std::size_t kTextureFolderDepth = 2;

using Files = std::vector<const File*>;

/// The files of some folders by their folded names. Those of one name are in the order of the folders.
using NameIndex = std::multimap<std::string, const File*, std::less<>>;
/// Folders that count as equally near to a model.
using Ring = std::shared_ptr<const NameIndex>;

NameIndex index_of(const std::vector<const Folder*>& folders) {
  NameIndex index;
  for (const Folder* folder : folders) {
    for (const File& file : folder->files()) index.emplace(fold_case(file.name()), &file);
  }
  return index;
}

std::vector<const Folder*> texture_folders_in(const Folder& around) {
  std::vector<const Folder*> folders;
  for (const std::string_view name : kTextureFolderNames) {
    const Folder* top = around.find_folder(name);
    if (!top) continue;
    for (const Folder* folder : folders_below(*top, kTextureFolderDepth)) folders.push_back(folder);
  }
  return folders;
}

// The indexes stay with their folders, so that a thousand models in one folder share them.
Ring own_files(const Folder& folder) {
  return folder.cached("files by name", [&] { return index_of({&folder}); });
}
Ring named_folders(const Folder& folder) {
  return folder.cached("textures by name", [&] { return index_of(texture_folders_in(folder)); });
}
Ring whole_tree(const Folder& folder) {
  return folder.cached("tree by name", [&] { return index_of(all_folders_below(folder)); });
}

/// Where to look, nearest first.
struct SearchArea {
  std::vector<const Folder*> path_bases;
  /// Within each of these, the exact spelling beats any other.
  std::vector<std::vector<Ring>> ring_groups;
};

SearchArea area_around(const File& model) {
  const Folder& home = *model.folder;
  SearchArea area{{&home}};
  std::vector<Ring> inner{own_files(home), named_folders(home)};
  std::vector<Ring> outer;
  if (home.parent()) {
    area.path_bases.push_back(home.parent());
    outer.push_back(named_folders(*home.parent()));
  }
  if (!home.on_disk()) {
    inner.push_back(whole_tree(home));
    const Folder* top = &home;
    for (std::size_t up = model.archive->entries()[model.index].path.size(); up > 1 && top->parent(); --up) {
      top = top->parent();
      area.path_bases.push_back(top);
      outer.push_back(whole_tree(*top));
    }
    if (top->parent() && top->parent()->on_disk()) outer.push_back(own_files(*top->parent()));
  }
  area.ring_groups = {std::move(inner), std::move(outer)};
  return area;
}

SearchArea area_of(const UserTextures& user) {
  SearchArea area{user.folders()};
  for (const Folder* folder : user.folders()) area.ring_groups.push_back({whole_tree(*folder)});
  return area;
}

const File* follow_path(const Folder* folder, std::span<const std::string> path) {
  constexpr std::ptrdiff_t kMostStepsUp = 2;
  if (std::ranges::count(path, "..") > kMostStepsUp) return nullptr;
  for (const std::string& name : path.first(path.size() - 1)) {
    if (folder) folder = name == ".." ? folder->parent() : folder->find_folder(name);
  }
  return folder ? folder->find_file(path.back()) : nullptr;
}

/// One search. Each way of matching offers its candidates, best first, until `take` accepts one.
class TextureSearch {
 public:
  TextureSearch(const File& model, std::string stored) : model_(model) {
    std::ranges::replace(stored, '\\', '/');
    path_ = split(stored, '/');
    std::erase_if(path_, [](const std::string& part) { return part.empty() || part == "."; });
    if (path_.empty()) path_.emplace_back();
    folded_ = fold_case(path_.back());
  }

  Found run(UserTextures& user) {
    const SearchArea area = area_around(model_);
    const SearchArea users = area_of(user);
    const auto take_own = [&](const File& file) { return (found_.file = &file) != nullptr; };
    take_ = take_own;
    const bool has_own = by_path(area) || by_name(area);
    const Found own = std::exchange(found_, {});

    take_ = [&](const File& file) {
      return !(has_own && is_meant_for_a_sibling(file, *own.file)) && user.offer(file, found_);
    };
    // A name that is there in full was not cut short.
    if (by_path(users) || by_name(users) || (has_own ? by_stem(users) : by_guess(users))) return found_;
    found_.file = own.file;
    found_.warnings.insert(found_.warnings.end(), own.warnings.begin(), own.warnings.end());
    take_ = take_own;
    if (has_own || by_guess(area)) return found_;
    // A file of a kind that is not read is still the one that was meant, and reading it will say so.
    any_kind_ = true;
    if (!by_path(area)) by_name(area);
    return found_;
  }

 private:
  /// The user's red/skin.png does not replace blue/skin.png, if the game has a folder red beside blue.
  static bool is_meant_for_a_sibling(const File& replacement, const File& own) {
    const Folder* theirs = replacement.folder;
    const Folder* ours = own.folder;
    for (; theirs && ours && same_ignoring_case(theirs->name(), ours->name()); ours = ours->parent())
      theirs = theirs->parent();
    const Folder* sibling = theirs && ours && ours->parent() ? ours->parent()->find_folder(theirs->name()) : nullptr;
    return sibling && sibling != theirs && theirs->parent() && theirs->parent()->lies_in_an_input();
  }

  bool by_stem(const SearchArea& area) {
    const std::string stem(stem_of(folded_));
    return by_start(area, stem + ".", [&](std::string_view name) { return stem_of(name) == stem; });
  }

  bool by_guess(const SearchArea& area) {
    constexpr std::size_t kLongestName = 12;
    constexpr std::size_t kLongestStem = 8;
    const std::string stem(stem_of(folded_));
    const std::string ending = folded_.substr(stem.size());
    return (folded_.size() >= kLongestName && by_start(area, folded_, [](std::string_view) { return true; })) ||
           by_stem(area) ||
           (stem.size() == kLongestStem &&
            by_start(area, stem, [&](std::string_view name) { return name.ends_with(ending); }));
  }

  bool may_be_taken(const File& file) const { return any_kind_ || is_named_as_image(file.name()); }

  /// The path may begin with folders that only its author had.
  bool by_path(const SearchArea& area) {
    for (std::span<const std::string> path = path_; path.size() > 1; path = path.subspan(1)) {
      for (const Folder* base : area.path_bases) {
        const File* file = follow_path(base, path);
        if (file && may_be_taken(*file) && take_(*file)) return true;
      }
    }
    return false;
  }

  bool by_name(const SearchArea& area) {
    for (const std::vector<Ring>& rings : area.ring_groups) {
      for (const bool exact : {true, false}) {
        for (const Ring& ring : rings) {
          Files files;
          for (auto [next, end] = ring->equal_range(folded_); next != end; ++next) {
            if ((next->second->name() == path_.back()) == exact) files.push_back(next->second);
          }
          if (take_best(std::move(files))) return true;
        }
      }
    }
    return false;
  }

  bool by_start(const SearchArea& area, const std::string& start, const std::function<bool(std::string_view)>& fits) {
    for (const std::vector<Ring>& rings : area.ring_groups) {
      for (const Ring& ring : rings) {
        Files files;
        for (auto next = ring->lower_bound(start); next != ring->end() && next->first.starts_with(start); ++next) {
          if (next->first != folded_ && fits(next->first)) files.push_back(next->second);
        }
        if (take_best(std::move(files))) return true;
      }
    }
    return false;
  }

  /// Lower is better: folders that are named as in the stored path, or failing that like the model's own, and then
  /// fewer folders.
  std::pair<int, int> rank_of(const File& file) const {
    constexpr int kStoredFolderWeight = 1000;
    std::pair<int, int> rank;
    const Folder* above = file.folder;
    for (auto part = path_.rbegin() + 1; part != path_.rend() && above && same_ignoring_case(*part, above->name());
         ++part) {
      rank.first -= kStoredFolderWeight;
      above = above->parent();
    }

    for (const Folder *a = file.folder, *b = model_.folder; a && b && same_ignoring_case(a->name(), b->name());
         a = a->parent(), b = b->parent())
      --rank.first;
    for (const Folder* folder = file.folder; folder; folder = folder->parent()) ++rank.second;
    return rank;
  }

  bool take_best(Files files) {
    std::erase_if(files, [&](const File* file) { return !may_be_taken(*file); });
    std::ranges::stable_sort(files, {}, [&](const File* file) { return rank_of(*file); });
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (!take_(*files[i])) continue;
      if (i + 1 < files.size() && rank_of(*files[i + 1]).first == rank_of(*files[i]).first) {
        found_.warnings.push_back(
            fmt::format(R"(several files could be the texture "{}"; {} is a guess, and {} is another)",
                        join(path_, "/"), short_name(*files[i]), short_name(*files[i + 1])));
      }
      return true;
    }
    return false;
  }

  static std::string short_name(const File& file) { return file.folder->name() + "/" + file.name(); }

  const File& model_;
  std::vector<std::string> path_;
  std::string folded_;
  bool any_kind_ = false;
  std::function<bool(const File&)> take_;
  Found found_;
};

}  // namespace

std::vector<const Folder*> folders_near(const File& model) {
  std::vector<const Folder*> folders{model.folder};
  for (const Folder* around : {model.folder, model.folder->parent()}) {
    if (!around) continue;
    for (const Folder* folder : texture_folders_in(*around)) folders.push_back(folder);
  }
  return folders;
}

Found find_texture_by_path(const File& model, std::string_view stored, const ReadOptions& options) {
  return TextureSearch(model, std::string(stored)).run(*options.user_textures);
}

}  // namespace paddock
