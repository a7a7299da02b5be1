#include "paddock/pipeline/diff.h"

#include <algorithm>

#include "paddock/compare/compare.h"
#include "paddock/compare/pictures.h"
#include "paddock/images/image_file.h"
#include "paddock/output/manifest.h"
#include "paddock/output/safe_names.h"
#include "paddock/passes/scale.h"
#include "paddock/pipeline/diff_xml.h"
#include "paddock/pipeline/entries.h"
#include "paddock/restore/restore.h"

namespace paddock {
namespace {

/// Something of the first input, and the same of the second.
template <class T>
using Both = std::array<T, 2>;

/// Allows for what an editor has done by itself to either.
Differences compare_scenes(ClassifiedScene before, ClassifiedScene after) {
  Differences differences;
  Subject(differences, "scene").compare_number("unit", before.scene.unit, after.scene.unit);
  if (!differences.empty()) scale_scene(after.scene, before.scene.unit / after.scene.unit);

  const auto gaps_of = [](const ClassifiedScene& side) {
    return std::pair(side.scene.provenance.from_editor, side.scene.provenance.lacks_switches);
  };
  const bool is_first_poorer = gaps_of(before) > gaps_of(after);
  ClassifiedScene& poorer = is_first_poorer ? before : after;
  if (gaps_of(poorer) != std::pair(false, false)) {
    RestoredScene restored = restore(is_first_poorer ? after : before, poorer);
    poorer = std::move(restored.classified);
    std::ranges::move(restored.doubts, std::back_inserter(differences));
  }
  std::ranges::move(compare(before, after), std::back_inserter(differences));
  return differences;
}

bool have_same_bytes(const File& a, const File& b) {
  return a.size() == b.size() && (a.fingerprint() == b.fingerprint() || fast_hash(*a.open()) == fast_hash(*b.open()));
}

/// Things that are set against one another by a name. Either of two may be missing.
template <class T>
struct Namesakes {
  std::string name;
  Both<std::optional<T>> sides;
};

/// For an entry that one side lacks: the file that `extract --convert` would have made of it there.
void take_converted_partner(const std::string& path, Namesakes<const File*>& pair,
                            std::map<std::string, Namesakes<const File*>>& by_path) {
  const std::string extension = extension_of(path);
  const std::size_t lacking = pair.sides[0] ? 1 : 0;
  if (!pair.sides[1 - lacking] || extension == "png" || (extension != "bml" && !is_named_as_image(path))) return;
  const std::string converted = extension == "bml" ? "xml" : "png";
  for (const std::string& name :
       {fmt::format("{}.{}", path, converted), path.substr(0, path.size() - extension.size()) + converted}) {
    const auto other = by_path.find(name);
    if (other == by_path.end() || other->second.sides[1 - lacking] || pair.sides[lacking]) continue;
    std::swap(pair.sides[lacking], other->second.sides[lacking]);
  }
}

/// By the paths that `extract` would give them, so that a game can be set against its own extracted tree.
std::vector<Namesakes<const File*>> pair_entries(const Both<std::vector<ListedFile>>& entries) {
  std::map<std::string, Namesakes<const File*>> by_path;
  for (const std::size_t side : {0, 1}) {
    PathNamer namer;
    for (const ListedFile& entry : entries[side]) {
      if (entry.file->name() == kManifestName) continue;
      Namesakes<const File*>& pair = by_path[fold_case(namer.claim(entry.path))];
      pair.name = join(entry.path, "/");
      pair.sides[side] = entry.file;
    }
  }
  std::vector<Namesakes<const File*>> pairs;
  for (auto& [path, pair] : by_path) {
    if (!pair.sides[0] || !pair.sides[1]) take_converted_partner(path, pair, by_path);
  }
  for (auto& [path, pair] : by_path) {
    if (pair.sides[0] || pair.sides[1]) pairs.push_back(std::move(pair));
  }
  return pairs;
}

/// The scenes that a file may be an export of. An editor drops the id, but `repack` wants the file in its original's
/// place.
std::vector<SceneRef> originals_of(const SceneRef& lone, const std::vector<SceneRef>& others) {
  const auto has_its_name = [&](const SceneRef& other) {
    return same_ignoring_case(stem_of(other.file->name()), stem_of(lone.file->name()));
  };
  const std::array<std::function<bool(const SceneRef&)>, 4> tests{
      [&](const SceneRef& other) { return other.id == lone.copy_of || ("/" + other.id).ends_with("/" + lone.id); },
      [&](const SceneRef& other) {
        return has_its_name(other) && same_ignoring_case(other.file->folder->name(), lone.file->folder->name());
      },
      has_its_name,
      [&](const SceneRef& other) {
        return others.size() == 1 || (other.kind == SceneKind::sky) == (lone.kind == SceneKind::sky);
      }};
  std::vector<SceneRef> found;
  for (const auto& test : tests) {
    if (found.empty()) std::ranges::copy_if(others, std::back_inserter(found), test);
  }
  return found;
}

/// By their ids. A file of one scene is set against the scene that it is an export of. Throws UsageError.
std::vector<Namesakes<SceneRef>> pair_scenes(const Both<std::vector<SceneRef>>& scenes, Both<bool> is_lone) {
  for (const std::size_t side : {1, 0}) {
    if (!is_lone[side] || scenes[side].size() != 1 || scenes[1 - side].empty()) continue;
    const SceneRef& lone = scenes[side].front();
    const std::vector<SceneRef> originals = originals_of(lone, scenes[1 - side]);
    if (originals.size() != 1)
      throw UsageError(
          fmt::format("{} could be a version of several scenes; choose one with --only", lone.file->label()));
    Namesakes<SceneRef> pair{originals.front().id};
    pair.sides[side] = lone;
    pair.sides[1 - side] = originals.front();
    return {pair};
  }
  std::map<std::string, Namesakes<SceneRef>> by_id;
  for (const std::size_t side : {0, 1}) {
    for (const SceneRef& scene : scenes[side])
      by_id.try_emplace(scene.id, Namesakes<SceneRef>{scene.id}).first->second.sides[side] = scene;
  }
  std::vector<Namesakes<SceneRef>> pairs;
  pairs.reserve(by_id.size());
  for (auto& [id, pair] : by_id) pairs.push_back(std::move(pair));
  return pairs;
}

bool is_lone_scene(const Input& input) { return input.format && input.format->import && !input.contents; }

bool is_export_folder(const Input& input) {
  const File* file = input.file ? nullptr : input.contents->find_file(kManifestName);
  const std::optional<Manifest> manifest = file ? parse_manifest(file->open()->read_without_limit()) : std::nullopt;
  return manifest && std::ranges::count(manifest->items, "export", &ManifestItem::command) > 0;
}

class Differ {
 public:
  Differ(Session& first, Session& second) : sessions_{&first, &second} {}

