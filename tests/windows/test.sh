#!/usr/bin/env bash
# Tries a Windows .zip under Wine, against what the Linux build in build/ gives.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
zip=$(realpath "$1")
scratch=$(mktemp -d)
export WINEPREFIX=$root/build-windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
trap 'wineserver -w; rm -rf "$scratch"' EXIT

check() {
  echo "Windows: $1" >&2
  "${@:2}" || { echo "FAILED: ${*:2}" >&2 && exit 1; }
}
has() { grep -qF -- "$1" "$2"; }
same_files() { diff -r -x paddock-manifest.json "$1" "$2"; }
needs_only_system_dlls() {
  local dlls
  dlls=$(x86_64-w64-mingw32-objdump -p "$1" | grep 'DLL Name') && ! grep -iE 'lib|zlib|sdl' <<<"$dlls"
}
exits_with() {
  local status=0
  "${@:2}" >said 2>&1 || status=$?
  [ $status -eq "$1" ]
}

mkdir "$scratch/내 게임 folder"
cd "$scratch/내 게임 folder"
unzip -q "$zip"
mv paddock-* tool
paddock() { wine tool/paddock.exe "$@"; }
native=$root/build/paddock
wineboot --init 2>/dev/null

for program in tool/paddock{,-drive,-dismount}.exe; do check "$program stands alone" needs_only_system_dlls "$program"; done
check "the notices are there" has "Glenn Randers-Pehrson" tool/doc/third-party/libpng.txt
check "the demo runs" exits_with 0 paddock demo -o '데모 판'
game='데모 판/game'
check "Korean names are printed in UTF-8" has 나무다리 said

"$native" extract "$game" --nested --convert -q -o 'linux 풀기'
paddock extract '데모 판\game' --nested --convert -q -o 'windows 풀기'
check "extract gives the same files" same_files 'linux 풀기' 'windows 풀기'
check "the census is the same" cmp <("$native" census "$game" --csv) <(paddock census "$game" --csv)
cp "$root"/tests/data/3ds/names-cp{949,1252}.3ds .
check "code pages are read alike" cmp <("$native" census names-*.3ds --csv -q) <(paddock census names-*.3ds --csv -q)
check "an unknown code page is refused" exits_with 2 paddock ls "$game" --encoding klingon
check "a Korean argument matches" has 나무다리.tga <(paddock ls "$game" --only '나무*')
check "a second export is skipped" has '"written": 0' <(paddock export "$game" -o '데모 판/export' --json -q)
check "an error names a Korean path" exits_with 1 paddock ls 없는것
check "  in UTF-8" has 없는것 said
on_a_console() { script -qec "wine tool/paddock.exe $1" /dev/null | sed -E 's/\x1b\[[?0-9;]*[a-zA-Z]//g'; }
check "a console shows Korean" has 나무다리 <(on_a_console "ls '$game' --only '*.tga'")
check "  in errors too" has 없는것 <(on_a_console "ls 없는것")
check "the autopilot finishes" has '"finished":true' \
  <(wine tool/paddock-drive.exe '데모 판/demo.pdk' --headless --autopilot --laps 1 --json --screenshot 사진.png --audio 소리.wav)
check "  and saves its picture" test -s 사진.png
check "  and its sound" test "$(tr -d '\0' <소리.wav | wc -c)" -gt 1000000
check "the figure falls" has '"score"' <(wine tool/paddock-dismount.exe '데모 판/demo.pdk' --headless --heading 0.3 --json)

for dropped in "$game/Data/track_meadow_R01.rho" "$game"; do
  out=tool/paddock-out/$(basename "$dropped" .rho)
  check "a drop of $dropped" exits_with 0 paddock "$(winepath -w "$dropped")" <<<''
  check "  prints the folder" has "paddock-out\\${out##*/}" said
  check "  writes the report" test -s "$out/index.html"
  check "  exports" has '"role":"collision"' "$out/tracks/meadow_R01.glb"
  check "  with the collision visible" exits_with 1 has OMI_physics "$out/tracks/meadow_R01.glb"
done
paddock open "$game" --no-browser >address 2>/dev/null &
until [ -s address ]; do sleep 0.2; done
ask() { curl -sS --noproxy '*' -G "$(<address)$1" "${@:2}"; }
tell() { ask "$1" -X POST -H 'Content-Length: 0' "${@:2}"; }
check "the workbench finds a Korean name" has 나무다리.tga <(ask files --data-urlencode q=나무)
check "  draws a track" has 'Meadow Circuit' <(ask scenes/tracks-meadow_R01.html)
check "  keeps a mod out of the game in any letter case" has 'never written to' <(tell choose-mod --data-urlencode "path=데모 판/GAME/data")
tell choose-mod --data-urlencode 'path=내 모드' >/dev/null
check "  takes a picture" has remarks <(curl -sS --noproxy '*' --data-binary @사진.png -H 'Content-Type: image/png' \
  "$(<address)replace" --url-query name=사진.png --url-query path=Data/theme_/meadow/texture/나무다리.tga)
check "  and shows the change" has 나무다리.tga.png <(ask changes)
tell quit >/dev/null
check "  and quits" wait $!
check "a drop waits for Enter, even after an error" exits_with 124 timeout 5 wine tool/paddock.exe 사진.png < <(sleep 6)

paddock pack "$game" --only meadow_R01 --collision-only -q -o track.pdk
for machine in x86_64 i686; do
  for form in incbin rc; do
    paddock embed track.pdk --as $form -q -o "$machine-$form"
    objects=()
    if [ $form = rc ]; then
      objects=("$machine.o")
      "$machine-w64-mingw32-windres" -I "$machine-rc" "$machine-rc/track_resource.rc" "$machine.o"
    fi
    check "the example builds for $machine with --as $form" "$machine-w64-mingw32-gcc-posix" -std=c99 -O2 -Wall -Wextra \
      -pedantic -Werror -Itool/share/paddock/runtime -I"$machine-$form" tool/share/paddock/{example,runtime}/*.c \
      "$machine-$form/track.c" "${objects[@]}" -o drop.exe
    if [ $machine = x86_64 ] || [ -d "$WINEPREFIX/drive_c/windows/syswow64/wbem" ]; then
      check "  and runs" has "at rest on the ground" <(wine drop.exe)
    else
      echo "Windows:   not run, as that needs wine32" >&2
    fi
  done
done
echo "Windows: all passed" >&2
