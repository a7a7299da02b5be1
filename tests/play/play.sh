#!/usr/bin/env bash
# play.sh race|fall PROGRAMS: plays with real key events on the current screen, going by the window's title.
set -euo pipefail
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT

await() { timeout 120 xdotool search --sync --name "^Paddock: $1\$" >/dev/null; }
# Slowly enough for each key to have a frame of its own.
press() { for key in "$@"; do xdotool key "$key" sleep 0.4; done; }

if [ "$1" = race ]; then
  "$2/paddock-drive" a.pdk --laps 1 --json --record run.json &
  await garage
  xdotool search --name '^Paddock' windowsize 800 450 mousemove 1200 700 windowfocus
  press Down Down Down Down Right Down Down Right Return
  await race
  press Shift_L Return
  await paused
  press Return
  await race
  press p
  await results
  press F12 Escape
else
  "$2/paddock-dismount" game/props --heading 0.3 --json &
  await aim
  press Right Return
  await fall
  press Return
  await score
  press Down Return
  await fall
  press Escape
fi
wait $!
