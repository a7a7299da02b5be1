include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/paddock")
set(data_dir "${CMAKE_INSTALL_DATADIR}/paddock")

install(TARGETS paddock_runtime paddock_sim EXPORT paddockTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES libscene/runtime/paddock.h libscene/runtime/paddock.hpp libscene/sim/paddock_sim.h TYPE INCLUDE)
# On Windows the library is static, and of no use without the libraries that it was built with.
if(PADDOCK_LIBRARY AND NOT WIN32)
  install(TARGETS paddock_library EXPORT paddockTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(FILES exporters/paddock/api.h exporters/paddock/model.h libscene/paddock/error.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/paddock")
  install(DIRECTORY tools/example-library DESTINATION "${data_dir}")
endif()
if(PADDOCK_PIPELINE)
  install(TARGETS paddock EXPORT paddockTargets)
  foreach(program paddock-drive paddock-dismount)
    if(TARGET ${program})
      install(TARGETS ${program})
    endif()
  endforeach()
  install(DIRECTORY schemas tools/blender tools/godot tools/three DESTINATION "${data_dir}" PATTERN __pycache__ EXCLUDE PATTERN *.in EXCLUDE)
  install(FILES "${PROJECT_BINARY_DIR}/paddock_tracks.zip" DESTINATION "${data_dir}/blender")
endif()
install(EXPORT paddockTargets NAMESPACE paddock:: DESTINATION "${package_dir}")

configure_file(tools/cmake/paddockConfig.cmake.in paddockConfig.cmake @ONLY)
write_basic_package_version_file(paddockConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/paddockConfig.cmake" "${PROJECT_BINARY_DIR}/paddockConfigVersion.cmake"
              tools/cmake/PaddockEmbed.cmake DESTINATION "${package_dir}")

# The drop-in sources, for builds that do not use CMake.
install(DIRECTORY libscene/runtime libscene/sim DESTINATION "${data_dir}" PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY tools/example DESTINATION "${data_dir}")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
if(PADDOCK_PIPELINE)
  include(Package)
endif()
