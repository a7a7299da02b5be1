add_library(paddock_scene STATIC
  audit/audit.cc
  base/text.cc
  base/warnings.cc
  classify/builtin_rules.cc
  classify/census.cc
  classify/classify.cc
  classify/collision_only.cc
  classify/roles.cc
  classify/rules_file.cc
  classify/split.cc
  classify/start_grid.cc
  classify/world_faces.cc
  model/course.cc
  model/height_map.cc
  model/measure.cc
  model/repair.cc
  model/route.cc
  model/scale.cc
  model/shapes.cc
  model/transform.cc
  model/validate.cc
  model/weld.cc)
target_include_directories(paddock_scene PUBLIC .)
target_link_libraries(paddock_scene PUBLIC paddock_runtime fmt::fmt glm::glm PRIVATE nlohmann_json::nlohmann_json PkgConfig::utf8proc)

file(GLOB rule_sets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/schemas/rules/*.json")
embed_text(paddock_scene ${rule_sets})
precompile_common_headers(paddock_scene)