  void diff_inputs() {
    const Both<const Input*> inputs{&sessions_[0]->inputs().front(), &sessions_[1]->inputs().front()};
    const auto is_scene_file = [](const Input* input) { return input->format && input->format->import; };
    if (is_scene_file(inputs[0]) || is_scene_file(inputs[1]) ||
        is_export_folder(*inputs[0]) != is_export_folder(*inputs[1])) {
      run(pair_scenes(chosen([](Session& session) { return session.find_scenes(); }),
                      {is_lone_scene(*inputs[0]), is_lone_scene(*inputs[1])}),
          &Differ::diff_scenes);
      // Two files of one format may hold more than scenes, as packs do.
      const bool hold_entries = inputs[0]->file && inputs[0]->contents && inputs[0]->format == inputs[1]->format;
      if (!hold_entries || !sessions_[0]->options().only.empty()) return;
    }
    if (inputs[0]->contents && inputs[1]->contents) {
      run(pair_entries(
              chosen([](Session& session) { return find_entries(session, session.options().only, "--only"); })),
          &Differ::diff_files);
    } else if (!inputs[0]->contents && !inputs[1]->contents) {
      run(std::vector<Namesakes<const File*>>{{inputs[1]->file->name(), {inputs[0]->file, inputs[1]->file}}},
          &Differ::diff_files);
    } else {
      throw UsageError(fmt::format("{} and {} cannot be compared, as only one of them holds entries", inputs[0]->path,
                                   inputs[1]->path));
    }
  }

