add_library(paddock_demo STATIC
  demo/circuit.cc
  demo/demo_game.cc
  demo/kart_model.cc
  demo/modelling.cc
  demo/props.cc
  demo/scenery.cc
  demo/textures.cc
  demo/toybox.cc
  demo/track_model.cc)
target_include_directories(paddock_demo PUBLIC .)
target_link_libraries(paddock_demo PUBLIC paddock_formats)

add_library(paddock_system STATIC system/process_${system}.cc)
target_include_directories(paddock_system PUBLIC .)
target_link_libraries(paddock_system PUBLIC paddock_io)

add_library(paddock_cli STATIC
  cli/census_command.cc
  cli/check_command.cc
  cli/command_line.cc
  cli/console.cc
  cli/demo_command.cc
  cli/drop_command.cc
  cli/embed_command.cc
  cli/entries.cc
  cli/export_command.cc
  cli/extract_command.cc
  cli/info_command.cc
  cli/list_command.cc
  cli/pack_command.cc
  cli/report_command.cc
  cli/session.cc
  cli/written.cc)
target_include_directories(paddock_cli PUBLIC .)
target_link_libraries(paddock_cli PUBLIC paddock_demo paddock_exporters paddock_system PRIVATE CLI11::CLI11 spdlog::spdlog)

add_executable(paddock cli/main.cc)
target_link_libraries(paddock PRIVATE paddock_cli)
add_executable(paddock::paddock ALIAS paddock)

add_library(paddock_driving STATIC
  drive/autopilot.cc
  drive/display.cc
  drive/game.cc
  drive/hud.cc
  drive/kart.cc
  drive/planner.cc
  drive/track.cc)
target_include_directories(paddock_driving PUBLIC .)
target_link_libraries(paddock_driving PUBLIC paddock_exporters PRIVATE PkgConfig::stb)

add_executable(paddock-drive drive/main.cc drive/window.cc)
target_link_libraries(paddock-drive PRIVATE paddock_driving paddock_system CLI11::CLI11)
find_package(SDL2 QUIET)
if(SDL2_FOUND)
  target_link_libraries(paddock-drive PRIVATE SDL2::SDL2)
  target_compile_definitions(paddock-drive PRIVATE PADDOCK_WITH_SDL)
endif()

if(WIN32)
  enable_language(RC)
  target_sources(paddock PRIVATE windows/paddock.rc)
  target_sources(paddock-drive PRIVATE windows/paddock.rc)
endif()

add_custom_target(programs DEPENDS paddock paddock-drive)
precompile_common_headers(paddock_driving)
precompile_common_headers(paddock_demo)
precompile_common_headers(paddock_cli <nlohmann/json.hpp>)
