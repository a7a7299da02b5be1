find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

paddock_layer(system system USES io output text)
paddock_layer(demo demo USES 3ds audio cfl classify gltf kap output omt one_s rho rho5)

pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
paddock_layer(workbench workbench USES browse demo site system PRIVATE PkgConfig::httplib)
embed_text(paddock_workbench workbench/page/workbench.html workbench/page/workbench.css)
use_site_scripts(paddock_workbench)

paddock_layer(cli cli EXCEPT cli/main.cc USES demo pipeline site system workbench PRIVATE CLI11::CLI11 spdlog::spdlog)
add_executable(paddock cli/main.cc)
target_link_libraries(paddock PRIVATE paddock_cli)
add_executable(paddock::paddock ALIAS paddock)
set(programs paddock)

# The two programs with a window. `paddock` itself needs none of these libraries.
pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui)
pkg_check_modules(sound QUIET IMPORTED_TARGET openal sndfile)
find_package(SDL2 QUIET)
if(NOT WIN32)
  find_package(Fontconfig QUIET)
endif()

if(imgui_FOUND AND sound_FOUND AND (WIN32 OR Fontconfig_FOUND))
  if(NOT SDL2_FOUND)
    set(needs_sdl play/buttons.cc)
  endif()
  paddock_layer(play play EXCEPT ${needs_sdl} USES audio pipeline system PUBLIC CLI11::CLI11 PkgConfig::imgui
    PRIVATE paddock_demo paddock_registry PkgConfig::sound $<TARGET_NAME_IF_EXISTS:Fontconfig::Fontconfig>)
  if(SDL2_FOUND)
    target_link_libraries(paddock_play PUBLIC SDL2::SDL2)
    target_compile_definitions(paddock_play PUBLIC PADDOCK_WITH_SDL)
  endif()

  paddock_layer(drive drive EXCEPT drive/main.cc USES driving play)
  add_executable(paddock-drive drive/main.cc)
  target_link_libraries(paddock-drive PRIVATE paddock_drive)
  list(APPEND programs paddock-drive)
else()
  message(WARNING "ImGui, OpenAL, sndfile or Fontconfig was not found, so paddock-drive and paddock-dismount are left out")
endif()

if(TARGET paddock_play AND TARGET paddock_ragdoll)
  paddock_layer(falling dismount EXCEPT dismount/main.cc USES play ragdoll)
  add_executable(paddock-dismount dismount/main.cc)
  target_link_libraries(paddock-dismount PRIVATE paddock_falling)
  list(APPEND programs paddock-dismount)
elseif(TARGET paddock_play)
  message(STATUS "ODE was not found, so paddock-dismount is left out")
endif()

if(WIN32)
  enable_language(RC)
  foreach(program IN LISTS programs)
    target_sources(${program} PRIVATE windows/paddock.rc)
  endforeach()
endif()

include(BlenderExtension)

# All that is installed.
add_custom_target(programs DEPENDS ${programs} paddock_library blender_extension)
