find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(SDL2 QUIET)

paddock_layer(system system USES io)
paddock_layer(demo demo USES 3ds cfl omt one_s rho rho5)

paddock_layer(cli cli EXCEPT cli/main.cc USES demo pipeline system PRIVATE CLI11::CLI11 spdlog::spdlog)
add_executable(paddock cli/main.cc)
target_link_libraries(paddock PRIVATE paddock_cli)
add_executable(paddock::paddock ALIAS paddock)

paddock_layer(driving drive EXCEPT drive/main.cc drive/window.cc USES render PRIVATE PkgConfig::stb)
add_executable(paddock-drive drive/main.cc drive/window.cc)
target_link_libraries(paddock-drive PRIVATE paddock_driving paddock_images paddock_output paddock_system CLI11::CLI11)
if(SDL2_FOUND)
  target_link_libraries(paddock-drive PRIVATE SDL2::SDL2)
  target_compile_definitions(paddock-drive PRIVATE PADDOCK_WITH_SDL)
endif()

if(WIN32)
  enable_language(RC)
  target_sources(paddock PRIVATE windows/paddock.rc)
  target_sources(paddock-drive PRIVATE windows/paddock.rc)
endif()

# All that is installed.
add_custom_target(programs DEPENDS paddock paddock-drive paddock_library)
