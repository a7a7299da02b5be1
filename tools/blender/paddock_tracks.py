"""Edits a game's tracks in Blender. It runs the `paddock` program, and knows no file format itself."""

import json
import os
import re
import subprocess
import tempfile
from typing import Any, Optional

import bpy
import numpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from mathutils import Vector

bl_info = {
    "name": "Paddock tracks",
    "description": "Import a track from a game's folder, edit it, and save it to a pack or the game",
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Paddock",
    "category": "Import-Export",
}

CLASSES = "road dirt sand grass snow ice stone wood metal water slow boost jump reset barrier".split()
SOLIDITIES = ["solid", "passable"]
DONE = {"FINISHED"}
Choices = list[tuple[str, str, str]]


class PaddockError(Exception):
    """Its text is for the user."""


def run_paddock(*arguments: str) -> tuple[Any, list[str]]:
    """Returns the command's JSON, and its warnings."""
    addon = bpy.context.preferences.addons.get(__name__)
    program = bpy.path.abspath(addon.preferences.program) if addon and addon.preferences.program else "paddock"
    try:
        result = subprocess.run([program, *arguments, "--json"], capture_output=True, encoding="utf-8", check=False)
    except OSError as error:
        raise PaddockError(f"Cannot run {program} ({error.strerror}). Set its path in the add-on's preferences.")
    lines = result.stderr.splitlines()
    if result.returncode != 0:
        raise PaddockError("\n".join(line for line in lines if line.startswith("error")) or result.stderr)
    return json.loads(result.stdout), [line.removeprefix("warning: ") for line in lines if line.startswith("warning")]


def split_name(name: str) -> tuple[str, list[str]]:
    """Gives "kerb" and ["solid", "stone"] for "kerb [solid stone]"."""
    match = re.fullmatch(r"(.*?) ?\[([^\[\]]*)\](\.\d{3,})?", name)
    return (match[1] + (match[3] or ""), match[2].replace(",", " ").split()) if match else (name, [])


def join_name(base: str, tags: list[str]) -> str:
    """Blender 3 keeps 63 bytes of a name, and the tags must be among them."""
    ending = f" [{' '.join(tags)}]" if tags else ""
    return base.encode()[: 59 - len(ending.encode())].decode(errors="ignore") + ending


def gate_number(item: Any) -> Optional[float]:
    match = re.fullmatch(r"gate (\d+(\.\d+)?)", split_name(item.name)[0], re.IGNORECASE)
    return float(match[1]) if match else None


def export_scene(path: str) -> str:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    bpy.ops.export_scene.gltf(filepath=path, export_extras=True, export_apply=True, use_active_scene=True)
    return path


def track_name(context: Any) -> str:
    return str(context.scene.get("paddock_scene", "track")).rsplit("/", 1)[-1]


class Command(bpy.types.Operator):
    """An operator that works in a temporary folder, and reports what goes wrong."""

    def work(self, context: Any, folder: str) -> list[str]:
        """Returns the warnings."""
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        # Debian 12's Blender imports glTF only if NumPy still has this name.
        if "bool" not in vars(numpy):
            setattr(numpy, "bool", bool)
        try:
            with tempfile.TemporaryDirectory() as folder:
                warnings = self.work(context, folder)
        except PaddockError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for warning in warnings:
            self.report({"WARNING"}, warning)
        return DONE


# Blender does not keep the strings of a list of choices alive by itself.
scene_choices: dict[str, Choices] = {}


def label_of(scene: dict[str, Any]) -> str:
    """The list is searched by these, so they have both the game's own name and the id."""
    return f"{scene['title']} ({scene['id']})" if "title" in scene else str(scene["id"])


def scenes_of_game(_operator: Any, context: Any) -> Choices:
    game = bpy.path.abspath(context.scene.paddock_game)
    if not scene_choices.get(game):
        try:
            scenes = run_paddock("ls", game, "--scenes")[0]["scenes"]
        except PaddockError:
            return []
        scene_choices[game] = [(scene["id"], label_of(scene), scene["entry"]) for scene in scenes]
    return scene_choices[game]