  DiffResult finish() {
    for (const Error& failure : sessions_[1]->finish(0).failures) {
      if (std::ranges::count(messages_of(sessions_[0]->failures()), std::string(failure.what())) == 0)
        result_.failures.push_back(failure);
    }
    RunResult run = sessions_[0]->finish(done_);
    run.failures.insert(run.failures.end(), result_.failures.begin(), result_.failures.end());
    static_cast<RunResult&>(result_) = std::move(run);
    std::ranges::stable_sort(result_.items, {}, &DiffItem::path);
    std::ranges::sort(result_.equivalent);
    return std::move(result_);
  }

 private:
  /// `--only` need match in one input alone.
  template <class Find>
  auto chosen(const Find& find) -> Both<decltype(find(std::declval<Session&>()))> {
    Both<decltype(find(*sessions_[0]))> found;
    const bool first_has_any = Problems().attempt([&] { found[0] = find(*sessions_[0]); });
    try {
      found[1] = find(*sessions_[1]);
    } catch (const Error&) {
      if (!first_has_any) throw;
    }
    return found;
  }

  template <class T>
  using Step = void (Differ::*)(const std::string& path, const Both<T>&);

  template <class T>
  void diff_pair(const Namesakes<T>& pair, const std::string& folder, Step<T> step) {
    const std::string path = folder.empty() || pair.name.empty() ? folder + pair.name : folder + "/" + pair.name;
    if (!pair.sides[0] || !pair.sides[1]) return record({pair.sides[0] ? Change::removed : Change::added, path});
    (this->*step)(path, {*pair.sides[0], *pair.sides[1]});
  }

  template <class T>
  void run(const std::vector<Namesakes<T>>& pairs, Step<T> step) {
    sessions_[0]->run(
        "Comparing", pairs.size(), [&](std::size_t i) { return pairs[i].name; },
        [&](std::size_t i) {
          diff_pair(pairs[i], "", step);
          ++done_;
        });
  }

  void record(DiffItem item) {
    if (item.change == Change::changed && item.differences.empty()) return;
    const std::lock_guard lock(mutex_);
    result_.items.push_back(std::move(item));
  }

  void diff_scenes(const std::string& path, const Both<SceneRef>& refs) {
    const auto load = [&](std::size_t side) {
      ImportedScene imported = import_scene(refs[side], sessions_[side]->tree(), images_[side]);
      for (const Error& failure : imported.failures) sessions_[side]->fail(failure);
      return classified_by_default(std::move(imported));
    };
    ClassifiedScene before = load(0);
    record({Change::changed, path, compare_scenes(std::move(before), load(1))});
  }

  /// What a scene needs besides its own file is an entry too, and is compared as one. So where one input lacks it, as
  /// a lone archive does its theme, the other's will do.
  std::vector<SceneRef> scenes_in(std::size_t side, const Both<const File*>& files, const Format& format) const {
    const ReadOptions& options = sessions_[side]->tree().options();
    std::vector<SceneRef> scenes;
    for (const ScenePart& part :
         format.scenes_in ? format.scenes_in(*files[side], options) : std::vector{ScenePart()}) {
      scenes.push_back({.id = part.id,
                        .sky = part.sky,
                        .file = files[side],
                        .format = &format,
                        .part = part.part,
                        .kind = part.kind,
                        .counterpart = files[1 - side]});
    }
    return scenes;
  }

  std::vector<ListedFile> entries_in(std::size_t side, const File& file, const Format& format) const {
    FileTree& tree = sessions_[side]->tree();
    return tree.list({.contents = &tree.open_archive(file, format)}, /*nested=*/false);
  }

