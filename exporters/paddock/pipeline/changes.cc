#include "paddock/pipeline/changes.h"

#include <algorithm>

#include "paddock/images/codecs.h"
#include "paddock/output/safe_names.h"
#include "paddock/pipeline/entries.h"
#include "paddock/text/warning_lines.h"

namespace paddock {
namespace {

using Path = std::vector<std::string>;

/// What editors and file managers leave beside the files that matter.
bool is_litter(const std::string& name) {
  const std::string folded = fold_case(name);
  return folded.starts_with('.') || folded.ends_with('~') || folded == kManifestName || folded == "thumbs.db" ||
         folded == "desktop.ini" || has_extension_among(folded, "blend blend1 xcf psd kra bak");
}

void list_files(const Folder& folder, Path& path, std::vector<ListedFile>& files) {
  for (const File& file : folder.files()) {
    if (is_litter(file.name())) continue;
    files.push_back({path, &file});
    files.back().path.push_back(file.name());
  }
  for (const Folder* child : folder.folders()) {
    path.push_back(child->name());
    if (!child->name().starts_with('.')) list_files(*child, path, files);
    path.pop_back();
  }
}

bool is_loose(const File& file) { return file.archive->name().empty(); }

std::string without_extension(const std::string& path) {
  return path.substr(0, path.size() - (extension_of(path.substr(path.rfind('/') + 1)).size() + 1));
}

class ChangeFinder {
 public:
  explicit ChangeFinder(Session& session)
      : session_(session), options_(session.tree().options()), entries_(find_entries(session, {}, {})) {
    PathNamer namer;
    namer.claim(std::array{std::string(kManifestName)});
    for (const ListedFile& entry : entries_) {
      const std::string path = fold_case(namer.claim(entry.path));
      by_path_.emplace(path, &entry);
      if (!extension_of(entry.file->name()).empty()) by_stem_.emplace(without_extension(path), &entry);
      for (std::size_t slash = path.rfind('/'); slash != std::string::npos && slash > 0;
           slash = path.rfind('/', slash - 1))
        by_folder_.emplace(path.substr(0, slash), &entry);
    }
  }

  /// Any thread may call it.
  void compare(const Path& path, const std::function<SourcePtr()>& open) {
    const SourcePtr edited = open();
    const ListedFile* entry = entry_for(path);
    if (!entry) return add(path, open);
    const File& file = *entry->file;
    const bool keeps_its_name = same_ignoring_case(extension_of(path.back()), extension_of(file.name()));
    if (keeps_its_name && edited->size() == file.size() && fast_hash(*edited) == fast_hash(*file.open())) return;
    const Format* format = format_of(file);
    if (format && format->convert && is_as_converted(*format, file, *edited)) return;
    if (!keeps_its_name && !(format && format->unconvert))
      throw Error(edited->name(),
                  fmt::format("Paddock cannot turn it back into {}; give that file itself", file.name()));
    const Format* new_format = session_.tree().registry().detect(file.name(), *edited);
    const bool is_converted = format && format->unconvert && (!keeps_its_name || new_format != nullptr);
    if (format && !is_converted) warn_if_unreadable(*format, new_format, *edited);
    const auto content = [format, is_converted, &file, open, &options = options_] {
      return is_converted ? format->unconvert(*file.open(), *open(), options) : open()->read_all();
    };
    // It is made again when it is written, so that a thousand changes are not all held at once.
    if (const std::optional<Bytes> bytes = content())
      record(*entry,
             {file.index,
              {file.archive->entries()[file.index].path, bytes->size()},
              [content] { return content().value(); }},
             edited->name());
  }

  /// The scene that a GLB stands in for, if it does.
  const ListedFile* scene_for(const Path& path) const {
    const std::string folded = fold_case(join(path, "/"));
    if (extension_of(path.back()) != "glb" || by_path_.contains(folded)) return nullptr;
    for (auto [next, end] = by_stem_.equal_range(without_extension(folded)); next != end; ++next) {
      if (const Format* format = format_of(*next->second->file); format && format->apply_edits) return next->second;
    }
    throw Error(join(path, "/"),
                "the input has no .1s scene of that name for it to take the place of; `paddock ls` shows the paths");
  }

