#include "play/game_data.h"

#include <algorithm>

#include "paddock/pipeline/pack.h"
#include "paddock/scene/id_pattern.h"
#include "paddock/scene/pack_notes.h"
#include "play/game_files.h"
#include "play/program.h"

namespace paddock::play {
namespace {

ListedScene listing_of(const std::string& id, const pdk_scene* scene) {
  ListedScene listed{id, kind_of(scene), pdk_get_course(scene) != nullptr, pdk_get_kart(scene) != nullptr,
                     pdk_count(scene, PDK_TRIANGLES)};
  if (listed.kind == SceneKind::vehicle && !listed.is_kart) listed.part = vehicle_part_of(scene, id);
  // To a player, a track is whatever can be driven on, and a ragdoll whatever can be thrown.
  if (listed.kind != SceneKind::vehicle && listed.kind != SceneKind::character)
    listed.kind = listed.has_course || listed.solid_faces > 0 ? SceneKind::track : SceneKind::model;
  if (pdk_count(scene, PDK_BODIES) > 0) listed.kind = SceneKind::ragdoll;
  return listed;
}

/// A scene that cannot be loaded is still listed, so that asking for it gives the cause.
ListedScene list_by_loading(GameData& data, const std::string& id) {
  try {
    return listing_of(id, data.load(id).scene);
  } catch (const std::exception& error) {
    print_warning(error.what());
    return {id};
  }
}

Scene read_scene(Session& session, std::span<const SceneRef> refs, const std::string& id) {
  const auto ref = std::ranges::find(refs, id, &SceneRef::id);
  if (ref == refs.end()) throw Error(id + " cannot be read");
  ImageStore images(ImageNeed::files);
  return session.load(*ref, images).scene;
}

class PackData final : public GameData {
 public:
  PackData(FileHandle file, fs::path path)
      : path_(std::move(path)),
        file_(std::move(file)),
        pack_(pdk::Pack::open_reader(read_part, file_.get(), fs::file_size(path_))) {
    for (std::uint32_t i = 0; i < pdk_scene_count(pack_); ++i) {
      const std::uint32_t contents = pdk_scene_contents(pack_, i);
      const std::string id = pdk_scene_id(pack_, i);
      scenes_.push_back((contents & PDK_HAS_COURSE) != 0 ? ListedScene{id, SceneKind::track, true}
                        : (contents & PDK_HAS_KART) != 0 ? ListedScene{id, SceneKind::vehicle, false, true}
                                                         : list_by_loading(*this, id));
    }
    Observer silence;
    Session session({.paths = {path_text(path_)}}, silence);
    std::map<std::string, MenuEntry> menus;
    for (SceneRef& ref : session.find_scenes()) menus[ref.id] = std::move(ref.menu);
    for (ListedScene& scene : scenes_) scene.menu = menus[scene.id];
  }

  Sources sources() const override { return {{path_}}; }
  LoadedScene load(const std::string& id) override { return {file_, pack_, pack_.scene(id)}; }
  LoadedScene load_with_sounds(const std::string& id, const std::vector<RoleFiles>& /*more*/) override {
    return load(id);
  }
  Scene read(const std::string& id) override {
    Observer silence;
    Session session({.paths = {path_text(path_)}}, silence);
    return read_scene(session, session.find_scenes(), id);
  }

 private:
  static int read_part(void* handle, std::uint64_t offset, void* out, std::size_t size) {
    auto* file = static_cast<std::FILE*>(handle);
    return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0 && std::fread(out, 1, size, file) == size;
  }

  fs::path path_;
  std::shared_ptr<std::FILE> file_;
  pdk::Pack pack_;
};

class FolderData final : public GameData, Observer {
 public:
  FolderData(const std::string& path, const std::string& region, const std::vector<std::string>& mods,
             const std::string& rules)
      : session_({.paths = {path},
                  .read = {.region = region, .scope = Scope::with_characters},
                  .rules = rules,
                  .mods = mods},
                 *this),
        refs_(session_.find_scenes()) {
    is_opening_ = false;
    if (refs_.empty()) throw Error("it is neither a pack nor a game that Paddock can read");
    for (const SceneRef& ref : refs_) {
      scenes_.push_back(ref.is_catalogued ? ListedScene{ref.id, *ref.kind, ref.kind == SceneKind::track,
                                                        ref.kind == SceneKind::vehicle}
                                          : list_by_loading(*this, ref.id));
      scenes_.back().menu = ref.menu;
    }
  }

  /// It has one scene, which might be a level but has nothing solid.
  bool is_a_bare_model() const {
    return refs_.size() == 1 && !refs_[0].is_catalogued && scenes_[0].solid_faces == 0 &&
           (scenes_[0].kind == SceneKind::track || scenes_[0].kind == SceneKind::model);
  }

  Sources sources() const override { return session_.sources(); }
  LoadedScene load(const std::string& id) override { return packed(with_sky(id), std::nullopt); }
  Scene read(const std::string& id) override { return read_scene(session_, refs_, id); }
  LoadedScene load_with_sounds(const std::string& id, const std::vector<RoleFiles>& more) override {
    return packed(with_sky(id), RoleLists{usual_pictures(id), more});
  }