class ImportTrack(Command):
    """Import a scene from the game's folder"""

    bl_idname = "paddock.import_track"
    bl_label = "Import Track"
    bl_options = {"UNDO"}
    bl_property = "track"
    track: EnumProperty(name="Track", items=scenes_of_game)

    def invoke(self, context: Any, _event: Any) -> set[str]:
        try:
            run_paddock("ls", bpy.path.abspath(context.scene.paddock_game), "--scenes")
        except PaddockError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def work(self, context: Any, folder: str) -> list[str]:
        game = bpy.path.abspath(context.scene.paddock_game)
        if "paddock_scene" in context.scene and any(item.name == "paddock" for item in context.scene.objects):
            raise PaddockError("This scene has a track already. Start a new file for another.")
        written, warnings = run_paddock("export", game, "--only", self.track, "--collision", "editable", "-o", folder)
        path = next(item["path"] for item in written["items"] if item["id"] == self.track)
        # Blender's own cube, light and camera would become a part of the track.
        if not bpy.data.filepath and {item.name for item in context.scene.objects} == {"Cube", "Light", "Camera"}:
            bpy.data.batch_remove(list(context.scene.objects))
        bpy.ops.import_scene.gltf(filepath=os.path.join(folder, path))
        context.scene["paddock_scene"] = self.track
        context.scene["paddock_entry"] = next(entry for id, _, entry in scenes_of_game(self, context) if id == self.track)
        for area in context.screen.areas if context.screen else []:
            if area.type == "VIEW_3D":
                area.spaces.active.clip_end = max(area.spaces.active.clip_end, 10000)
        return warnings


class SetTag(bpy.types.Operator):
    """Say what the selected objects are, by a tag in their names"""

    bl_idname = "paddock.set_tag"
    bl_label = "Set Class or Solidity"
    bl_options = {"UNDO"}
    tag: EnumProperty(name="Tag", items=[(word, word.title(), "") for word in SOLIDITIES + CLASSES])

    def execute(self, context: Any) -> set[str]:
        rivals = SOLIDITIES if self.tag in SOLIDITIES else CLASSES
        for item in context.selected_objects:
            if item.type == "MESH" and gate_number(item) is None:
                base, tags = split_name(item.name)
                item.name = join_name(base, [tag for tag in tags if tag not in rivals] + [self.tag])
        return DONE


