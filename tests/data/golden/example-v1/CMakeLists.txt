# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Paddock is installed> -DGAME=<the folder `game` of `paddock demo`>
cmake_minimum_required(VERSION 3.21)
project(drop C)

find_package(paddock REQUIRED)

add_executable(drop drop.c)
target_link_libraries(drop PRIVATE paddock::runtime)
paddock_embed(drop "${GAME}" NAME track OPTIONS --only tracks/meadow_R01 --collision-only)
