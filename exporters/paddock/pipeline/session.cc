#include "paddock/pipeline/session.h"

#include <fmt/format.h>
#include <algorithm>

#include "paddock/classify/classify.h"
#include "paddock/import/user_textures.h"
#include "paddock/io/route_file.h"
#include "paddock/passes/course_from_route.h"
#include "paddock/passes/merge.h"
#include "paddock/passes/rails.h"
#include "paddock/passes/route.h"
#include "paddock/passes/start_grid.h"
#include "paddock/pipeline/mods.h"
#include "paddock/registry/built_in.h"
#include "paddock/restore/restore.h"
#include "paddock/scene/validate.h"
#include "paddock/scene/world_faces.h"
#include "paddock/text/warning_lines.h"

namespace paddock {
namespace {

std::vector<std::string> warnings_of(const ClassifiedScene& classified, bool hint_at_rules) {
  const Scene& scene = classified.scene;
  Warnings warnings = scene.warnings;
  std::vector<std::string> missing = missing_textures(classified);
  for (const Material& material : scene.materials) {
    if (material.texture_unreadable && std::erase(missing, material.texture) > 0)
      warnings.add("textures that cannot be read are shown as a placeholder", material.texture);
  }

  for (const std::string& name : missing) {
    warnings.add(fmt::format("{} not found, shown as a placeholder", count_of(missing.size(), "texture")), name);
  }
  const auto is_solid = [](const FaceGroup& group) { return group.verdict.tag != Tag::none; };
  const bool may_be_a_level = scene.kind == SceneKind::model &&
                              (scene.rule_set == kModelRules || game_of(scene) == "gltf") && !scene.meshes.empty();
  if (hint_at_rules && may_be_a_level && std::ranges::none_of(classified.classification.groups, is_solid)) {
    warnings.add("nothing is solid, as it is read as a model; if it is a level, add --rules level");
  }
  return warning_lines(warnings);
}

ReadOptions with_game(ReadOptions options, std::string game) {
  options.game = std::move(game);
  return options;
}

/// A track's sky stays a scene of its own.
std::vector<SceneRef> as_one_scene(std::vector<SceneRef> scenes, const std::string& id) {
  std::set<std::string> skies;
  for (const SceneRef& scene : scenes) skies.insert(scene.sky);
  SceneRef whole{.id = id};
  std::vector<SceneRef> result;
  for (SceneRef& scene : scenes)
    (skies.contains(scene.id) && scene.id != id ? result : whole.parts).push_back(std::move(scene));
  if (whole.parts.empty()) return result;
  whole.file = whole.parts.front().file;
  whole.format = whole.parts.front().format;
  result.push_back(std::move(whole));
  std::ranges::sort(result, {}, &SceneRef::id);
  return result;
}

}  // namespace

Session::Session(InputOptions options, Observer& observer, std::string output)
    : options_(std::move(options)),
      observer_(observer),
      output_(std::move(output)),
      batch_(options_.jobs, observer),
      rules_(options_.rules, options_.read),
      tree_(built_in_registry(), with_game(options_.read, rules_.game()), hidden_paths()) {
  if (!options_.route.empty()) route_ = read_route(read_file(to_path(options_.route)), options_.route);
  if (!options_.mods.empty()) {
    mods_ = std::make_unique<LaidMods>(options_, observer_, output_);
    tree_.use_layers(mods_->layers());
    for (const Error& failure : mods_->failures()) fail(failure);
  }
  open_inputs();
}

Session::~Session() = default;

std::vector<fs::path> Session::hidden_paths() const {
  std::vector<fs::path> paths;
  if (!output_.empty()) paths.push_back(to_path(output_));
  for (const std::vector<std::string>* list : {&options_.mods, &options_.hidden}) {
    for (const std::string& path : *list) paths.push_back(to_path(path));
  }
  return paths;
}

void Session::open_inputs() {
  const ObservedStage stage(observer_, "Opening");
  for (const std::string& path : options_.textures) tree_.add_texture_folder(path);
  if (!options_.original.empty())
    originals_ = paddock::find_scenes(tree_, std::array{tree_.open(options_.original)}, {});
  std::set<fs::path> seen;
  for (const std::string& path : options_.paths) {
    std::error_code error;
    if (fs::is_directory(to_path(path), error) && fs::equivalent(to_path(path), to_path(output_), error)) {
      throw UsageError(fmt::format("{} is both an input and the output; choose another folder for -o", path));
    }
    if (!seen.insert(fs::absolute(to_path(path) / "", error).lexically_normal()).second) continue;
    tree_.problems().attempt([&] { inputs_.push_back(tree_.open(path)); });
  }
  for (const Folder* folder : options_.folders)
    inputs_.push_back({.path = folder->name(), .contents = folder, .game_root = folder});
  take_tree_problems();
}

Sources Session::sources() const {
  std::vector<fs::path> paths;
  for (const std::vector<std::string>* list : {&options_.paths, &options_.textures, &options_.mods, &options_.hidden}) {
    for (const std::string& path : *list) paths.push_back(to_path(path));
  }
  if (!options_.original.empty()) paths.push_back(to_path(options_.original));
  if (rules_.is_file()) paths.push_back(to_path(options_.rules));
  if (!route_.empty()) paths.push_back(to_path(options_.route));
  return {std::move(paths), [this](const fs::path& path) { return tree_.has_used(path); }};
}

std::uint64_t Session::settings_hash() const {
  // Raise it when the same input comes to be read differently, so that earlier exports are made again.
  constexpr int kRevision = 8;
  const ReadOptions& read = options_.read;
  return fast_hash(text_bytes(fmt::format("{}.{}|{}|{}|{}|{}|{}|{}|{}|{}|{}", PADDOCK_VERSION, kRevision,
                                          options_.rails, options_.route_is_open, static_cast<int>(read.placement),
                                          as_text(raw_bytes(route_)), rules_.identity(), options_.scale.value_or(0),
                                          read.encoding, read.region, read.paint ? as_text(*read.paint) : "")));
}

std::vector<SceneRef> Session::find_scenes() {
  if (inputs_.empty()) return {};
  const ObservedStage stage(observer_, "Looking for scenes");
  try {
    std::vector<SceneRef> scenes = paddock::find_scenes(tree_, inputs_, options_.only);
    take_tree_problems();
    if (!options_.merge.empty()) scenes = as_one_scene(std::move(scenes), options_.merge);
    scenes_found_ = scenes.size();
    has_one_level_ =
        std::ranges::count_if(scenes, [](const SceneRef& scene) { return scene.kind != SceneKind::sky; }) == 1;
    return scenes;
  } catch (const Error&) {
    // A damaged archive may be why nothing matched.
    take_tree_problems();
    throw;
  }
}

std::vector<SceneRef> Session::require_scenes() {
  std::vector<SceneRef> scenes = find_scenes();
  if (scenes.empty() && failures().empty()) {
    const auto hides_part_of = [&](const std::string& input) {
      return !output_.empty() && lies_within(to_path(output_), to_path(input));
    };
    fail(Error(join(options_.paths, ", "),
               fmt::format("no scene found{}; `paddock ls` and `paddock extract` show what it holds",
                           std::ranges::any_of(options_.paths, hides_part_of)
                               ? " outside the output folder, which is not searched"
                               : "")));
  }
  return scenes;
}

void Session::apply_route(ClassifiedScene& classified) const {
  Scene& scene = classified.scene;
  if (scene.kind == SceneKind::sky) return;
  // Nobody gives a route for a prop.
  if (!scene.course && has_one_level_ && !rules_.is_given() && triangles_with_tag(classified, Tag::ground).empty()) {
    observer_.on_message(MessageLevel::note, scene.id + ": it has a route, so it is read with --rules level");
    classified.classification = classify(scene, builtin_rules("level"));
  }
  try {
    if (scene.course) return replace_route(*scene.course, route_);
    const HeightMap ground(triangles_with_tag(classified, Tag::ground));
    if (ground.empty()) return scene.warnings.add("it has neither gates nor ground, so --route is not used");
    scene.course = course_along(route_, options_.route_is_open, &ground);
    scene.kind = SceneKind::track;
    settle_start_grid(classified);
  } catch (const Error& error) {
    throw Error(options_.route, fmt::format("{}: {}", scene.id, error.what()));
  }
}

ImportedScene Session::import_merged(const SceneRef& ref, ImageStore& images) {
  ImportedScene whole;
  std::vector<ClassifiedScene> parts;
  for (const SceneRef& part : ref.parts) {
    try {
      ImportedScene imported = import_one(part, images);
      whole.companions.insert(whole.companions.end(), imported.companions.begin(), imported.companions.end());
      whole.failures.insert(whole.failures.end(), imported.failures.begin(), imported.failures.end());
      whole.flaws.insert(whole.flaws.end(), imported.flaws.begin(), imported.flaws.end());
      parts.push_back(classified_by_default(std::move(imported)));
    } catch (const Error& error) {
      if (parts.empty() && &part == &ref.parts.back()) throw;
      whole.failures.push_back(error);
    }
  }
  // Each part keeps what its own rules say, unless the user's are to judge them together.
  const auto has_other_rules = [&](const ClassifiedScene& part) {
    return part.scene.rule_set != parts[0].scene.rule_set;
  };
  if (rules_.is_file() && std::ranges::any_of(parts, has_other_rules)) {
    for (ClassifiedScene& part : parts) part = rules_.classify({std::move(part.scene)});
    whole.is_final = true;
  }
  ClassifiedScene joined = merged(std::move(parts), ref.id);
  try {
    validate(joined.scene);
  } catch (const Error& error) {
    throw Error(ref.id, error.what());
  }
  whole.scene = std::move(joined.scene);
  whole.classification = std::move(joined.classification);
  return whole;
}

/// An edited file is named like its scene, or lies in a folder that is.
void Session::restore_from_original(const SceneRef& ref, ImportedScene& edited, ImageStore& images) {
  const auto named = [&](std::string_view name) {
    return std::ranges::find_if(originals_, [&](const SceneRef& scene) {
      return same_ignoring_case(std::string_view(scene.id).substr(scene.id.rfind('/') + 1), name);
    });
  };
  auto found = named(stem_of(ref.file->name()));
  if (found == originals_.end()) found = named(ref.file->folder->name());
  if (found == originals_.end())
    throw Error(ref.file->label(),
                fmt::format("{} has no scene that is named like this file or its folder", options_.original));
  const ClassifiedScene original = classified_by_default(import_scene(*found, tree_, images, edited.scene.unit));
  RestoredScene restored = restore(original, classified_by_default({std::move(edited.scene)}));
  edited.scene = std::move(restored.classified.scene);
  edited.scene.facts = original.scene.facts;
  edited.scene.menu = original.scene.menu;
  for (const Difference& doubt : restored.doubts)
    edited.scene.warnings.add("these are as in the original", text_of(doubt));
}

ImportedScene Session::import_one(const SceneRef& ref, ImageStore& images) {
  ImportedScene imported = import_scene(ref, tree_, images, options_.scale);
  if (!options_.original.empty() && imported.scene.provenance.from_editor) restore_from_original(ref, imported, images);
  return imported;
}

LoadedScene Session::load(const SceneRef& ref, ImageStore& images) {
  ImportedScene imported = ref.parts.empty() ? import_one(ref, images) : import_merged(ref, images);

  for (const Error& failure : imported.failures) fail(failure);
  const bool comes_classified = imported.classification && !rules_.is_given() && ref.parts.empty();
  std::vector<Error> damage = imported.failures, flaws = imported.flaws;
  std::vector<Companion> companions = std::move(imported.companions);
  LoadedScene loaded{
      rules_.classify(std::move(imported)), std::move(companions), {}, std::move(damage), std::move(flaws)};
  for (const Companion& companion : loaded.companions) {
    if (!companion.file) continue;
    observer_.on_message(
        MessageLevel::detail,
        fmt::format("{}: {} is {}", ref.id, trim(companion.kind + " " + companion.name), companion.file->label()));
  }
  if (!route_.empty()) apply_route(loaded);
  if (options_.rails) add_found_rails(loaded);
  if (loaded.scene.course && loaded.scene.course->route_guessed) {
    observer_.on_message(
        MessageLevel::note,
        ref.id +
            ": the order of the waypoints is derived from the geometry and the gates; --route FILE.csv replaces it");
  }
  // Only a model that was given by itself gets the hint. In a folder of props it would be noise.
  const bool given_alone = std::ranges::count(inputs_, ref.file, &Input::file) > 0;
  loaded.warnings = warnings_of(loaded, given_alone && !comes_classified && options_.rules != kModelRules);
  for (const std::string& warning : loaded.warnings) warn(fmt::format("{}: {}", ref.id, warning));
  ++scenes_loaded_;
  return loaded;
}

void Session::run(std::string_view activity, std::size_t count, const std::function<std::string(std::size_t)>& name_of,
                  const std::function<void(std::size_t)>& work) {
  batch_.run(activity, count, name_of, work);
  take_tree_problems();
}

void Session::for_each(std::string_view activity, std::span<const SceneRef> scenes,
                       const std::function<void(std::size_t)>& work) {
  const auto id_of = [&](std::size_t i) { return scenes[i].id; };
  run(activity, scenes.size(), id_of, work);
}

void Session::take_tree_problems() {
  for (const Error& problem : tree_.problems().all()) fail(problem);
}

std::vector<Error> Session::failures() {
  take_tree_problems();
  return batch_.failures().all();
}

RunResult Session::finish(std::size_t done) {
  RunResult result{done, failures(), batch_.was_cancelled()};
  for (const Error& file : tree_.skipped().all()) {
    if (!batch_.failures().contains(file)) warn(fmt::format("{}; passed over", file.what()));
  }
  if (tree_.has_guessed_names())
    warn(fmt::format("names on the disk that are not UTF-8 are read as {}; if they look wrong, give --encoding",
                     kDiskCodePage.name));
  for (const Error& problem : tree_.problems_nearby().all())
    warn(fmt::format("{} (near the input; passed over)", problem.what()));
  if (scenes_loaded_ > 0 && scenes_loaded_ >= scenes_found_) {
    Warnings idle;
    for (const std::string& rule : rules_.idle_rules())
      idle.add("rules that decided nothing (the census shows the names to match)", rule);
    for (const std::string& line : warning_lines(idle)) warn(options_.rules + ": " + line);
  }
  if (scenes_found_ > 0 && scenes_loaded_ + scenes_unchanged_ >= scenes_found_) {
    Warnings unused;
    for (const File* file : tree_.options().user_textures->unused())
      unused.add("--textures: no scene used these, so check their names against `paddock census`", file->label());
    for (const std::string& line : warning_lines(unused)) warn(line);
  }
  return result;
}

}  // namespace paddock
