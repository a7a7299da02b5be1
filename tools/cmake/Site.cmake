# Installs the pinned npm packages in the build folder, and bundles the scripts of the report and of the workbench.
function(bundle_site sources workbench)
  find_program(NODE_PROGRAM node REQUIRED)
  find_program(NPM_PROGRAM npm REQUIRED)
  set(folder "${PROJECT_BINARY_DIR}/site")
  foreach(name package.json package-lock.json bundle.mjs)
    configure_file("${sources}/${name}" "${folder}/${name}" COPYONLY)
  endforeach()
  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "${sources}/*.ts" "${workbench}/*.ts" "${workbench}/*.json")
  set(bundles "${folder}/report.js.inc" "${folder}/viewer.js.inc" "${folder}/workbench.js.inc")
  add_custom_command(OUTPUT "${folder}/node_modules/.package-lock.json" DEPENDS "${folder}/package-lock.json"
    COMMAND "${NPM_PROGRAM}" ci --ignore-scripts --no-audit --no-fund --loglevel=error WORKING_DIRECTORY "${folder}" VERBATIM)
  add_custom_command(OUTPUT ${bundles}
    DEPENDS ${scripts} "${folder}/bundle.mjs" "${folder}/node_modules/.package-lock.json"
    COMMAND "${NODE_PROGRAM}" bundle.mjs "${sources}" "${workbench}" WORKING_DIRECTORY "${folder}" VERBATIM)
  add_custom_target(site_scripts DEPENDS ${bundles})
endfunction()

# Lets `target` include them.
function(use_site_scripts target)
  add_dependencies(${target} site_scripts)
  target_include_directories(${target} SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/site")
endfunction()
