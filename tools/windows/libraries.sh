# shellcheck shell=bash
# For tools/build-windows: builds static Windows libraries from the distribution's source packages. Needs $root, $work
# and $PADDOCK_WINDOWS_PREFIX.

prefix=$PADDOCK_WINDOWS_PREFIX

# apt with source lists of its own, in $apt, so that the system's need not change.
private_apt() {
  "$1" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$apt/parts" -o Dir::State::Lists="$apt/lists" \
    -o Dir::Cache="$apt/cache" -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

# list_sources EDIT: the system's lists, after that sed command.
list_sources() {
  [ -f "$apt/listed" ] && return
  mkdir -p "$apt/parts" "$apt/lists/partial" "$apt/cache"
  local list
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
    [ -f "$list" ] || continue
    sed -E "s/^deb /deb-src /; s/^Types:.*/Types: deb-src/; $1" "$list" >"$apt/parts/${list##*/}"
  done
  private_apt apt-get update -qq
  touch "$apt/listed"
}

# Unpacks a source package here, as ./source. A mirror may list a version before it has it, so older ones are tried.
fetch() {
  local version apt=${work:?}/libraries/apt edit=
  # The recipes of these two are for the versions in Debian 13.
  if [[ $1 =~ ^(openal-soft|mpg123)$ ]]; then apt+=-13 edit=s/bookworm/trixie/g; fi
  list_sources "$edit"
  for version in $(private_apt apt-cache showsrc "$1" | sed -n 's/^Version: //p' | sort -uVr); do
    private_apt apt-get source -qq --download-only "$1=$version" && dpkg-source -x ./*"${version#*:}.dsc" source && return
  done
  return 1
}

with_cmake() {
  cmake -S "source/$1" -B build -G Ninja -DCMAKE_TOOLCHAIN_FILE="${root:?}/tools/windows/toolchain.cmake" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR="$prefix/lib" -DBUILD_SHARED_LIBS=OFF \
    -DBUILD_TESTING=OFF "${@:2}"
  cmake --build build --parallel "$(nproc)" --target install
}

with_configure() {
  mkdir build
  (cd build && PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig ../source/configure --host=x86_64-w64-mingw32 --prefix="$prefix" \
    --disable-shared --disable-maintainer-mode CC=x86_64-w64-mingw32-gcc-posix CFLAGS=-O2 "$@" && make -j "$(nproc)" install)
}

# pc_file NAME CFLAGS LIBS: what pkg-config says of a static library, with all that it needs.
pc_file() {
  printf 'Name: %s\nDescription:\nVersion: 0\nCflags: %s\nLibs: -L"%s" %s\n' "$1" "$2" "$prefix/lib" "$3" >"$prefix/lib/pkgconfig/$1.pc"
}

# cmake_package NAME PROPERTIES: lets find_package(NAME) give NAME::NAME.
cmake_package() {
  mkdir -p "$prefix/share/cmake/$1"
  printf 'add_library(%s INTERFACE IMPORTED)\nset_target_properties(%s PROPERTIES %s)\n' "$1::$1" "$1::$1" "$2" \
    >"$prefix/share/cmake/$1/$1Config.cmake"
}

# by_hand PKG-CONFIG-NAME LIBRARY INCLUDE-FOLDER COMPILER-ARGUMENT..., for those whose own builds do not know Windows.
by_hand() {
  x86_64-w64-mingw32-gcc-posix -O2 -c -I"$3" "${@:4}"
  x86_64-w64-mingw32-ar rcs "$prefix/lib/lib$2.a" ./*.o
  mkdir -p "$prefix/include/$2"
  cp "$3"/*.h "$prefix/include/$2"
  pc_file "$1" "-I\"$prefix/include/$2\"" "-l$2"
}

build_libmd() {
  touch config.h
  by_hand libmd md source/include -I. source/src/{md5,sha2}.c
}

build_giflib() {
  by_hand giflib gif source source/{dgif_lib,gif_err,gifalloc,openbsd-reallocarray}.c
  cp source/gif_lib.h "$prefix/include"
}

build_libisal() {
  make -C source -f Makefile.unx -j "$(nproc)" arch=mingw host_cpu=x86_64 AS=nasm CC=x86_64-w64-mingw32-gcc-posix units='crc igzip' lib
  install -D source/include/*.h -t "$prefix/include/isa-l"
  cp source/bin/isa-l.a "$prefix/lib/libisa-l.a"
  pc_file libisal "-I\"$prefix/include\"" -lisa-l
}

build_tinygltf() {
  by_hand tinygltf tinygltf source -I"$prefix/include" -I"$prefix/include/stb" source/tiny_gltf.cpp
  cmake_package TinyGLTF "INTERFACE_INCLUDE_DIRECTORIES \"$prefix/include/tinygltf\"
    INTERFACE_LINK_LIBRARIES \"$prefix/lib/libtinygltf.a;$prefix/lib/libstb.a\""
}

build_draco() {
  # Only the library, since its programs do not link without the system's copies of other ones.
  cmake -S source -B build -G Ninja -DCMAKE_TOOLCHAIN_FILE="${root:?}/tools/windows/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release \
    -DDRACO_GLTF_BITSTREAM=ON -DDRACO_JS_GLUE=OFF
  cmake --build build --parallel "$(nproc)" --target draco_static
  cp build/libdraco.a "$prefix/lib"
  cp -r source/src/draco build/draco "$prefix/include"
  pc_file draco "-I\"$prefix/include\"" -ldraco
}

build_qhull() {
  by_hand qhull_r libqhull_r source/src/libqhull_r -Isource/src source/src/libqhull_r/*.c
  pc_file qhull_r "-I\"$prefix/include\"" -llibqhull_r
}

build_libwebp() {
  with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,LIBWEBPMUX,EXTRAS}=OFF
}

build_imgui() {
  by_hand imgui imgui source -I"$prefix/include/stb" -I"$prefix/include" source/imgui{,_draw,_tables,_widgets}.cpp
}

build_libsndfile() {
  with_cmake . -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF -DENABLE_CPACK=OFF -DINSTALL_MANPAGES=OFF -DCMAKE_C_FLAGS=-DFLAC__NO_DLL
  pc_file sndfile "-I\"$prefix/include\"" "-lsndfile -lvorbisenc -lvorbis -lFLAC -lopus -logg -lmpg123 -lmp3lame -lshlwapi -lssp"
}

build_ode() {
  sed -i 's/<Windows.h>/<windows.h>/' source/ode/src/threading_pool_win.cpp
  with_cmake . -DODE_WITH_DEMOS=OFF -DODE_WITH_TESTS=OFF -DODE_DOUBLE_PRECISION=ON -DODE_WITH_OPCODE=OFF -DODE_WITH_LIBCCD=OFF
  pc_file ode "-I\"$prefix/include\"" -lode_doubles
}

build_openal-soft() {
  # Debian 12's CMake is too old for this name, and cannot export the target without it.
  sed -i 's/BUILD_LOCAL_INTERFACE/BUILD_INTERFACE/g; /^ *export(TARGETS/,/)/d' source/CMakeLists.txt
  with_cmake . -DLIBTYPE=STATIC -DALSOFT_{UTILS,EXAMPLES,EAX,EMBED_HRTF_DATA,BACKEND_SDL2}=OFF
  pc_file openal "-DAL_LIBTYPE_STATIC -I\"$prefix/include\"" "-lOpenAL32 -lwinmm -lole32 -lshell32 -lavrt -luuid"
}

recipe() {
  case $1 in
    fmtlib) with_cmake . -DFMT_TEST=OFF -DFMT_DOC=OFF ;;
    libjpeg-turbo) with_cmake . -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF ;;
    draco | giflib | imgui | libisal | libmd | libsndfile | libwebp | ode | openal-soft | qhull | tinygltf) "build_$1" ;;
    cpp-httplib) cp source/httplib.h "$prefix/include" && pc_file cpp-httplib "-I\"$prefix/include\"" -lws2_32 ;;
    flac) with_cmake . -DBUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS}=OFF -DINSTALL_MANPAGES=OFF -DWITH_{ASM,STACK_PROTECTOR,FORTIFY_SOURCE}=OFF ;;
    lame) with_configure --disable-frontend --disable-decoder ;;
    libdeflate) by_hand libdeflate deflate source source/lib/{,x86/}*.c ;;
    libzstd) by_hand libzstd zstd source/lib -DZSTD_DISABLE_ASM source/lib/{common,compress,decompress}/*.c ;;
    minizip) by_hand minizip minizip source -DNOCRYPT source/{ioapi,unzip,zip}.c ;;
    libogg | libvorbis | meshoptimizer) with_cmake . ;;
    mpg123) with_configure --disable-components --enable-libmpg123 --with-cpu=generic_fpu ;;
    opus) with_configure --disable-doc --disable-extra-programs ;;
    libpng1.6) with_cmake . -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF ;;
    libsdl2) with_cmake . -DSDL_SHARED=OFF -DSDL_TEST=OFF -DSDL_{AUDIO,RENDER,HAPTIC,HIDAPI,SENSOR,VULKAN,OPENGL,OPENGLES}=OFF ;;
    libsquish) with_cmake . -DBUILD_SQUISH_WITH_OPENMP=OFF ;;
    spdlog) with_cmake . -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF ;;
    libstb) by_hand stb stb source -DSTB_IMAGE{,_WRITE}_IMPLEMENTATION -x c source/stb_image{,_write}.h ;;
    tinyxml2 | xz-utils) with_cmake . ;;
    utf8proc) by_hand libutf8proc utf8proc source -DUTF8PROC_STATIC source/utf8proc.c ;;
    xxhash) by_hand libxxhash xxhash source source/xxhash.c ;;
  esac
}

build_windows_libraries() {
  mkdir -p "$prefix"/{include,lib/pkgconfig,share/cmake}
  # These are only headers, so the system's copies serve.
  cp -ru /usr/include/{CLI,glm,kainjow,nlohmann,utf8cpp} "$prefix/include"
  cp -ru /usr/share/cmake/{CLI11,nlohmann_json} "$prefix/share/cmake"
  cmake_package glm "INTERFACE_INCLUDE_DIRECTORIES \"$prefix/include\""

  local package folder
  for package in fmtlib libjpeg-turbo libmd libpng1.6 libsdl2 libsquish libstb spdlog tinygltf tinyxml2 utf8proc xxhash xz-utils \
    giflib libdeflate libisal imgui ode openal-soft libogg libvorbis flac opus mpg123 lame libsndfile \
    libwebp meshoptimizer qhull draco libzstd minizip cpp-httplib; do
    folder=$work/libraries/$package
    [ -f "$folder/done" ] && continue
    echo "Building $package for Windows; its log is $folder/log" >&2
    rm -rf "$folder"
    mkdir -p "$folder"
    (
      cd "$folder" || exit
      fetch "$package"
      recipe "$package"
    ) >"$folder/log" 2>&1
    touch "$folder/done"
  done
}
