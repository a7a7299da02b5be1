# The add-on once more, as an extension for Blender 4.2 and later: paddock_tracks.zip.
set(folder "${PROJECT_BINARY_DIR}/blender-extension")
configure_file("${PROJECT_SOURCE_DIR}/tools/blender/blender_manifest.toml.in" "${folder}/blender_manifest.toml" @ONLY)
set(addon "${PROJECT_SOURCE_DIR}/tools/blender/paddock_tracks.py")
add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/paddock_tracks.zip"
  COMMAND "${CMAKE_COMMAND}" -E copy "${addon}" __init__.py
  COMMAND "${CMAKE_COMMAND}" -E tar cf ../paddock_tracks.zip --format=zip blender_manifest.toml __init__.py
  DEPENDS "${addon}" "${folder}/blender_manifest.toml" WORKING_DIRECTORY "${folder}" VERBATIM)
add_custom_target(blender_extension ALL DEPENDS "${PROJECT_BINARY_DIR}/paddock_tracks.zip")
