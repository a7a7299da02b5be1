"""Edits a track in Blender as a user would, and saves it in every way.

blender -b --factory-startup -P edit_track.py -- PADDOCK GAME SCENE OUT
"""

import json
import os
import sys
from typing import Any

import addon_utils
import bpy

PROGRAM, GAME, SCENE, OUT = sys.argv[sys.argv.index("--") + 1:]


def tags_of(item: Any) -> set[str]:
    return {tag for slot in item.material_slots for tag in addon.split_name(slot.material.name)[1]}


def texture_of(item: Any) -> Any:
    return next(node.image for node in item.active_material.node_tree.nodes if node.type == "TEX_IMAGE")


def save_with_default_settings(name: str) -> None:
    bpy.ops.export_scene.gltf(filepath=os.path.join(OUT, name))


sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "../../tools/blender"))
addon = addon_utils.enable("paddock_tracks", default_set=True)
bpy.context.preferences.addons["paddock_tracks"].preferences.program = PROGRAM
scene = bpy.context.scene
scene.paddock_game = GAME
bpy.ops.paddock.import_track(track=SCENE)
save_with_default_settings("untouched.glb")

walls = [item for item in scene.objects if item.type == "MESH" and {"solid", "barrier"} <= tags_of(item)]
wall = min((item for item in walls if "hidden" not in tags_of(item)), key=lambda item: (len(item.data.polygons), item.name))
place = wall.matrix_world.copy()
place.translation.z += 50
wall.matrix_world = place

road = max((item for item in scene.objects if {"solid", "road"} <= tags_of(item)), key=lambda item: item.dimensions.length)
image = texture_of(road)
image.pixels = [1.0, 0.0, 1.0, 1.0] * (image.size[0] * image.size[1])
bpy.context.view_layer.update()
save_with_default_settings("edited.glb")

bpy.ops.object.select_all(action="DESELECT")
wall.select_set(True)
bpy.ops.paddock.set_tag(tag="metal")
gates = [scene.objects[name].matrix_world.translation for name in ("gate 1", "gate 2")]
scene.cursor.location = (gates[0] + gates[1]) / 2
bpy.ops.paddock.add_gate()
bpy.ops.paddock.check()
bpy.ops.paddock.save_pack(filepath=os.path.join(OUT, "track.pdk"))
bpy.ops.paddock.save_to_game(directory=os.path.join(OUT, "repacked"))

with open(os.path.join(OUT, "edits.json"), "w", encoding="utf-8") as file:
    json.dump({"wall_faces": len(wall.data.polygons), "texture": addon.split_name(road.active_material.name)[0]}, file)
