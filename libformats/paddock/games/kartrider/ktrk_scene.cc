#include "paddock/games/kartrider/ktrk_scene.h"

#include <map>

#include "paddock/formats/ktrk/ktex.h"
#include "paddock/formats/ktrk/ktrk.h"
#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/companions.h"
#include "paddock/games/kartrider/kart.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/kartrider/skin.h"
#include "paddock/passes/repair.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

/// The KTEX beside a KTRK, if there is one.
class TextureTable {
 public:
  explicit TextureTable(Importer& importer) {
    const File* file = importer.find("texture_table");
    if (file) importer.read_companion([&] { table_ = ktrk::open_ktex(file->open()); });
  }

  std::optional<ImageJob> job(const std::string& group, const std::string& name) const {
    for (std::size_t i = 0; table_ && i < table_->entries().size(); ++i) {
      if (!same_ignoring_case(join(table_->entries()[i].path, "/"), fmt::format("{}/{}.tga", group, name))) continue;
      return ImageJob{table_->label(i), name,
                      [table = table_, i] { return read_picture(table->read(i), table->label(i)); }};
    }
    return std::nullopt;
  }

 private:
  ArchivePtr table_;
};

void add_textures(Importer& importer) {
  Scene& scene = importer.scene();
  const TextureTable table(importer);
  const std::string code = track_key(importer).code;
  const bool is_kart = fold_case(code).starts_with("kart_");
  scene.kind = is_kart ? SceneKind::vehicle : SceneKind::track;
  if (is_kart) scene.kart = measure_kart(scene);
  for (Index i = 0; i < scene.materials.size(); ++i) {
    Material& material = scene.materials[i];
    if (!material.texture.empty()) {
      material.texture_optional = is_advertising_slot(material.texture);
      // The table's pictures are shrunk, so an original comes first.
      const File* original = importer.find("texture", material.texture);
      importer.set_texture(
          i, original ? Importer::image_job(*original) : table.job(code.substr(0, code.find('_')), material.texture),
          /*alpha_from_image=*/true);
    } else if (is_kart) {
      const File* original = importer.find("skin");
      const auto skin = original ? Importer::image_job(*original) : table.job("kart", code.substr(code.find('_') + 1));
      if (!skin) continue;

      material.name = "skin";
      material.texture = skin->name;
      importer.set_texture(
          i, painted_skin(
                 {.skin = skin, .colors = {importer.options().paint.value_or(PaintColors().base)}, .has_plate = true},
                 skin->name));
    }
  }
}

}  // namespace

void import_ktrk(Importer& importer) {
  ktrk::Document document = ktrk::read(importer.file().read(), importer.file().label());
  Scene& scene = importer.scene();
  scene.rule_set = kRules;
  scene.to_source = to_z_up_matrix();
  if (document.version == 1)
    scene.warnings.add("KTRK version 1 only guesses what is solid, from names; export it again as version 2");

  std::map<std::string, Index> materials;
  for (ktrk::Document::Mesh& mesh : document.meshes) {
    Primitive primitive{.faces = std::move(mesh.faces)};
    for (const ktrk::Document::Vertex& vertex : mesh.vertices) {
      primitive.positions.push_back(from_z_up(vertex.position));
      primitive.uvs.push_back(vertex.uv);
    }
    repair(primitive, mesh.name, scene.warnings);
    if (primitive.faces.empty()) continue;
    const auto [material, is_new] = materials.try_emplace(mesh.texture, scene.materials.size());
    if (is_new)
      scene.materials.push_back({.name = mesh.texture, .double_sided = true, .unlit = true, .texture = mesh.texture});
    primitive.material = material->second;
    scene.nodes.push_back({.name = mesh.name,
                           .mesh = append(scene.meshes, Mesh{mesh.name, {std::move(primitive)}}),
                           .solid = (mesh.flags & (document.version == 1 ? 3 : 1)) != 0});
  }
  add_textures(importer);
}

}  // namespace paddock::kartrider
