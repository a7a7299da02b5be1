# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Paddock is installed> && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(solid-faces CXX)

find_package(paddock REQUIRED COMPONENTS library)

add_executable(solid-faces solid_faces.cc)
target_link_libraries(solid-faces PRIVATE paddock::library)

add_executable(write-obj write_obj.cc)
target_link_libraries(write-obj PRIVATE paddock::library)
