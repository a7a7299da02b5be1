find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(SDL2 QUIET)

paddock_layer(system system USES io)
paddock_layer(demo demo USES 3ds cfl omt one_s rho rho5)

paddock_layer(cli cli EXCEPT cli/main.cc USES demo pipeline system PRIVATE CLI11::CLI11 spdlog::spdlog)
add_executable(paddock cli/main.cc)
target_link_libraries(paddock PRIVATE paddock_cli)
add_executable(paddock::paddock ALIAS paddock)

paddock_layer(play play USES system PUBLIC CLI11::CLI11 paddock_runtime)

paddock_layer(drive drive EXCEPT drive/main.cc USES images output play render run PRIVATE PkgConfig::stb)
add_executable(paddock-drive drive/main.cc)
target_link_libraries(paddock-drive PRIVATE paddock_drive)
if(SDL2_FOUND)
  target_link_libraries(paddock_drive PRIVATE SDL2::SDL2)
  target_compile_definitions(paddock_drive PRIVATE PADDOCK_WITH_SDL)
endif()
set(programs paddock paddock-drive)

pkg_check_modules(ode QUIET IMPORTED_TARGET ode)
if(ode_FOUND)
  paddock_layer(falling dismount EXCEPT dismount/main.cc USES pipeline play PRIVATE PkgConfig::ode)
  add_executable(paddock-dismount dismount/main.cc)
  target_link_libraries(paddock-dismount PRIVATE paddock_falling)
  list(APPEND programs paddock-dismount)
else()
  message(STATUS "ODE was not found, so paddock-dismount is left out")
endif()

if(WIN32)
  enable_language(RC)
  foreach(program IN LISTS programs)
    target_sources(${program} PRIVATE windows/paddock.rc)
  endforeach()
endif()

# All that is installed.
add_custom_target(programs DEPENDS ${programs} paddock_library)
