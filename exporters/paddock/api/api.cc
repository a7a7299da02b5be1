#include <algorithm>
#include <bit>
#include <mutex>

#include "paddock/api.h"
#include "paddock/census/census_output.h"
#include "paddock/io/code_page.h"
#include "paddock/pipeline/entries.h"
#include "paddock/pipeline/export.h"
#include "paddock/pipeline/pack.h"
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

paddock::InputOptions pipeline_options(const std::string& path, const InputOptions& options) {
  if (!options.encoding.empty() && !is_known_encoding(options.encoding))
    throw Error("not a code page that this system knows: " + options.encoding);
  return {.paths = {path},
          .nested = options.nested,
          .read = {.encoding = options.encoding, .scope = options.all ? Scope::all : Scope::usual},
          .textures = options.textures,
          .rules = options.rules,
          .scale = options.scale};
}

}  // namespace

struct Scene::Data : LoadedScene {};

const std::string& Scene::id() const { return data_->scene.id; }
Kind Scene::kind() const { return static_cast<Kind>(data_->scene.kind); }
const std::vector<std::string>& Scene::warnings() const { return data_->warnings; }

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

Scene Input::load(const std::string& id) const {
  const std::vector<std::string>& ids = scene_ids();
  const auto found = std::ranges::lower_bound(ids, id);
  if (found == ids.end() || *found != id) {
    throw Error(state_->session.options().paths[0],
                fmt::format("it has no scene \"{}\"{}{}", id, ids.empty() ? "" : "; the nearest are ",
                            join(nearest_words(id, ids, 3), ", ")));
  }
  return Scene(std::make_shared<Scene::Data>(Scene::Data{state_->session.load(state_->scenes[found - ids.begin()])}));
}

Written Input::write_gltf(const std::string& folder, const GltfOptions& options) const {
  const ExportOptions form{.collision = static_cast<paddock::CollisionForm>(options.collision),
                           .separate_files = options.separate_files};
  FolderResult result = export_scenes(state_->choosing(options.only), {folder, options.force}, form, state_->observer);
  Written written{.failures = std::move(result.failures)};
  for (const ManifestItem& item : result.items)
    written.files.push_back(path_text(result.folder / to_path(item.outputs.front().path)));
  return written;
}

Written Input::write_pack(const std::string& file, const PackOptions& options) const {
  const PackRunOptions form{.form = {options.compress, options.collision_only, options.max_texture}};
  PackResult result =
      paddock::write_pack(state_->choosing(options.only), {file, options.force}, form, state_->observer);
  return {std::vector(result.bytes > 0 ? 1 : 0, file), std::move(result.failures)};
}

std::vector<Error> Input::failures() const { return state_->session.failures(); }

}  // namespace paddock::api
