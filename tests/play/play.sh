#!/usr/bin/env bash
# play.sh race|skate|fall PROGRAMS: plays with real key events on the current screen, going by the window's title.
set -euo pipefail
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
export XDG_DATA_HOME=$PWD/data

await() { timeout 120 xdotool search --sync --name "^Paddock: $1\$" >/dev/null; }
# Slowly enough for each key to have a frame of its own.
press() { for key in "$@"; do xdotool key "$key" sleep 0.4; done; }
take_window() { xdotool search --name '^Paddock' windowsize 800 450 windowmove 0 0 mousemove 1200 700 windowfocus sleep 0.4; }

if [ "$1" = race ]; then
  "$2/paddock-drive" a.pdk --laps 1 --json --record run.json &
  await garage
  take_window
  press Down Down Down Down Right Down Down Right Return
  await race
  press Shift_L Escape
  await paused
  press Return
  await race
  press p
  await results
  press F12 Escape
elif [ "$1" = skate ]; then
  # R has the place of S here. The server forgets a layout when its last client leaves, so that comes after the window.
  "$2/paddock-drive" --record run.json &
  await welcome
  setxkbmap us -variant colemak
  take_window
  press Return
  await garage
  press F7 s k a t e space p Return
  await race
  press r s space Shift_L f Escape
  await paused
  press Escape
else
  "$2/paddock-dismount" game/props --json &
  await aim
  take_window
  # The head, and then a drag to the right.
  xdotool mousemove 399 164 sleep 0.4 mousedown 1 sleep 0.4 mousemove 439 164 sleep 0.4 mouseup 1 sleep 0.4
  press Return
  await fall
  press p
  await paused
  press Right Left p
  await fall
  press Down Return
  await score
  press Down Return
  await fall
  press Escape
fi
wait $!
