find_package(benchmark REQUIRED)
find_package(Bullet REQUIRED)
find_package(embree REQUIRED)

add_executable(paddock-bench
  bench.cc
  collision_bench.cc
  frame_bench.cc
  growth_bench.cc
  install.cc
  main.cc
  pipeline_bench.cc
  vehicle_bench.cc)
add_dependencies(paddock-bench paddock)
target_include_directories(paddock-bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(paddock-bench PRIVATE paddock_3ds paddock_demo paddock_drive paddock_ktrk paddock_pipeline benchmark::benchmark embree ZLIB::ZLIB
                      PkgConfig::deflate ${BULLET_LIBRARIES})
target_compile_definitions(paddock-bench PRIVATE PADDOCK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           PADDOCK_BINARY_DIR="${PROJECT_BINARY_DIR}")
