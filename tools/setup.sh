# shellcheck shell=bash
# Shared by the scripts beside it: installs Debian or Ubuntu packages, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
  g++ cmake ninja-build pkg-config ccache
  libcli11-dev libfmt-dev libglm-dev libjpeg-dev liblzma-dev libmd-dev libode-dev libpng-dev libsdl2-dev
  libspdlog-dev libsquish-dev libstb-dev libtinygltf-dev libtinyxml2-dev libutf8proc-dev libxxhash-dev nlohmann-json3-dev zlib1g-dev
  fonts-nanum libdeflate-dev libisal-dev libfontconfig-dev libimgui-dev libkainjow-mustache-dev libopenal-dev libsndfile1-dev
  fonts-wqy-microhei libgif-dev libutfcpp-dev libdraco-dev libmeshoptimizer-dev libqhull-dev libwebp-dev libminizip-dev libzstd-dev
  libcpp-httplib-dev libbrotli-dev libssl-dev libdecor-0-plugin-1-cairo
)
# For the report's scripts. A Node.js from elsewhere is as good, and conflicts with the distribution's.
command -v npm >/dev/null || build_packages+=(nodejs npm ca-certificates)
packaging_packages=(dpkg-dev file)
test_packages=(blender python3-numpy libgtest-dev libgmock-dev librapidcheck-dev make xauth xdotool xvfb "${packaging_packages[@]}")
# shellcheck disable=SC2034
bench_packages=(libbenchmark-dev libbullet-dev libembree-dev)

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "This needs root, and there is no sudo. As root, run: $*" >&2
    return 1
  fi
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "Not Debian or Ubuntu: make sure that your system's versions of these are installed: $*" >&2
    return
  fi
  local missing=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -eq 0 ] && return
  echo "Installing: ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# The Khronos validator and the other checkers that the tests run.
install_test_tools() {
  local packages=("${build_packages[@]}" "${test_packages[@]}")
  # Ubuntu has Chromium only as a snap, so there the test in a browser is skipped.
  if grep -qs '^ID=debian' /etc/os-release; then packages+=(chromium); fi
  install_packages "${packages[@]}"
  if ! [ "$root/tests/node/node_modules/.package-lock.json" -nt "$root/tests/node/package-lock.json" ]; then
    echo "Installing the tests' npm packages" >&2
    npm ci --prefix "$root/tests/node" --no-audit --no-fund --loglevel=error >&2
  fi
}

# build PRESET [CMAKE OPTION...]. Says nothing on standard output, which belongs to the program.
build() {
  local preset=$1
  shift
  (
    cd "$root" || exit
    cmake --preset "$preset" --log-level=WARNING "$@" >/dev/null
    # A compiler takes up to a gigabyte, so no more of them than cores.
    cmake --build --preset "$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" ${target:+--target "$target"} >&2
  )
}