 private:
  void on_failure(const Error& error) override { print_warning(error.what()); }
  /// What is said of the mods matters to whoever tries them. What is said of each scene does not.
  void on_message(MessageLevel level, std::string_view text) override {
    if (level == MessageLevel::warning && is_opening_) print_warning(text);
  }

  std::vector<SceneRef> with_sky(const std::string& id) const {
    std::vector<SceneRef> scenes{*std::ranges::find(refs_, id, &SceneRef::id)};
    if (const auto sky = std::ranges::find(refs_, scenes[0].sky, &SceneRef::id); sky != refs_.end())
      scenes.push_back(*sky);
    return scenes;
  }

  LoadedScene packed(std::span<const SceneRef> scenes, const std::optional<RoleLists>& roles) {
    const auto bytes = std::make_shared<const Bytes>(pack_in_memory(session_, scenes, roles));
    const pdk::Pack pack = pdk::Pack::open_memory(bytes->data(), bytes->size());
    if (pdk_find_scene(pack, scenes[0].id.c_str()) == PDK_NONE) throw Error(scenes[0].id + " cannot be read");
    return {bytes, pack, pack.scene(scenes[0].id)};
  }

  bool is_opening_ = true;
  Session session_;
  std::vector<SceneRef> refs_;
};

}  // namespace

std::unique_ptr<GameData> GameData::open(const std::string& path, const std::string& region,
                                         const std::vector<std::string>& mods, const std::string& rules) {
  if (fs::is_directory(to_path(path)) || !mods.empty() || !rules.empty())
    return std::make_unique<FolderData>(path, region, mods, rules);
  FileHandle file = try_open_file(to_path(path), "rb");
  if (!file) throw Error("cannot read the file: " + std::generic_category().message(errno));
  try {
    auto data = std::make_unique<PackData>(std::move(file), to_path(path));
    if (!region.empty()) print_warning("--region has no effect on a pack; give it to `paddock pack`");
    return data;
  } catch (const pdk::Error& error) {
    if (error.status != PDK_NOT_A_PACK || fold_case(path).ends_with(".pdk")) throw;
  }
  auto data = std::make_unique<FolderData>(path, region, mods, rules);
  if (!data->is_a_bare_model()) return data;
  print_warning(path + ": nothing is solid, so it is read with --rules level");
  return std::make_unique<FolderData>(path, region, mods, "level");
}

std::vector<ListedScene> GameData::of_kind(SceneKind kind) const {
  std::vector<ListedScene> found;
  std::ranges::copy_if(scenes_, std::back_inserter(found),
                       [&](const ListedScene& scene) { return scene.kind == kind; });
  if (kind == SceneKind::track)
    std::ranges::stable_sort(found, std::greater(),
                             [](const ListedScene& scene) { return scene.has_course ? SIZE_MAX : scene.solid_faces; });
  return found;
}

const ListedScene& GameData::find(const std::string& name) const {
  if (const auto exact = std::ranges::find(scenes_, name, &ListedScene::id); exact != scenes_.end()) return *exact;
  const IdPattern pattern(name);
  std::vector<std::string> ids, matches;
  for (const ListedScene& scene : scenes_) {
    ids.push_back(scene.id);
    if (pattern.matches(scene.id)) matches.push_back(scene.id);
  }
  // A track's variants share its title, and it comes before them.
  const auto titled = std::ranges::find_if(scenes_, [&](const ListedScene& scene) {
    return !scene.menu.title.empty() && same_ignoring_case(scene.menu.title, name);
  });
  if (matches.empty() && titled != scenes_.end()) return *titled;
  if (matches.size() == 1) return *std::ranges::find(scenes_, matches[0], &ListedScene::id);
  throw Error(fmt::format(R"({} "{}"; try: {})", matches.empty() ? "there is no scene" : "several scenes match", name,
                          join(matches.empty() ? nearest_words(name, ids, 3) : matches, ", ")));
}

std::vector<std::uint32_t> find_blobs(const pdk::Pack& pack, std::string_view glob) {
  const Glob pattern(glob);
  std::vector<std::uint32_t> blobs;
  for (std::uint32_t i = 0; i < pdk_blob_count(pack); ++i) {
    if (pattern.matches(std::string("/") + pdk_blob_name(pack, i))) blobs.push_back(i);
  }
  std::ranges::sort(blobs, {}, [&](std::uint32_t blob) { return fold_case(pdk_blob_name(pack, blob)); });
  return blobs;
}

std::vector<BlobPicture> load_pictures(const pdk::Pack& pack, std::span<const std::uint32_t> blobs) {
  std::vector<BlobPicture> pictures;
  for (const std::uint32_t index : blobs) {
    try {
      const pdk::Buffer blob = pack.blob(index);
      if (blob->width == 0) continue;
      // A colour key's magenta would bleed into the edges.
      Bytes rgba(blob->bytes, blob->bytes + blob->size);
      for (std::size_t i = 0; i < rgba.size(); ++i) rgba[i] = rgba[i | 3] == 0 ? 0 : rgba[i];
      pictures.push_back(
          {pdk_blob_name(pack, index), vec2(blob->width, blob->height), {rgba, blob->width, blob->height}});
    } catch (const pdk::Error& error) {
      print_warning(error.what());
    }
  }
  return pictures;
}

}  // namespace paddock::play
