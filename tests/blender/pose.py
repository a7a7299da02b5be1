"""Usage: blender -b -P pose.py -- FILE.glb ANIMATION SECONDS OUT.json. Writes where each mesh's vertices then are."""
import json
import sys
from pathlib import Path

import bpy
import numpy

# The glTF importer of Debian 12's Blender still uses this name.
numpy.bool = bool

path, animation, seconds, out = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=path)
for owner in [*bpy.data.objects, *bpy.data.shape_keys]:
    for track in owner.animation_data.nla_tracks if owner.animation_data else []:
        if track.name == animation:
            owner.animation_data.action = track.strips[0].action
bpy.context.scene.frame_set(round(float(seconds) * bpy.context.scene.render.fps))

points = {}
for item in bpy.context.scene.objects:
    if item.type == "MESH":
        posed = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
        placed = [posed.matrix_world @ vertex.co for vertex in posed.to_mesh().vertices]
        points.setdefault(item.name.split(" frame")[0], []).extend((x, z, -y) for x, y, z in placed)
Path(out).write_text(json.dumps(points))
