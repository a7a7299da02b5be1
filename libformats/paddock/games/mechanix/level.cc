#include "paddock/games/mechanix/level.h"

#include "paddock/formats/omt/omt_scene.h"
#include "paddock/formats/omt/shape.h"
#include "paddock/games/mechanix/mechanix.h"
#include "paddock/games/neutron/scrolling.h"

namespace paddock::mechanix {
namespace {

vec3 colour_of(Importer& importer, const omt::Database& database, std::size_t chunk) {
  omt::StoredMaterial material;
  importer.read_companion([&] { material = omt::read_material(database.read(chunk), database.label(chunk)); });
  return saturate(vec3(material.diffuse));
}

bool shape_ids_have_a_gap(const omt::Database& database) {
  const auto shapes = database.by_id(omt::kShapeType);
  return !shapes.empty() && (shapes.begin()->first != 0 || shapes.rbegin()->first != std::ssize(shapes) - 1);
}

}  // namespace

void import_omt(Importer& importer) {
  const auto database = omt::open_database(importer.file().open(), importer.options());
  omt::import_shapes(importer, database);

  Scene& scene = importer.scene();
  scene.facts = {.metre = kCentimetres, .is_bare_body = true, .files = files_for(scene.id)};
  if (!importer.part().empty()) scene.facts.part = vehicle_part_of(scene.id);
  if (importer.options().game == neutron::kRules) neutron::add_scrolling(scene);
  const std::string name = fold_case(importer.file().name());
  // A level is known by its name or by the materials of its gates. Its fog is the colour of a material.
  bool is_level = name.starts_with("level") || name.starts_with("track");
  for (const auto& [id, chunk] : database->by_id(omt::kMaterialType)) {
    const std::string material = fold_case(database->chunks()[chunk].name);
    is_level = is_level || material == "cstart" || material.starts_with("ccheck");
    if (material == "fogcolor") scene.fog = Fog{colour_of(importer, *database, chunk)};
    if (material == "fogcoloralt") {
      const vec3 color = colour_of(importer, *database, chunk);
      scene.attributes.emplace_back("alternative_fog_color", fmt::format("{} {} {}", color.r, color.g, color.b));
    }
  }
  if (!is_level || !importer.part().empty()) return;
  scene.kind = SceneKind::track;
  scene.rule_set = kRules;
  if (shape_ids_have_a_gap(*database))
    scene.warnings.add("shape ids have a gap, at which the game would stop loading; all are read here");
}

}  // namespace paddock::mechanix