class AddGate(bpy.types.Operator):
    """Add a gate at the 3D cursor, after the gate that the cursor has just passed"""

    bl_idname = "paddock.add_gate"
    bl_label = "Add Gate"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        numbers = {item: number for item in context.scene.objects if (number := gate_number(item)) is not None}
        gates = sorted(numbers, key=numbers.__getitem__)
        cursor = context.scene.cursor.location
        places = [gate.matrix_world.translation for gate in gates]
        after = self.stretch_nearest(places, cursor) if "paddock_scene" in context.scene else len(gates) - 1
        width = max([*gates[after].dimensions, 1]) if gates else 20

        mesh = bpy.data.meshes.new("gate")
        corners = [(x * width / 2, 0, z * width / 2) for x, z in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
        mesh.from_pydata(corners, [], [(0, 1, 2, 3)])
        gate = bpy.data.objects.new("gate 0", mesh)
        gate.location = cursor
        gate.display_type = "WIRE"
        context.collection.objects.link(gate)
        if gates:
            before = numbers[gates[after]]
            number = (before + numbers[gates[after + 1]]) / 2 if after + 1 < len(gates) else int(before) + 1
            # The new gate leads to where the one before it did.
            base, tags = split_name(gates[after].name)
            links = [tag for tag in tags if tag.startswith("next=")]
            gates[after].name = join_name(base, [tag for tag in tags if tag not in links])
            gate.name = join_name(f"gate {number:g}", links)
            way = (cursor - places[after]) * Vector((1, 1, 0))
            gate.rotation_euler = way.to_track_quat("-Y", "Z").to_euler()
        return DONE

    @staticmethod
    def stretch_nearest(places: list[Any], point: Any) -> int:
        def detour(index: int) -> float:
            start, end = places[index], places[(index + 1) % len(places)]
            return float((point - start).length + (end - point).length - (end - start).length)

        return min(range(len(places)), key=detour, default=-1)


class Check(Command):
    """Audit the track. The 3D cursor goes to the first warning"""

    bl_idname = "paddock.check"
    bl_label = "Check"

    def work(self, context: Any, folder: str) -> list[str]:
        result, warnings = run_paddock("check", export_scene(os.path.join(folder, "track.glb")))
        findings = [finding for finding in result["scenes"][0]["findings"] if finding["severity"] == "warning"]
        findings.sort(key=lambda finding: bool(finding["kind"] != "route_blocked"))
        if findings:
            x, y, z = findings[0]["position"]
            context.scene.cursor.location = (x, -z, y)
        else:
            self.report({"INFO"}, "Paddock found nothing wrong")
        return warnings + [finding["message"] for finding in reversed(findings)]


class SavePack(Command):
    """Write the scene as a pack for paddock-drive and the runtime"""

    bl_idname = "paddock.save_pack"
    bl_label = "Save Pack"
    filepath: StringProperty(subtype="FILE_PATH")

    def invoke(self, context: Any, _event: Any) -> set[str]:
        self.filepath = self.filepath or track_name(context) + ".pdk"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def work(self, context: Any, folder: str) -> list[str]:
        track = export_scene(os.path.join(folder, track_name(context) + ".glb"))
        # Blender drops some of what moves, such as a scrolling texture, and the game still has that.
        game = bpy.path.abspath(context.scene.paddock_game) if "paddock_scene" in context.scene else ""
        flags = ["--original", game] if game else []
        warnings = run_paddock("pack", track, "-o", bpy.path.abspath(self.filepath), *flags)[1]
        self.report({"INFO"}, f"Wrote {self.filepath}")
        return warnings


class SaveToGame(Command):
    """Write changed copies of the game's archives to a folder. The game's own files stay as they are"""

    bl_idname = "paddock.save_to_game"
    bl_label = "Save to Game"
    directory: StringProperty(subtype="DIR_PATH")
    allow_losses: BoolProperty(name="Allow Losses", description="Write the other edits although some cannot be written",
                               options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        return "paddock_entry" in context.scene

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def work(self, context: Any, folder: str) -> list[str]:
        entry = os.path.normpath(os.path.join(folder, os.path.splitext(context.scene["paddock_entry"])[0] + ".glb"))
        if os.path.commonpath([folder, entry]) != os.path.normpath(folder):
            raise PaddockError("The track's path in its archive leads out of its folder.")
        export_scene(entry)
        game = bpy.path.abspath(context.scene.paddock_game)
        flags = ["--allow-losses"] if self.allow_losses else []
        written, warnings = run_paddock("repack", game, folder, "-o", bpy.path.abspath(self.directory), *flags)
        names = ", ".join(item["path"] for item in written["items"]) or "nothing"
        self.report({"INFO"}, f"Wrote {names}. No repacked file has been tried in the game itself.")
        return warnings


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __name__
    program: StringProperty(name="Path of paddock", description="Empty if it is on the PATH", subtype="FILE_PATH")

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "program")


class Panel(bpy.types.Panel):
    bl_idname = "VIEW3D_PT_paddock"
    bl_label = bl_category = "Paddock"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Any) -> None:
        self.layout.prop(context.scene, "paddock_game")
        self.layout.operator(ImportTrack.bl_idname)
        self.layout.operator_menu_enum(SetTag.bl_idname, "tag")
        for name in (AddGate.bl_idname, Check.bl_idname, SavePack.bl_idname, SaveToGame.bl_idname):
            self.layout.operator(name)


REGISTERED = (ImportTrack, SetTag, AddGate, Check, SavePack, SaveToGame, Preferences, Panel)


def register() -> None:
    bpy.types.Scene.paddock_game = StringProperty(name="Game", description="The game's folder", subtype="DIR_PATH")
    for item in REGISTERED:
        bpy.utils.register_class(item)


def unregister() -> None:
    for item in REGISTERED:
        bpy.utils.unregister_class(item)
    del bpy.types.Scene.paddock_game