  void apply_edits(const ListedFile& scene, const ListedFile& glb) {
    const Format* format = format_of(*glb.file);
    if (!format || !format->import) throw Error(glb.file->label(), "it is not glTF");
    ImageStore images(ImageNeed::pixels);
    ImportedScene imported =
        import_scene({.id = glb.file->label(), .file = glb.file, .format = format}, session_.tree(), images, 1.0F);
    if (!imported.failures.empty()) throw Error(imported.failures.front());
    const ClassifiedScene edited = classified_by_default(std::move(imported));
    const SceneRef original{.id = scene.file->label(), .file = scene.file, .format = format_of(*scene.file)};
    Importer importer(original, options_, images);
    std::vector<NamedBytes> files;
    try {
      files = original.format->apply_edits(importer, edited);
    } catch (const Error& error) {
      throw error.file().empty() ? Error(glb.file->label(), error.cause()) : error;
    }
    for (const Warnings* warnings : std::array<const Warnings*, 2>{&edited.scene.warnings, &importer.warnings()}) {
      for (const std::string& line : warning_lines(*warnings))
        session_.warn(fmt::format("{}: {}", glb.file->label(), line));
    }
    for (NamedBytes& file : files) {
      Path path = glb.path;
      path.back() = file.path;
      compare(path, [source = memory_source(fmt::format("{} ({})", glb.file->label(), file.path),
                                            std::move(file.bytes))] { return source; });
    }
  }

  /// Of two files that change one entry, the first by name is used, and the other is a failure.
  std::vector<ChangedFile> take() {
    std::map<std::string, ChangedFile> changed;
    for (auto& [target, rivals] : claims_) {
      auto& [label, claim] = *rivals.begin();
      for (auto other = std::next(rivals.begin()); other != rivals.end(); ++other)
        session_.fail(Error(other->first, fmt::format("{} changes the same entry, and is used instead", label)));
      const File& file = *claim.member->file;
      changed.try_emplace(target.first, ChangedFile{&file, is_loose(file) ? claim.member->path : Path()})
          .first->second.changes.push_back(std::move(claim.change));
    }
    std::vector<ChangedFile> files;
    for (auto& [key, file] : changed) {
      std::ranges::sort(file.changes, {}, [](const EntryChange& change) { return change.entry.path; });
      files.push_back(std::move(file));
    }
    return files;
  }

 private:
  const Format* format_of(const File& file) const {
    return session_.tree().registry().detect(file.name(), *file.open());
  }

  void warn_if_unreadable(const Format& wanted, const Format* found, const Source& edited) const {
    try {
      if (found != &wanted) throw Error(edited.name(), fmt::format("it is not {}, as the entry was", wanted.name));
      if (found->describe) found->describe(edited, options_);
    } catch (const Error& error) {
      session_.warn(fmt::format("{}; it is stored as it is, but the game may not read it", error.what()));
    }
  }

  bool is_as_converted(const Format& format, const File& file, const Source& edited) const {
    bool is_same = false;
    Problems().attempt([&] {
      if (format.picture) {
        // Another version or another processor makes another PNG of the same pixels.
        is_same = !has_extension_among(file.name(), "png") && is_png(edited.read_up_to(0, kPngSignature.size())) &&
                  decode_png(edited.read_all(), edited.name()) == format.picture(*file.open());
      } else if (const std::optional<Converted> converted = format.convert(*file.open(), options_)) {
        is_same = converted->bytes.size() == edited.size() && converted->bytes == edited.read_all();
      }
    });
    return is_same;
  }

