cmake_minimum_required(VERSION 3.21)
project(paddock VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Turns old games into tagged, drivable scenes")

option(PADDOCK_TESTS "Build the tests" OFF)
option(PADDOCK_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/tools/cmake")
include(CompilerSettings)
include(Dependencies)
include(EmbedText)

add_subdirectory(libscene)
add_subdirectory(libformats)
add_subdirectory(exporters)
add_subdirectory(tools)

if(PADDOCK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
