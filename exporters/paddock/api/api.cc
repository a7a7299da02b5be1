#include <algorithm>
#include <bit>
#include <mutex>

#include "model_copy.h"
#include "paddock/api.h"
#include "paddock/census/census_output.h"
#include "paddock/io/code_page.h"
#include "paddock/pipeline/diff.h"
#include "paddock/pipeline/entries.h"
#include "paddock/pipeline/export.h"
#include "paddock/pipeline/pack.h"
#include "paddock/pipeline/repack.h"
#include "paddock/scene/id_pattern.h"
#include "paddock/scene/runtime_types.h"
#include "paddock/scene/world_faces.h"

namespace paddock::api {
namespace {

template <class Public, class Internal>
constexpr bool same(Public a, Internal b) {
  return number_of(a) == number_of(b);
}
static_assert(same(Kind::model, SceneKind::model) && same(Kind::track, SceneKind::track) &&
              same(Kind::sky, SceneKind::sky) && same(Kind::vehicle, SceneKind::vehicle) &&
              same(Kind::character, SceneKind::character) && same(Kind::ragdoll, SceneKind::ragdoll));
static_assert(same(Collision::none, Tag::none) && same(Collision::ground, Tag::ground) &&
              same(Collision::wall, Tag::wall) && same(Collision::ceiling, Tag::ceiling));
static_assert(same(CollisionForm::omi, paddock::CollisionForm::omi) &&
              same(CollisionForm::visible, paddock::CollisionForm::visible) &&
              same(CollisionForm::godot, paddock::CollisionForm::godot) &&
              same(CollisionForm::none, paddock::CollisionForm::none) &&
              same(CollisionForm::editable, paddock::CollisionForm::editable));

static_assert(same(Change::added, paddock::Change::added) && same(Change::removed, paddock::Change::removed));

paddock::InputOptions pipeline_options(const std::string& path, const InputOptions& options) {
  if (!options.encoding.empty() && !is_known_encoding(options.encoding))
    throw Error("not a code page that this system knows: " + options.encoding);
  return {.paths = {path},
          .nested = options.nested,
          .read = {.encoding = options.encoding, .scope = options.all ? Scope::all : Scope::usual},
          .textures = options.textures,
          .rules = options.rules,
          .rails = options.rails,
          .scale = options.scale,
          .mods = options.mods};
}

class WarningLog : public Observer {
 public:
  void on_message(MessageLevel level, std::string_view text) override {
    const std::lock_guard lock(mutex_);
    if (level == MessageLevel::warning) lines.emplace_back(text);
  }

  std::vector<std::string> lines;

 private:
  std::mutex mutex_;
};

Written files_written(FolderResult result, WarningLog& log) {
  Written written{.failures = std::move(result.failures), .warnings = std::move(log.lines)};
  for (const ManifestItem& item : result.items)
    written.files.push_back(path_text(result.folder / to_path(item.outputs.front().path)));
  return written;
}

}  // namespace

struct Scene::Data : LoadedScene {
  explicit Data(LoadedScene loaded) : LoadedScene(std::move(loaded)) {}

  /// Made when it is first asked for, as a census needs none of it.
  const ModelCopy& model() const {
    std::call_once(is_copied_, [this] { model_.emplace(*this); });
    return *model_;
  }

 private:
  mutable std::once_flag is_copied_;
  mutable std::optional<ModelCopy> model_;
};

const std::string& Scene::id() const { return data_->scene.id; }

const std::string& Scene::title() const { return data_->scene.menu.title; }
Kind Scene::kind() const { return static_cast<Kind>(data_->scene.kind); }
const std::vector<std::string>& Scene::warnings() const { return data_->warnings; }

const std::vector<Node>& Scene::nodes() const { return data_->model().nodes; }
const std::vector<Mesh>& Scene::meshes() const { return data_->model().meshes; }
const std::vector<Material>& Scene::materials() const { return data_->model().materials; }
const std::vector<Image>& Scene::images() const { return data_->model().images; }
const std::vector<Animation>& Scene::animations() const { return data_->model().animations; }
const std::vector<Marker>& Scene::markers() const { return data_->model().markers; }
const std::vector<Rail>& Scene::rails() const { return data_->model().rails; }
const std::optional<Course>& Scene::course() const { return data_->model().course; }
const std::optional<Kart>& Scene::kart() const { return data_->model().kart; }

Census Scene::census() const {
  const paddock::Census rows = take_census(*data_);
  const CensusTotals totals = totals_of(rows);
  Census census{totals.faces, totals.drawn, totals.collision()};
  for (const paddock::CensusRow& row : rows) {
    census.rows.push_back({row.material, row.material_class, static_cast<Collision>(row.tag),
                           std::string(name_of(row.role)), row.drawn, row.faces, row.area, rule_names(row),
                           is_guess(row)});
  }
  return census;
}

std::vector<CollisionMesh> Scene::collision() const {
  std::vector<CollisionMesh> meshes;
  for (const CollisionSet& set : collision_sets(*data_)) {
    CollisionMesh& mesh =
        meshes.emplace_back(CollisionMesh{static_cast<Collision>(set.tag), set.material_class, set.surface});
    for (const Triangle& triangle : set.triangles)
      mesh.triangles.push_back(std::bit_cast<std::array<CollisionMesh::Point, 3>>(triangle));
  }
  return meshes;
}

/// The lists are made when they are first asked for, since a caller may need only one of them.
struct Input::State {
  explicit State(paddock::InputOptions options) : session(std::move(options), observer) {}

