# The licences of what is compiled or linked into the programs, as the distribution gives them.
set(third_parties
  CLI11:libcli11-dev fmt:libfmt-dev glm:libglm-dev libjpeg-turbo:libjpeg-dev liblzma:liblzma-dev libmd:libmd-dev
  libpng:libpng-dev libsquish:libsquish-dev nlohmann-json:nlohmann-json3-dev ODE:libode-dev
  SDL2:libsdl2-dev spdlog:libspdlog-dev
  stb:libstb-dev tinygltf:libtinygltf-dev tinyxml2:libtinyxml2-dev utf8proc:libutf8proc-dev xxHash:libxxhash-dev
  zlib:zlib1g-dev imgui:libimgui-dev ISA-L:libisal-dev libdeflate:libdeflate-dev
  Draco:libdraco-dev meshoptimizer:libmeshoptimizer-dev Qhull:libqhull-dev libwebp:libwebp-dev minizip:libminizip-dev Zstandard:libzstd-dev
  cpp-httplib:libcpp-httplib-dev GIFLIB:libgif-dev UTF8-CPP:libutfcpp-dev Mustache:libkainjow-mustache-dev libsndfile:libsndfile1-dev OpenAL-Soft:libopenal-dev)
if(WIN32)
  list(APPEND third_parties gcc-runtime:gcc-mingw-w64-base mingw-w64:mingw-w64-common
    FLAC:libflac-dev LAME:libmp3lame0 mpg123:libmpg123-dev Ogg:libogg-dev Opus:libopus-dev Vorbis:libvorbis-dev)
else()
  list(APPEND third_parties fontconfig:libfontconfig-dev)
endif()
foreach(pair IN LISTS third_parties)
  string(REPLACE ":" ";" pair "${pair}")
  list(GET pair 0 name)
  list(GET pair 1 package)
  file(REAL_PATH "/usr/share/doc/${package}/copyright" notice)
  if(EXISTS "${notice}")
    install(FILES "${notice}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/third-party" RENAME "${name}.txt")
  else()
    message(STATUS "No licence notice for ${name}: add it to any package that you distribute")
  endif()
endforeach()
install(FILES "${PROJECT_BINARY_DIR}/site/node_modules/three/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}/third-party" RENAME three.js.txt)
install(FILES tools/cmake/third-party.txt DESTINATION "${CMAKE_INSTALL_DOCDIR}/third-party" RENAME README.txt)

set(CPACK_PACKAGE_CONTACT "The Paddock authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-nanum, fonts-wqy-microhei, libdecor-0-plugin-1-cairo")
string(TOLOWER "paddock-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR DEB TGZ)
endif()
include(CPack)
