find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(SDL2 QUIET)
pkg_check_modules(sound REQUIRED IMPORTED_TARGET openal sndfile)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
include(GoogleTest)

add_subdirectory(fuzz)

add_executable(paddock-tests fuzz/mutation_test.cc)
set_target_properties(paddock-tests PROPERTIES UNITY_BUILD_MODE GROUP)
set(folders edits end_to_end exporters libformats libscene runtime sim support workbench)
if(TARGET paddock_falling)
  list(APPEND folders dismount)
  target_link_libraries(paddock-tests PRIVATE paddock_falling)
endif()
if(TARGET SDL2::SDL2)
  list(APPEND folders play)
  target_link_libraries(paddock-tests PRIVATE paddock_drive PkgConfig::sound)
endif()
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cc")
  target_sources(paddock-tests PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_source_files_properties(fuzz/mutation_test.cc PROPERTIES UNITY_GROUP support)
target_link_libraries(paddock-tests PRIVATE paddock_driving paddock_fuzz_targets paddock_library paddock_workbench PkgConfig::httplib
  ${SQUISH_LIBRARY} GTest::gmock_main
  rapidcheck)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
target_compile_definitions(paddock-tests PRIVATE PADDOCK_C_FLAGS="${CMAKE_C_FLAGS_${build_type}}"
  PADDOCK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PADDOCK_BINARY_DIR="${PROJECT_BINARY_DIR}")
# Optimising test code takes longer than running it.
target_compile_options(paddock-tests PRIVATE -O0)

foreach(layer classify driving gltf io pipeline rho)
  file(GENERATE OUTPUT include-paths/${layer} CONTENT "$<TARGET_PROPERTY:paddock_${layer},INCLUDE_DIRECTORIES>")
endforeach()

# The same program over each of the runtime's paths. The last two are also builds without zlib.
add_executable(answers-vector runtime/answers.c)
target_link_libraries(answers-vector PRIVATE paddock_runtime)
file(GLOB runtime_sources "${PROJECT_SOURCE_DIR}/libscene/runtime/*.c")
foreach(path IN ITEMS narrow scalar)
  add_executable(answers-${path} runtime/answers.c ${runtime_sources})
  target_include_directories(answers-${path} PRIVATE "${PROJECT_SOURCE_DIR}/libscene/runtime")
endforeach()
target_compile_definitions(answers-narrow PRIVATE PDK_NO_AVX2)
target_compile_definitions(answers-scalar PRIVATE PDK_NO_SIMD)

set_target_properties(answers-vector answers-narrow answers-scalar PROPERTIES UNITY_BUILD OFF)

add_dependencies(paddock-tests programs answers-vector answers-narrow answers-scalar)
gtest_discover_tests(paddock-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
