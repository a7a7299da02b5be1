"""Makes a track from nothing and widens a kart, with the add-on, and shares both as one mod.

blender -b --factory-startup -P make_mod.py -- PADDOCK GAME NEW_TRACK KART OUT
"""

import os
import sys
from typing import Any, Callable

import addon_utils
import bpy

PROGRAM, GAME, TRACK, KART, OUT = sys.argv[sys.argv.index("--") + 1:]


def start_a_new_file() -> Any:
    scene = bpy.context.scene
    bpy.data.batch_remove([*scene.objects, *bpy.data.collections, *bpy.data.materials])
    for key in ("paddock_scene", "paddock_entry"):
        scene.pop(key, None)
    scene.paddock_game, scene.paddock_mod = GAME, os.path.join(OUT, "mod")
    return scene


def expect_refusal(operator: Callable[[], Any], words: str) -> None:
    try:
        operator()
    except RuntimeError as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"nothing has said: {words}")


def make_track() -> None:
    scene = start_a_new_file()
    expect_refusal(lambda: bpy.ops.paddock.new_track(code="moon_R01"), "themes are")
    bpy.ops.paddock.new_track(code=TRACK, title="Harbour Run", laps=2)
    assert {"Solid", "Scenery", "Gates", "Route"} <= {collection.name for collection in scene.collection.children}

    narrowed = scene.objects["gate 4"]
    narrowed.scale.x = 0.1
    bpy.ops.paddock.check()
    findings = bpy.context.window_manager.paddock_findings
    assert findings[0].name.startswith("gate 4 is narrower"), findings[0].name
    assert (scene.cursor.location - narrowed.location).length < 15
    narrowed.select_set(True)
    bpy.ops.paddock.fit_gates()
    assert 24 <= narrowed.dimensions.x <= 40, narrowed.dimensions
    narrowed.select_set(False)

    scene.cursor.location = (scene.objects["gate 8"].location + scene.objects["gate 9"].location) / 2
    bpy.ops.paddock.add_gate()
    assert 24 <= scene.objects["gate 8.5"].dimensions.x <= 40
    bpy.ops.paddock.check(drive=True)
    assert not [finding.name for finding in findings if finding.is_warning]

    bpy.context.window_manager.paddock_colours = "CLASS"
    assert len({tuple(item.color) for item in scene.objects if item.type == "MESH"}) >= 4

    mod = scene.paddock_mod
    for folder, words in [("", "Choose a folder"), (GAME, "holds the game itself"), (PROGRAM, "it is a file")]:
        scene.paddock_mod = folder
        expect_refusal(bpy.ops.paddock.save_to_mod, words)
    scene.paddock_mod = mod
    bpy.ops.paddock.save_to_mod()


def widen_kart() -> None:
    scene = start_a_new_file()
    bpy.ops.paddock.import_track(track=KART)
    bpy.ops.export_scene.gltf(filepath=os.path.join(OUT, "untouched.glb"))
    scene.objects["seat"].parent.scale.x = 1.25
    bpy.ops.paddock.drive()
    bpy.ops.paddock.share_mod(filepath=os.path.join(OUT, "harbour.pdkmod"))


sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "../../tools/blender"))
addon_utils.enable("paddock_tracks", default_set=True)
bpy.context.preferences.addons["paddock_tracks"].preferences.program = PROGRAM
make_track()
widen_kart()
