option(PADDOCK_RUNTIME_ZLIB "Let the runtime read compressed packs; the programs and the C++ library need it" ${PADDOCK_LIBRARY})

add_library(paddock_runtime STATIC
  pdk_animate.c
  pdk_boxes.c
  pdk_contacts.c
  pdk_course.c
  pdk_decode.c
  pdk_derive.c
  pdk_grid.c
  pdk_load.c
  pdk_pack.c
  pdk_posture.c
  pdk_race.c
  pdk_rails.c
  pdk_rays.c
  pdk_rays_avx2.c
  pdk_scene.c
  pdk_tree.c
  pdk_verify.c)
add_library(paddock::runtime ALIAS paddock_runtime)
set_target_properties(paddock_runtime PROPERTIES
  EXPORT_NAME runtime C_STANDARD 99 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
target_include_directories(paddock_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

if(PADDOCK_RUNTIME_ZLIB)
  find_package(ZLIB REQUIRED)
  target_link_libraries(paddock_runtime PRIVATE ZLIB::ZLIB)
  target_compile_definitions(paddock_runtime PRIVATE PDK_WITH_ZLIB)
endif()