  void diff_files(const std::string& path, const Both<const File*>& files) {
    if (have_same_bytes(*files[0], *files[1])) return;
    const Registry& registry = sessions_[0]->tree().registry();
    const Both<SourcePtr> sources{files[0]->open(), files[1]->open()};
    const Both<const Format*> formats{registry.detect(files[0]->name(), *sources[0]),
                                      registry.detect(files[1]->name(), *sources[1])};
    const Format* format = formats[0] == formats[1] ? formats[0] : nullptr;
    Differences differences;
    const auto note_bytes = [&] {
      const Subject entry(differences, "entry");
      entry.compare_text("size", with_commas(files[0]->size()), with_commas(files[1]->size()));
      if (differences.empty()) entry.note("bytes", "differ");
    };
    try {
      const Both<std::optional<Pixels>> pixels{pixels_of(*files[0], formats[0]), pixels_of(*files[1], formats[1])};
      if (pixels[0] && pixels[1]) {
        if (const auto how = pixel_difference(*pixels[0], *pixels[1]))
          Subject(differences, "picture").note("texels", *how);
      } else if (formats[0] && formats[1] && formats[0]->xml && formats[1]->xml) {
        differences = compare_xml(formats[0]->xml(*sources[0], sessions_[0]->tree().options()),
                                  formats[1]->xml(*sources[1], sessions_[1]->tree().options()));
      } else if (format && (format->import || format->open)) {
        return diff_contents(path, files, *format);
      } else {
        note_bytes();
      }
    } catch (const Error& error) {
      sessions_[0]->fail(error);
      note_bytes();
    }
    if (differences.empty()) return note_equivalent(path);
    record({Change::changed, path, std::move(differences)});
  }

  static std::optional<Pixels> pixels_of(const File& file, const Format* format) {
    return format && format->picture ? format->picture(*file.open()) : file.archive->pixels(file.index);
  }

  void diff_contents(const std::string& path, const Both<const File*>& files, const Format& format) {
    if (format.import) {
      for (const auto& pair : pair_scenes({scenes_in(0, files, format), scenes_in(1, files, format)}, {}))
        diff_pair(pair, path, &Differ::diff_scenes);
    }
    if (format.open) {
      for (const auto& pair : pair_entries({entries_in(0, *files[0], format), entries_in(1, *files[1], format)}))
        diff_pair(pair, path, &Differ::diff_files);
    }
    note_equivalent(path);
  }

  /// Unless something in it has been found to differ.
  void note_equivalent(const std::string& path) {
    const std::lock_guard lock(mutex_);
    const auto lies_in_it = [&](const DiffItem& item) {
      return item.path == path || item.path.starts_with(path + "/");
    };
    if (std::none_of(result_.items.rbegin(), result_.items.rend(), lies_in_it)) result_.equivalent.push_back(path);
  }

  Both<Session*> sessions_;
  Both<ImageStore> images_{ImageStore(ImageNeed::pixels), ImageStore(ImageNeed::pixels)};
  std::atomic<std::size_t> done_ = 0;
  std::mutex mutex_;
  DiffResult result_;
};

}  // namespace

DiffResult diff(const InputOptions& input, Observer& observer) {
  if (input.paths.size() != 2) throw UsageError("a comparison takes two inputs");
  const auto options_for = [&](const std::string& path) {
    InputOptions options = input;
    options.paths = {path};
    // The choice is for the other input, since the name of an edited file says little.
    if (has_extension_among(path, "glb gltf")) options.only.clear();
    return options;
  };
  InputOptions unmodded = options_for(input.paths[0]);
  std::swap(unmodded.mods, unmodded.hidden);
  Session first(unmodded, observer), second(options_for(input.paths[1]), observer);
  Differ differ(first, second);
  if (!first.inputs().empty() && !second.inputs().empty()) differ.diff_inputs();
  return differ.finish();
}

}  // namespace paddock
