# Bytes, text, the file tree and images: all that exporters may use.
add_library(paddock_io STATIC
  images/dds.cc
  images/image_file.cc
  images/image_store.cc
  images/jpeg.cc
  images/png.cc
  images/simple_images.cc
  io/code_page_${system}.cc
  io/compression.cc
  io/cursor.cc
  io/disk.cc
  io/encoding.cc
  io/hash.cc
  io/route_file.cc
  io/source.cc
  io/xml.cc
  tree/folder.cc)
target_include_directories(paddock_io PUBLIC .)
target_link_libraries(paddock_io
  PUBLIC paddock_scene Threads::Threads
  PRIVATE ZLIB::ZLIB PNG::PNG JPEG::JPEG $<TARGET_NAME_IF_EXISTS:Iconv::Iconv> tinyxml2::tinyxml2
          PkgConfig::md ${SQUISH_LIBRARY} PkgConfig::stb PkgConfig::xxhash)

add_library(paddock_formats STATIC
  3ds/3ds_reader.cc
  3ds/3ds_scene.cc
  3ds/3ds_writer.cc
  3ds/keyframer.cc
  3ds/materials.cc
  3ds/meshes.cc
  cfl/cfl.cc
  cfl/filters.cc
  cfl/ragdoll.cc
  format_table.cc
  images/image_formats.cc
  import/discover.cc
  import/importer.cc
  import/input.cc
  import/nesting.cc
  import/texture_search.cc
  kartrider/bml.cc
  kartrider/companions.cc
  kartrider/data_folder.cc
  kartrider/kart.cc
  kartrider/ktex.cc
  kartrider/ktrk.cc
  kartrider/mount_table.cc
  kartrider/one_s.cc
  kartrider/one_s_animation.cc
  kartrider/one_s_course.cc
  kartrider/one_s_meshes.cc
  kartrider/one_s_reader.cc
  kartrider/one_s_scene.cc
  kartrider/one_s_writer.cc
  kartrider/rho.cc
  kartrider/rho5.cc
  kartrider/rho5_cipher.cc
  kartrider/rho_cipher.cc
  kartrider/rho_writer.cc
  omt/canvas.cc
  omt/database.cc
  omt/omt_scene.cc
  omt/omt_writer.cc
  omt/shape.cc
  pack/pack_file.cc
  pack/pack_scene.cc)
target_link_libraries(paddock_formats PUBLIC paddock_io PRIVATE LibLZMA::LibLZMA ZLIB::ZLIB)
# Lets square roots be vectorised.
target_compile_options(paddock_formats PRIVATE -fno-math-errno)
precompile_common_headers(paddock_io)
precompile_common_headers(paddock_formats)