  paddock::InputOptions choosing(const std::vector<std::string>& only) const {
    paddock::InputOptions options = session.options();
    options.only = only;
    return options;
  }

  Observer observer;
  Session session;
  std::mutex mutex;
  std::optional<std::vector<Entry>> entries;
  std::map<std::string, const File*> files;
  std::optional<std::vector<std::string>> ids;
  std::vector<SceneRef> scenes;  ///< In the order of `ids`.
};

Input::Input(const std::string& path, const InputOptions& options)
    : state_(std::make_shared<State>(pipeline_options(path, options))) {
  if (state_->session.inputs().empty()) throw Error(failures().at(0));
}

const std::vector<Entry>& Input::entries() const {
  const std::lock_guard lock(state_->mutex);
  if (state_->entries) return *state_->entries;
  std::vector<Entry> entries;
  for (const ListedFile& entry : find_entries(state_->session, {}, {})) {
    state_->files.emplace(entries.emplace_back(Entry{join(entry.path, "/"), entry.file->size()}).path, entry.file);
  }
  return state_->entries.emplace(std::move(entries));
}

std::vector<std::uint8_t> Input::read(const std::string& path) const {
  entries();
  const auto found = state_->files.find(path);
  if (found == state_->files.end())
    throw Error(state_->session.options().paths[0], fmt::format("it has no entry \"{}\"", path));
  return found->second->read();
}

const std::vector<std::string>& Input::scene_ids() const {
  const std::lock_guard lock(state_->mutex);
  if (state_->ids) return *state_->ids;
  state_->scenes = state_->session.find_scenes();
  std::vector<std::string>& ids = state_->ids.emplace(state_->scenes.size());
  std::ranges::transform(state_->scenes, ids.begin(), &SceneRef::id);
  return ids;
}

Scene Input::load(const std::string& id, const LoadOptions& options) const {
  const std::vector<std::string>& ids = scene_ids();
  auto found = std::ranges::lower_bound(ids, id);
  if (found == ids.end() || *found != id) {
    const auto matches = [pattern = IdPattern(id)](const std::string& other) { return pattern.matches(other); };
    found = std::ranges::count_if(ids, matches) == 1 ? std::ranges::find_if(ids, matches) : ids.end();
  }
  if (found == ids.end()) {
    throw Error(state_->session.options().paths[0],
                fmt::format("it has no scene \"{}\"{}{}", id, ids.empty() ? "" : "; the nearest are ",
                            join(nearest_words(id, ids, 3), ", ")));
  }
  ImageStore images(options.images ? ImageNeed::pixels : ImageNeed::none);
  return Scene(std::make_shared<Scene::Data>(state_->session.load(state_->scenes[found - ids.begin()], images)));
}

Written Input::write_gltf(const std::string& folder, const GltfOptions& options) const {
  const ExportOptions form{.collision = static_cast<paddock::CollisionForm>(options.collision),
                           .separate_files = options.separate_files};
  WarningLog log;
  return files_written(export_scenes(state_->choosing(options.only), {folder, options.force}, form, log), log);
}

Written Input::write_pack(const std::string& file, const PackOptions& options) const {
  const PackRunOptions form{.form = {options.compress, options.collision_only, options.max_texture}};
  WarningLog log;
  PackResult result = paddock::write_pack(state_->choosing(options.only), {file, options.force}, form, log);
  return {std::vector(result.bytes > 0 ? 1 : 0, file), std::move(result.failures), std::move(log.lines)};
}

Written Input::repack(const std::string& changes, const std::string& folder, const RepackOptions& options) const {
  const paddock::InputOptions& own = state_->session.options();
  WarningLog log;
  const RepackResult result = paddock::repack({.paths = own.paths, .read = own.read, .mods = own.mods},
                                              {folder, options.force}, {changes, options.allow_losses}, log);
  Written written = files_written(result, log);
  written.losses = result.losses;
  return written;
}

Diff Input::diff(const std::string& other, const std::vector<std::string>& only) const {
  const paddock::InputOptions& own = state_->session.options();
  paddock::InputOptions both{.paths = {own.paths.front(), other}, .read = own.read};
  both.only = only;
  const DiffResult result = paddock::diff(both, state_->observer);
  if (result.items.empty() && !result.failures.empty()) throw Error(result.failures.front());
  Diff found{.same = result.is_same(), .failures = result.failures};
  for (const paddock::DiffItem& item : result.items) {
    found.items.push_back({static_cast<Change>(item.change), item.path});
    for (const paddock::Difference& each : item.differences) {
      found.items.back().differences.push_back({static_cast<Change>(each.change), each.kind, each.name, each.property,
                                                each.before, each.after, text_of(each)});
    }
  }
  return found;
}

std::vector<Error> Input::failures() const { return state_->session.failures(); }

}  // namespace paddock::api