  /// By its own name, or by one that `--convert` gives: road.png or road.dds.png for road.dds.
  const ListedFile* entry_for(const Path& path) const {
    std::string folded = fold_case(join(path, "/"));
    if (const auto own = by_path_.find(folded); own != by_path_.end()) return own->second;
    if (!has_extension_among(folded, "png xml wav")) return nullptr;
    const std::string extension = extension_of(folded);
    folded = without_extension(folded);
    folded.erase(folded.find_last_not_of('~') + 1);
    std::vector<const ListedFile*> candidates;
    if (const auto whole = by_path_.find(folded); whole != by_path_.end()) candidates.push_back(whole->second);
    for (auto [next, end] = by_stem_.equal_range(folded); next != end; ++next) candidates.push_back(next->second);
    for (const ListedFile* candidate : candidates) {
      const Format* format = format_of(*candidate->file);
      if (format && format->convert && extension == (format->picture ? "png" : format->is_audio ? "wav" : "xml"))
        return candidate;
    }
    return nullptr;
  }

  /// It goes into the archive that holds its nearest neighbour.
  void add(const Path& path, const std::function<SourcePtr()>& open) {
    const SourcePtr source = open();
    const auto namesake = by_stem_.find(without_extension(fold_case(join(path, "/"))));
    if (namesake != by_stem_.end() && !extension_of(path.back()).empty())
      session_.warn(fmt::format("{} is added beside {}, and does not replace it", source->name(),
                                namesake->second->file->name()));
    const bool is_one_archive = session_.inputs().front().file != nullptr && !entries_.empty();
    const ListedFile* neighbour = nullptr;
    std::size_t shared = path.size() - 1;
    for (; shared > 0; --shared) {
      const auto found = by_folder_.find(fold_case(join(std::span(path).first(shared), "/")));
      if (found == by_folder_.end()) continue;
      neighbour = found->second;
      break;
    }
    if (!neighbour && is_one_archive) neighbour = &entries_.front();
    const Path* inner = neighbour ? &neighbour->file->archive->entries()[neighbour->file->index].path : nullptr;
    // So many of the neighbour's folders lead to its archive.
    const std::size_t outer = neighbour ? neighbour->path.size() - inner->size() : 0;
    if (!neighbour || is_loose(*neighbour->file) || shared < outer || (shared == outer && neighbour->file->layer > 0))
      throw Error(source->name(),
                  "no archive of the input has that folder; lay the changes out as `paddock ls` shows the input");
    Path own(inner->begin(), inner->begin() + static_cast<std::ptrdiff_t>(shared - outer));
    own.insert(own.end(), path.begin() + static_cast<std::ptrdiff_t>(shared), path.end());
    if (source->size() > limits::kDecodedBytes)
      throw Error(source->name(), fmt::format("it is past the limit of {} MiB", limits::kDecodedBytes >> 20));
    record(*neighbour, {std::nullopt, {std::move(own), source->size()}, [open] { return open()->read_all(); }},
           source->name());
  }

  void record(const ListedFile& member, EntryChange change, const std::string& label) {
    const File& file = *member.file;
    const std::string name = is_loose(file) ? file.label() : file.archive->name();
    const std::lock_guard lock(mutex_);
    const std::string entry =
        change.index ? std::to_string(*change.index) : "+" + fold_case(join(change.entry.path, "/"));
    claims_[{name, entry}].emplace(label, Claim{&member, std::move(change)});
  }

  struct Claim {
    const ListedFile* member;
    EntryChange change;
  };

  Session& session_;
  const ReadOptions& options_;
  std::vector<ListedFile> entries_;
  // By the folded paths that `extract` gives.
  std::map<std::string, const ListedFile*> by_path_, by_folder_;
  std::multimap<std::string, const ListedFile*> by_stem_;
  std::mutex mutex_;
  /// By the archive and its entry, and then by the file that asks for the change.
  std::map<std::pair<std::string, std::string>, std::multimap<std::string, Claim>> claims_;
};

}  // namespace

std::vector<ChangedFile> find_changes(Session& session, const Folder& folder) {
  std::vector<ListedFile> files;
  Path path;
  list_files(folder, path, files);
  ChangeFinder finder(session);
  session.run(
      "Comparing", files.size(), [&](std::size_t i) { return files[i].file->label(); },
      [&](std::size_t i) {
        if (const ListedFile* scene = finder.scene_for(files[i].path)) return finder.apply_edits(*scene, files[i]);
        finder.compare(files[i].path, [file = files[i].file] { return file->open(); });
      });
  return finder.take();
}

}  // namespace paddock
