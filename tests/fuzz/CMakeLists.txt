add_library(paddock_fuzz_targets STATIC exercise.cc mods.cc seals.cc targets.cc)
target_include_directories(paddock_fuzz_targets PUBLIC ..)
target_link_libraries(paddock_fuzz_targets PUBLIC paddock_demo paddock_kartrider paddock_ksv paddock_pdkmod paddock_pipeline paddock_registry paddock_driving)
share_precompiled_headers(paddock_fuzz_targets)
target_compile_definitions(paddock_fuzz_targets PRIVATE PADDOCK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Compiled in every build, so that it cannot rot, but linked only where there is libFuzzer.
add_library(paddock_fuzz_entry OBJECT entry.cc)
target_link_libraries(paddock_fuzz_entry PUBLIC paddock_fuzz_targets)
if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  add_executable(paddock-fuzz)
  target_link_libraries(paddock-fuzz PRIVATE paddock_fuzz_entry)
  target_link_options(paddock-fuzz PRIVATE -fsanitize=fuzzer)
endif()
