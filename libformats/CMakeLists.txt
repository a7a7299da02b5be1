paddock_layer(io paddock/io USES base
  PRIVATE ZLIB::ZLIB $<TARGET_NAME_IF_EXISTS:Iconv::Iconv> tinyxml2::tinyxml2
          PkgConfig::deflate PkgConfig::isal PkgConfig::md PkgConfig::xxhash)
target_include_directories(paddock_io SYSTEM PRIVATE "${UTFCPP_INCLUDE_DIR}")
paddock_layer(tree paddock/tree USES io scene)
paddock_layer(images paddock/images USES io scene PRIVATE PNG::PNG JPEG::JPEG GIF::GIF PkgConfig::webp ${SQUISH_LIBRARY})
paddock_layer(audio paddock/audio USES io)
paddock_layer(import paddock/import USES tree images classify compare)

# A format knows no game.
paddock_layer(3ds paddock/formats/3ds USES import)
paddock_layer(bml paddock/formats/bml USES import)
paddock_layer(cfl paddock/formats/cfl USES import PRIVATE LibLZMA::LibLZMA)
paddock_layer(gltf_names paddock/formats/gltf_names USES scene)
paddock_layer(gltf_reader paddock/formats/gltf USES gltf_names import
  PRIVATE nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF PkgConfig::draco meshoptimizer::meshoptimizer PkgConfig::qhull)
paddock_layer(kap paddock/formats/kap USES rho PRIVATE nlohmann_json::nlohmann_json)
paddock_layer(ksv paddock/formats/ksv USES rho PRIVATE nlohmann_json::nlohmann_json)
paddock_layer(ktrk paddock/formats/ktrk USES import)
paddock_layer(omt paddock/formats/omt USES import)
paddock_layer(one_s paddock/formats/one_s USES bml)
paddock_layer(pack_reader paddock/formats/pack USES import)
paddock_layer(pdkmod paddock/formats/pdkmod USES import PRIVATE paddock_user_json PkgConfig::minizip PkgConfig::zstd)
paddock_layer(rho paddock/formats/rho USES bml)
paddock_layer(rho5 paddock/formats/rho5 USES import)

paddock_layer(dismount paddock/games/dismount USES import)
paddock_layer(kartrider paddock/games/kartrider USES kap ktrk one_s restore rho rho5 sim)
paddock_layer(neutron paddock/games/neutron USES omt)
paddock_layer(mechanix paddock/games/mechanix USES neutron omt)

# Its users see the table, and none of the formats in it.
paddock_layer(registry paddock/registry USES import
  PRIVATE paddock_3ds paddock_audio paddock_cfl paddock_dismount paddock_gltf_reader paddock_kartrider
          paddock_ksv paddock_mechanix paddock_pack_reader paddock_pdkmod)
