add_library(paddock_raster STATIC raster/rasteriser.cc raster/texture.cc)
target_include_directories(paddock_raster PUBLIC .)
target_link_libraries(paddock_raster PUBLIC glm::glm)

add_library(paddock_exporters STATIC
  census/census_json.cc
  census/census_text.cc
  files/journal.cc
  files/manifest.cc
  files/output_folder.cc
  files/safe_names.cc
  files/whole_file.cc
  gltf/gltf.cc
  gltf/gltf_builder.cc
  gltf/gltf_gameplay.cc
  gltf/gltf_visuals.cc
  json/json.cc
  json/scene_json.cc
  pack/embed.cc
  pack/pack_writer.cc
  pack/scene_tables.cc
  pack/sections.cc
  raster/stage.cc
  report/html.cc
  report/index_page.cc
  report/map_overlay.cc
  report/pictures.cc
  report/scene_page.cc
  text/palette.cc
  text/table.cc)
target_include_directories(paddock_exporters PUBLIC .)
target_link_libraries(paddock_exporters PUBLIC paddock_io paddock_raster nlohmann_json::nlohmann_json PRIVATE TinyGLTF::TinyGLTF)
target_compile_definitions(paddock_exporters PUBLIC PADDOCK_VERSION="${PROJECT_VERSION}")
precompile_common_headers(paddock_exporters <nlohmann/json.hpp>)
embed_text(paddock_exporters report/report.css report/report.js)
