add_library(paddock_sim STATIC
  pdk_kartrider_boosters.c
  pdk_kartrider_contacts.c
  pdk_kartrider_effects.c
  pdk_kartrider_forces.c
  pdk_kartrider_frame.c
  pdk_kartrider_parameters.c
  pdk_kartrider_race.c
  pdk_kartrider_surfaces.c
  pdk_mechanix_car.c
  pdk_mechanix_race.c
  pdk_skate_board.c
  pdk_skate_contacts.c
  pdk_skate_parameters.c
  pdk_skate_trick.c
  pdk_world.c)
add_library(paddock::sim ALIAS paddock_sim)
set_target_properties(paddock_sim PROPERTIES
  EXPORT_NAME sim C_STANDARD 99 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
target_include_directories(paddock_sim PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(paddock_sim PUBLIC paddock_runtime $<$<BOOL:${UNIX}>:m>)
