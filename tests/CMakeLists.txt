find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(fuzz)

add_executable(paddock-tests
  end_to_end/batch_test.cc
  end_to_end/commands_test.cc
  end_to_end/drive_test.cc
  end_to_end/embed_test.cc
  end_to_end/kartrider_samples_test.cc
  end_to_end/limits_test.cc
  end_to_end/mishaps_test.cc
  end_to_end/package_test.cc
  end_to_end/report_test.cc
  exporters/files_test.cc
  exporters/gltf_test.cc
  exporters/raster_test.cc
  fuzz/mutation_test.cc
  libformats/3ds_test.cc
  libformats/archives_test.cc
  libformats/cfl_test.cc
  libformats/images_test.cc
  libformats/kartrider_game_test.cc
  libformats/omt_test.cc
  libformats/one_s_test.cc
  libformats/text_test.cc
  libscene/audit_test.cc
  libscene/classify_test.cc
  libscene/model_test.cc
  runtime/pack_test.cc
  runtime/queries_test.cc
  support/exported.cc
  support/support.cc)
target_include_directories(paddock-tests PRIVATE .)
target_link_libraries(paddock-tests PRIVATE paddock_driving paddock_fuzz_targets GTest::gmock_main)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
target_compile_definitions(paddock-tests PRIVATE PADDOCK_C_FLAGS="${CMAKE_C_FLAGS_${build_type}}"
  PADDOCK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PADDOCK_BINARY_DIR="${PROJECT_BINARY_DIR}")
# Optimising test code takes longer than running it.
target_compile_options(paddock-tests PRIVATE -O0)
target_precompile_headers(paddock-tests PRIVATE support/support.h)
# The same program over the runtime's two paths. The scalar one is also the build without zlib.
add_executable(answers-vector runtime/answers.c)
target_link_libraries(answers-vector PRIVATE paddock_runtime)
file(GLOB runtime_sources "${PROJECT_SOURCE_DIR}/libscene/runtime/*.c")
add_executable(answers-scalar runtime/answers.c ${runtime_sources})
target_include_directories(answers-scalar PRIVATE "${PROJECT_SOURCE_DIR}/libscene/runtime")
target_compile_definitions(answers-scalar PRIVATE PDK_NO_SIMD)

add_dependencies(paddock-tests programs answers-vector answers-scalar)
gtest_discover_tests(paddock-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
