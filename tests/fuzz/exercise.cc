#include "fuzz/exercise.h"

#include "paddock.hpp"
#include "paddock/audit/audit.h"
#include "paddock/classify/census.h"
#include "paddock/compare/compare.h"
#include "paddock/gltf/gltf.h"
#include "paddock/import/scene_edits.h"
#include "paddock/pack/pack_writer.h"
#include "paddock/pipeline/entries.h"
#include "paddock/render/posture.h"

namespace paddock::fuzz {
namespace {

class MemoryFiles final : public Archive {
 public:
  explicit MemoryFiles(std::span<const NamedBytes> files) : Archive("memory"), files_(files) {
    for (const NamedBytes& file : files) add_entry(Entry::at(file.path, file.bytes.size()));
  }

  Bytes read(std::size_t index) const override { return files_[index].bytes; }

 private:
  std::span<const NamedBytes> files_;
};

struct MemoryInput {
  explicit MemoryInput(std::span<const NamedBytes> files) { root.add_all(std::make_shared<MemoryFiles>(files)); }

  ClassifiedScene load(const SceneRef& ref, ImageNeed need) {
    ImageStore images(need);
    return session.load(ref, images);
  }

  Folder root{"memory"};
  Observer observer;
  Session session{{.folders = {&root}, .nested = true}, observer};
};

void decode(const File& file, const FileTree& tree) {
  const ReadOptions& options = tree.options();
  file.fingerprint();
  file.archive->pixels(file.index);
  const SourcePtr source = file.open();
  const Format* format = tree.registry().detect(file.name(), *source);
  if (format && format->describe) format->describe(*source, options);
  if (format && format->convert) format->convert(*source, options);
}

void play_scene(const pdk::Pack& pack, const pdk::Scene& scene) {
  pdk_race race;
  pdk_race_begin(scene, 0, &race);
  Posture posture(scene);
  for (Index i = 0; i < pdk_count(scene, PDK_ANIMATIONS); ++i) posture.play(i, 0.7, 0.6F);
  posture.place(Pose{{1, 2, 3}});
  for (Index g = 0; const pdk_group* group = pdk_group_at(scene, g); ++g) {
    pdk_geometry geometry;
    pdk_get_geometry(scene, group->primitive, &geometry);
    const pdk_vec3 point = geometry.positions[geometry.indices[3 * pdk_group_faces(scene, g)[group->faces.count - 1]]];
    posture.deformed(group->node, group->primitive);
    std::array<pdk_hit, 4> hits;
    for (const float size : {1.0F, 1000.0F}) {
      const pdk_box box{point, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {size, size, size}};
      pdk_box_contacts(scene, &box, nullptr, hits.data(), hits.size());
    }
    scene.ground_height(point);
    pdk_nearest_rail(pdk_get_rails(scene), point, INFINITY, nullptr);
    scene.cast_segment({0, 9, 0}, point);
    pdk_water_depth(scene, point);
    pdk_triggers_at(scene, point, nullptr, 0);
    pdk_race_move(scene, &race, {0, 1, 0}, point);
    pdk_respawn_pose(scene, &race);
    const std::uint32_t image = pdk_material_at(scene, pdk_primitive_at(scene, group->primitive)->material)->image;
    if (image != PDK_NONE && g == 0) pack.image(image);
  }
}

}  // namespace

bool run_pipeline(std::span<const NamedBytes> files) {
  MemoryInput in(files);
  FileTree& tree = in.session.tree();
  // Not Session::run, which would turn an exception of any kind into a failure.
  Problems& problems = tree.problems();
  const Archive* last_verified = nullptr;
  for (const ListedFile& entry : find_entries(in.session, {}, {})) {
    const Archive* archive = entry.file->archive.get();
    if (std::exchange(last_verified, archive) != archive) problems.attempt([&] { archive->verify(); });
    problems.attempt([&] { decode(*entry.file, tree); });
  }
  for (const SceneRef& ref : in.session.find_scenes()) {
    problems.attempt([&] {
      const ClassifiedScene scene = in.load(ref, ImageNeed::files);
      take_census(scene);
      audit(scene);
      for (const CollisionForm form : {CollisionForm::visible, CollisionForm::editable}) make_glb(scene, form);
      const std::string verdict = play_pack(make_pack(std::array{in.load(ref, ImageNeed::pixels)}));
      if (verdict != "valid") throw std::logic_error("the runtime refuses a pack of our own: " + verdict);
    });
  }
  return tree.registry().detect(files[0].path, *memory_source(files[0].path, files[0].bytes)) &&
         in.session.failures().empty();
}

std::vector<ClassifiedScene> load_scenes(std::span<const NamedBytes> files, ImageNeed need) {
  MemoryInput in(files);
  std::vector<ClassifiedScene> scenes;
  for (const SceneRef& ref : in.session.find_scenes()) scenes.push_back(in.load(ref, need));
  return scenes;
}

bool apply_edits(const NamedBytes& original, const NamedBytes& glb) {
  MemoryInput in({&original, 1});
  const SceneRef ref = in.session.find_scenes().at(0);
  ImageStore images(ImageNeed::pixels);
  Importer importer(ref, in.session.tree().options(), images);
  return Problems().attempt([&] {
    const std::vector<ClassifiedScene> edited = load_scenes({&glb, 1});
    if (edited.empty()) throw Error("it is no scene");
    const auto never = [](const File&) { return false; };
    const auto none = [](std::string_view) { return false; };
    const AppliedEdits applied = ref.format->apply_edits(
        importer, edited.front(), {never, never, &File::open, none, [](std::string_view) { return nullptr; }});
    // What has been written must read, and be fit to compare.
    for (const EditedFile& file : applied.files) {
      const NamedBytes written{original.path, file.bytes};
      if (file.replaces == ref.file) compare(load_scenes({&written, 1}).at(0), applied.expected);
    }
  });
}

std::string play_pack(ByteView bytes) {
  try {
    const pdk::Pack pack = pdk::Pack::open_memory(bytes.data(), bytes.size());
    for (Index scene = 0; scene < pdk_scene_count(pack); ++scene) play_scene(pack, pack.scene(scene));
    return "valid";
  } catch (const pdk::Error& error) {
    return error.what();
  }
}

}  // namespace paddock::fuzz
