"""Makes mods of a game's tracks and karts in Blender. It runs Paddock's programs, and knows no file format itself.

It is one file, so that it can be installed as it is. Its parts are: running Paddock; names; the road and its gates;
the view; the operators; and the panels.
"""

import filecmp
import functools
import json
import math
import os
import re
import shutil
import subprocess
import tempfile
import textwrap
from dataclasses import dataclass
from typing import Any, Iterable, Optional

import blf
import bpy
import gpu
import numpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Euler, Matrix, Vector
from mathutils.bvhtree import BVHTree

bl_info = {
    "name": "Paddock tracks",
    "description": "Make or edit a game's tracks and karts, drive them, and share them as mods",
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Paddock",
    "category": "Import-Export",
}

Colour = tuple[float, float, float]
Choices = list[tuple[str, str, str]]

CLASS_COLOURS: dict[str, Colour] = {
    "road": (0.25, 0.27, 0.32), "dirt": (0.4, 0.2, 0.07), "sand": (0.8, 0.65, 0.3), "grass": (0.12, 0.45, 0.08),
    "snow": (0.9, 0.92, 0.95), "ice": (0.4, 0.8, 0.9), "stone": (0.45, 0.4, 0.35), "wood": (0.6, 0.35, 0.12),
    "metal": (0.35, 0.45, 0.6), "water": (0.03, 0.2, 0.8), "slow": (0.4, 0.1, 0.5), "boost": (1.0, 0.35, 0.0),
    "jump": (0.0, 0.8, 0.6), "reset": (0.9, 0.0, 0.5), "barrier": (0.75, 0.06, 0.04),
}
SOLIDITY_COLOURS: dict[str, Colour] = {"solid": (0.1, 0.6, 0.15), "invisible": (0.9, 0.3, 0.0), "passable": (0.8, 0.8, 0.8)}
NO_CLASS: Colour = (0.9, 0.8, 0.0)
MAIN_LINE: Colour = (1.0, 0.85, 0.1)
BRANCH: Colour = (0.2, 0.85, 1.0)
GATE_MATERIAL = "gate (legend)"
SOLIDITIES = ["solid", "passable"]
# The custom properties that an import gives the scene.
SCENE_SETTINGS = """id title theme mode difficulty rules sky course fog minimap kart total_mass joints attributes game kind
    slope_limit looping_animations ambient_animations undrawn undrawn_materials has_every_face source_axes to_source
    unit""".split()
DONE = {"FINISHED"}
UP = Vector((0, 0, 1))
LEVEL = Vector((1, 1, 0))
# Blender 3 keeps 63 bytes of a name, and a copy's number takes four.
LONGEST_NAME = 59


# ---- Running Paddock


class PaddockError(Exception):
    """Its text is for the user."""


@dataclass
class Result:
    json: Any
    warnings: list[str]
    errors: list[str]


def program_path(name: str) -> str:
    """The other programs lie beside `paddock`."""
    addon = bpy.context.preferences.addons.get(__name__)
    given: str = bpy.path.abspath(addon.preferences.program) if addon and addon.preferences.program else ""
    if name == "paddock" or not given:
        return given or name
    return os.path.join(os.path.dirname(given), name + os.path.splitext(given)[1])


def cannot_run(program: str, error: OSError) -> PaddockError:
    return PaddockError(f"Cannot run {program} ({error.strerror}). Set the path of paddock in the add-on's preferences.")


def run_paddock(*arguments: str, name: str = "paddock") -> Result:
    program = program_path(name)
    try:
        ended = subprocess.run([program, *arguments, "--json"], capture_output=True, encoding="utf-8", check=False)
    except OSError as error:
        raise cannot_run(program, error)

    def lines_of(kind: str) -> list[str]:
        return [line.removeprefix(kind) for line in ended.stderr.splitlines() if line.startswith(kind)]

    # With status 3, some things have failed and the rest is done.
    if ended.returncode not in (0, 3) or not ended.stdout:
        raise PaddockError("\n".join(lines_of("error: ")) or ended.stderr or ended.stdout)
    return Result(json.loads(ended.stdout), lines_of("warning: "), lines_of("error: "))


def folder_from(text: str, field: str) -> str:
    if not text:
        raise PaddockError(f"Choose a folder in the {field} field first.")
    if text.startswith("//") and not bpy.data.filepath:
        raise PaddockError(f"The {field} folder is relative to this file, which is not saved yet. Give its whole path.")
    return os.path.realpath(str(bpy.path.abspath(text)))


def game_folder(context: Any) -> str:
    game = folder_from(context.scene.paddock_game, "Game")
    if not os.path.exists(game):
        raise PaddockError(f"The game's folder is not there: {game}")
    return game


def mod_folder(context: Any) -> str:
    """Makes it if it is not there."""
    folder, game = folder_from(context.scene.paddock_mod, "Mod"), game_folder(context)
    if (game + os.sep).startswith(folder.rstrip(os.sep) + os.sep):
        raise PaddockError(f"{folder} holds the game itself. Choose an empty folder for the mod.")
    try:
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if os.path.isfile(folder) else error.strerror
        raise PaddockError(f"{folder} cannot be the mod's folder: {cause}.")
    if any(name.lower().endswith((".rho", ".rho5")) for name in os.listdir(folder)):
        raise PaddockError(f"{folder} has a game's archives in it. Choose an empty folder for the mod.")
    return folder


def path_in(folder: str, entry: str) -> str:
    """Of the glTF file that takes the place of one of the game's entries."""
    path = os.path.normpath(os.path.join(folder, os.path.splitext(entry)[0] + ".glb"))
    if os.path.commonpath([folder, path]) != os.path.normpath(folder):
        raise PaddockError("The scene's path in its archive leads out of its folder.")
    return path


def entry_of(scene: dict[str, Any]) -> str:
    """A kart that borrows its model is listed by its parameters, and gets a model beside those."""
    entry = str(scene["entry"])
    return entry if entry.lower().endswith(".1s") else os.path.dirname(entry) + "/model.1s"


def export_scene(path: str) -> str:
    """An earlier file stays until the new one is whole."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    partial = os.path.join(os.path.dirname(path), ".saving.glb")
    bpy.ops.export_scene.gltf(filepath=partial, export_extras=True, export_apply=True, use_active_scene=True)
    os.replace(partial, path)
    return path


def scene_id(context: Any) -> str:
    return str(context.scene.get("paddock_scene", "track"))


def save_into(folder: str, context: Any) -> None:
    """The reversed track's file is this scene's to write, or to remove, only while it is a copy of the last one saved."""
    path = path_in(folder, context.scene["paddock_entry"])
    twin = os.path.join(os.path.dirname(path), "track_rvs.glb")
    is_forwards = os.path.basename(path) == "track.glb"
    is_copy = is_forwards and os.path.isfile(twin) and os.path.isfile(path) and filecmp.cmp(path, twin, shallow=False)
    export_scene(path)
    if is_copy:
        os.remove(twin)
    if is_forwards and context.scene.paddock_twin:
        if os.path.exists(twin):
            raise PaddockError(f"Saved, but {twin} is another edit, and stays. Delete it, or untick Reversed Track Too.")
        shutil.copyfile(path, twin)


# ---- Names


@functools.lru_cache(maxsize=20000)
def split_name(name: str) -> tuple[str, tuple[str, ...]]:
    """Gives "kerb" and ("solid", "stone") for "kerb [solid stone]"."""
    match = re.fullmatch(r"(.*?) ?\[([^\[\]]*)\](\.\d{3,})?", name)
    return (match[1] + (match[3] or ""), tuple(match[2].replace(",", " ").split())) if match else (name, ())


def join_name(base: str, tags: Iterable[str]) -> str:
    """The base gives way, so that Blender keeps the tags."""
    words = " ".join(tags)
    ending = f" [{words}]" if words else ""
    return base.encode()[: LONGEST_NAME - len(ending.encode())].decode(errors="ignore") + ending


def gate_number(item: Any) -> Optional[float]:
    match = re.fullmatch(r"gate (\d+(\.\d+)?)", split_name(item.name)[0], re.IGNORECASE)
    return float(match[1]) if match else None


def route_numbers(item: Any) -> Optional[tuple[float, float]]:
    """Its gate's and its own. A point of one line for the whole course has -1 for its gate."""
    match = re.fullmatch(r"route (?:(\d+(?:\.\d+)?)-)?(\d+(?:\.\d+)?)", item.name, re.IGNORECASE)
    return (float(match[1] or -1), float(match[2])) if match else None


def lineage_of(item: Any) -> list[Any]:
    """From the top down to itself."""
    return lineage_of(item.parent) + [item] if item else []


def face_kind(item: Any, material: Any) -> tuple[str, str]:
    """A key of SOLIDITY_COLOURS, and a class or nothing."""
    names = ([material.name] if material else []) + [each.name for each in lineage_of(item)]
    tags = [tag.lower() for name in names for tag in split_name(name)[1]]

    def last_of(words: Iterable[str]) -> str:
        return next((tag for tag in reversed(tags) if tag in words), "")

    kind = last_of(CLASS_COLOURS)
    sounds_solid = kind not in ("", "water") or last_of(("ground", "wall", "ceiling"))
    if (last_of(SOLIDITIES) or ("solid" if sounds_solid else "passable")) == "passable":
        return "passable", kind
    return "invisible" if last_of(("hidden", "drawn")) == "hidden" else "solid", kind


def face_kinds(item: Any) -> list[tuple[str, str]]:
    """For each of its material slots."""
    return [face_kind(item, slot.material) for slot in item.material_slots] or [face_kind(item, None)]


def is_level_mesh(item: Any) -> bool:
    return bool(item.type == "MESH") and gate_number(item) is None


# ---- The road and its gates


class Course:
    """The gates as they are now."""

    def __init__(self, scene: Any) -> None:
        self.numbers = {item: number for item in scene.objects if (number := gate_number(item)) is not None}
        self.gates = sorted(self.numbers, key=self.numbers.__getitem__)

    def links_of(self, gate: Any) -> list[float]:
        """The numbers that its name says it leads to."""
        tags = [tag for tag in split_name(gate.name)[1] if tag.startswith("next=")]
        return [float(number) for tag in tags for number in re.findall(r"\d+(?:\.\d+)?", tag)]

    def ways_from(self, gate: Any) -> list[Any]:
        def first_from(number: float) -> Any:
            return next((other for other in self.gates if self.numbers[other] >= number), self.gates[0])

        return [first_from(number) for number in self.links_of(gate) or [math.nextafter(self.numbers[gate], math.inf)]]

    def link(self, gate: Any, ways: list[Any]) -> None:
        base, tags = split_name(gate.name)
        plain = [tag for tag in tags if not tag.startswith("next=")]
        gate.name = join_name(base, plain)
        if self.ways_from(gate) != ways:
            gate.name = join_name(base, plain + ["next=" + "/".join(f"{self.numbers[way]:g}" for way in ways)])

    def main_line(self) -> list[Any]:
        line = self.gates[:1]
        while line and self.ways_from(line[-1])[0] not in line:
            line.append(self.ways_from(line[-1])[0])
        return line

    def insert(self, gate: Any, after: Any) -> None:
        """Numbers it to come straight after that gate, which must then be linked."""
        before = self.numbers[after]
        above = min((number for number in self.numbers.values() if number > before), default=None)
        self.numbers[gate] = int(before) + 1 if above is None else float(f"{(before + above) / 2:g}")
        gate.name = f"gate {self.numbers[gate]:g}"
        self.gates = sorted(self.numbers, key=self.numbers.__getitem__)


def place_of(item: Any) -> Any:
    return item.matrix_world.translation


def detour(start: Any, point: Any, end: Any) -> float:
    return float(
        (point - place_of(start)).length + (place_of(end) - point).length - (place_of(end) - place_of(start)).length
    )


class Ground:
    """The solid faces, on which a road is measured."""

    STEP = 0.5
    # Ground that goes on further is a field, and no road.
    WIDEST = 40

    def __init__(self, context: Any) -> None:
        points: list[Any] = []
        faces: list[list[int]] = []
        self.classes: list[str] = []
        graph = context.evaluated_depsgraph_get()
        for item in filter(is_level_mesh, context.scene.objects):
            kinds = face_kinds(item)
            if all(solidity == "passable" for solidity, _ in kinds):
                continue
            mesh = item.evaluated_get(graph).data
            first = len(points)
            points += [item.matrix_world @ vertex.co for vertex in mesh.vertices]
            for face in mesh.polygons:
                solidity, kind = kinds[min(face.material_index, len(kinds) - 1)]
                if solidity != "passable":
                    faces.append([first + index for index in face.vertices])
                    self.classes.append(kind)
        self.tree = BVHTree.FromPolygons(points, faces)

    def below(self, point: Any, above: float, depth: float) -> Optional[tuple[Any, str]]:
        place, _, index, _ = self.tree.ray_cast(point + UP * above, -UP, above + depth)
        return None if place is None else (place, self.classes[index])

    def foot_of(self, point: Any) -> Optional[tuple[Any, str]]:
        return self.below(point, 2, 10000) or self.below(point, 10000, 0)

    def reach(self, foot: Any, kind: str, way: Any) -> float:
        """How far the road goes on that way, as far as a wall, an edge or another class."""
        for steps in range(int(self.WIDEST / self.STEP)):
            ground = self.below(foot + way * self.STEP, self.STEP, self.STEP)
            if not ground or ground[1] != kind or self.tree.ray_cast(foot + UP * self.STEP, way, self.STEP)[0] is not None:
                return steps * self.STEP
            foot = ground[0]
        return math.inf

    def cross_section(self, point: Any, way: Any, may_turn: bool) -> Optional[tuple[Any, Any, float]]:
        """The middle of the road at that point, its direction and its width. Nothing on an open field."""
        ground = self.foot_of(point)
        best: Optional[tuple[Any, Any, float]] = None
        # The narrowest way over a road is square to it.
        for degrees in sorted(range(-80, 81, 5), key=abs) if may_turn else [0]:
            ahead = Matrix.Rotation(math.radians(degrees), 3, "Z") @ way
            side = ahead.cross(UP)
            right, left = (self.reach(*ground, side * sense) for sense in (1, -1)) if ground else (math.inf, math.inf)
            if ground and 0 < right + left < (best[2] if best else math.inf):
                best = (ground[0] + side * (right - left) / 2, ahead, right + left)
        return best


def shape_gate(gate: Any, foot: Any, way: Any, road_width: float) -> None:
    """It reaches a little over the verges, and well above a jump. What hangs from it stays where it is."""
    half, low, high = road_width * 0.5 + max(road_width * 0.25, 3), -4, max(road_width * 0.75, 14)
    mesh = bpy.data.meshes.new("gate")
    mesh.from_pydata([(-half, 0, low), (half, 0, low), (half, 0, high), (-half, 0, high)], [], [(0, 1, 2, 3)])
    # Paddock takes a mesh with this material for no more than the gate's shape.
    usual = bpy.data.materials.get(GATE_MATERIAL) or bpy.data.materials.new(GATE_MATERIAL)
    for material in list(gate.data.materials) or [usual]:
        mesh.materials.append(material)
    children = {child: child.matrix_world.copy() for child in gate.children}
    gate.data = mesh
    gate.matrix_world = Matrix.Translation(foot) @ way.to_track_quat("-Y", "Z").to_matrix().to_4x4()
    for child, place in children.items():
        child.matrix_world = place


def level_way(way: Any) -> Any:
    return (way * LEVEL).normalized() if (way * LEVEL).length > 1e-6 else Vector((0, -1, 0))


def add_gate_at(context: Any, point: Any, way: Any, neighbour: Any) -> Any:
    """Across the road there, and else like its neighbour."""
    gate = bpy.data.objects.new("gate 0", bpy.data.meshes.new("gate"))
    collection_named(context, "Gates").objects.link(gate)
    gate.display_type = "WIRE"
    ground = Ground(context)
    width = max([*neighbour.dimensions, 6]) / 1.5 if neighbour else 20
    foot = ground.foot_of(point)
    shape_gate(
        gate, *(ground.cross_section(point, level_way(way), True) or (foot[0] if foot else point, level_way(way), width))
    )
    return gate


def add_mesh(context: Any, name: str, colour: Colour, points: list[Any], faces: list[tuple[int, ...]]) -> None:
    mesh = bpy.data.meshes.new(split_name(name)[0])
    mesh.from_pydata(points, [], faces)
    material = bpy.data.materials.new(split_name(name)[0])
    material.diffuse_color = (*colour, 1)
    material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = (*colour, 1)
    mesh.materials.append(material)
    context.scene.collection.objects.link(bpy.data.objects.new(name, mesh))


def add_empty(context: Any, name: str, parent: Any = None) -> Any:
    empty = bpy.data.objects.new(name, None)
    empty.parent = parent
    context.scene.collection.objects.link(empty)
    return empty


def build_oval(context: Any) -> None:
    """A road with verges and walls, in the middle of the square in which the game has collision."""
    middle, stations, half_width, verge, wall = Vector((1000, 1000, 0)), 96, 12, 6, 2.5

    def way_at(station: float) -> Any:
        angle = math.tau * station / stations
        return Vector((220 * math.cos(angle), 130 * math.sin(angle), 0)).normalized()

    def point_at(station: float, left: float = 0, height: float = 0) -> Any:
        angle = math.tau * station / stations
        return middle + Vector((220 * math.sin(angle), -130 * math.cos(angle), height)) + UP.cross(way_at(station)) * left

    def add_strips(name: str, colour: Colour, *strips: tuple[tuple[float, float], tuple[float, float]]) -> None:
        """Each lies between a left and a right edge, which are an offset and a height."""
        points = [point_at(station, *edge) for strip in strips for station in range(stations) for edge in strip]
        faces: list[tuple[int, ...]] = []
        for first in range(0, len(points), 2 * stations):
            for station in range(stations):
                here, ahead = first + 2 * station, first + 2 * ((station + 1) % stations)
                faces.append((here, here + 1, ahead + 1, ahead))
        add_mesh(context, name, colour, points, faces)

    edge = half_width + verge
    add_strips("road [road]", (0.09, 0.1, 0.12), ((half_width, 0), (-half_width, 0)))
    add_strips("verges [grass]", (0.13, 0.38, 0.08), ((edge, 0), (half_width, 0)), ((-half_width, 0), (-edge, 0)))
    add_strips("walls [barrier]", (0.7, 0.07, 0.05), ((edge, wall), (edge, 0)), ((-edge, 0), (-edge, wall)))
    line = [
        point_at(station, left, 0.03)
        for station, left in [(0, half_width), (0, -half_width), (0.15, -half_width), (0.15, half_width)]
    ]
    add_mesh(context, "start line", (0.9, 0.9, 0.9), line, [(0, 1, 2, 3)])
    field = [middle + Vector((x * 500, y * 500, -0.2)) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
    add_mesh(context, "field [grass]", (0.17, 0.42, 0.11), field, [(0, 1, 2, 3)])
    for number, station in enumerate(range(0, stations, 6)):
        gate = bpy.data.objects.new(f"gate {number}", bpy.data.meshes.new("gate"))
        context.scene.collection.objects.link(gate)
        shape_gate(gate, point_at(station), way_at(station), 2 * edge)


# ---- The view


def collection_named(context: Any, name: str) -> Any:
    top = context.scene.collection
    found = next((child for child in top.children if child.name.split(".")[0] == name), None)
    if not found:
        found = bpy.data.collections.new(name)
        top.children.link(found)
    return found


def collection_for(item: Any) -> str:
    names = [split_name(each.name) for each in lineage_of(item)]
    base = names[-1][0].split(".")[0].lower()
    if gate_number(item) is not None:
        return "Gates"
    if names[0][0].split(".")[0] == "paddock":
        return "Settings"
    if route_numbers(item) or base in ("route", "course") or base.startswith("grid "):
        return "Route"
    if base == "rails" or any(tag.split("=")[0] == "rail" for _, tags in names for tag in tags):
        return "Rails"
    if base == "markers" or any(tag.startswith(("marker", "model_of")) for _, tags in names for tag in tags):
        return "Markers"
    return "Solid" if item.type == "MESH" and any(kind != "passable" for kind, _ in face_kinds(item)) else "Scenery"


def arrange(context: Any, is_track: bool) -> None:
    """The importer puts all in one collection, and makes an empty as large as what hangs from it."""
    for item in list(context.scene.objects):
        name = collection_for(item)
        target = collection_named(context, name if is_track or name == "Settings" else "Parts")
        for collection in list(item.users_collection):
            collection.objects.unlink(item)
        target.objects.link(item)
        if item.type == "EMPTY":
            item.empty_display_type = "PLAIN_AXES"
            item.empty_display_size = (1.5 if name == "Markers" else 0.3) if is_track else 0.05
        elif name == "Gates" or (item.type == "MESH" and all(kind == "invisible" for kind, _ in face_kinds(item))):
            item.display_type = "WIRE"
        item.select_set(False)


def views() -> list[Any]:
    return [area.spaces.active for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"]


def frame_scene(context: Any) -> None:
    """A track is framed by its gates, since its scenery may reach the horizon."""
    context.view_layer.update()
    items = Course(context.scene).gates or [item for item in context.scene.objects if item.type == "MESH"]
    corners = numpy.array([item.matrix_world @ Vector(corner) for item in items for corner in item.bound_box] or [(0, 0, 0)])
    low, high = Vector(corners.min(axis=0)), Vector(corners.max(axis=0))
    size = max((high - low).length, 1)
    for view in views():
        view.clip_start, view.clip_end = size / 2000, max(size * 30, 1000)
        view.overlay.show_relationship_lines = False
        view.region_3d.view_location = (low + high) / 2
        view.region_3d.view_rotation = Euler((math.radians(45), 0, math.radians(20))).to_quaternion()
        view.region_3d.view_distance = size * 1.35
    show_colours(context.window_manager, context)


def show_colours(manager: Any, context: Any) -> None:
    """By the objects' own colours, which are no part of an export."""
    mode = manager.paddock_colours
    for view in views():
        view.shading.color_type = "TEXTURE" if mode == "TEXTURES" else "OBJECT"
        if mode != "TEXTURES":
            view.shading.type = "SOLID"
    for item in filter(is_level_mesh, context.scene.objects if mode != "TEXTURES" else []):
        kinds, slots = face_kinds(item), [face.material_index for face in item.data.polygons] or [0]
        solidity, kind = kinds[min(int(numpy.bincount(slots).argmax()), len(kinds) - 1)]
        is_scenery = solidity == "passable" and kind != "water"
        item.color = (
            *(SOLIDITY_COLOURS[solidity] if mode == "SOLIDITY" or is_scenery else CLASS_COLOURS.get(kind, NO_CLASS)),
            1,
        )


def course_lines(scene: Any) -> dict[Colour, list[Any]]:
    """Pairs of points: the way from each gate to the next, with an arrow's head."""
    course = Course(scene)
    points: dict[float, list[Any]] = {}
    numbered = {item: numbers for item in scene.objects if (numbers := route_numbers(item))}
    for item in sorted(numbered, key=numbered.__getitem__):
        points.setdefault(numbered[item][0], []).append(place_of(item))
    main = set(course.main_line())
    paths = [(MAIN_LINE, points[-1] + points[-1][:1])] if -1 in points else []
    for gate in course.gates if -1 not in points else []:
        for way, following in enumerate(course.ways_from(gate)):
            own = points.get(course.numbers[gate], []) if way == 0 else []
            # The last stretch of one of the game's own branches has the main line's points.
            if own and (own[0] - place_of(gate)).length > max(gate.dimensions.length, 10):
                own = []
            end = points.get(course.numbers[following], [place_of(following)])[0]
            if (end - place_of(following)).length > max(following.dimensions.length, 10):
                end = place_of(following)
            paths.append((MAIN_LINE if gate in main and way == 0 else BRANCH, (own or [place_of(gate)]) + [end]))
    lines: dict[Colour, list[Any]] = {MAIN_LINE: [], BRANCH: []}
    for colour, path in paths:
        steps = list(zip(path, path[1:]))
        start, end = max(steps, key=lambda step: float((step[1] - step[0]).length))
        back, tip = (start - end).normalized() * min((end - start).length / 3, 6), (start + end) / 2
        steps += [(tip, tip + back + back.cross(UP) * side) for side in (0.5, -0.5)]
        lines[colour] += [point for step in steps for point in step]
    return lines


def shows_course() -> bool:
    return bool(bpy.context.window_manager.paddock_show_course and bpy.context.space_data.overlay.show_overlays)


def draw_course() -> None:
    if not shows_course():
        return
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    gpu.state.blend_set("ALPHA")
    for colour, points in course_lines(bpy.context.scene).items():
        shader.bind()
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", 2.5)
        shader.uniform_float("color", (*colour, 1))
        if points:
            batch_for_shader(shader, "LINES", {"pos": points}).draw(shader)
    gpu.state.blend_set("NONE")


def draw_gate_numbers() -> None:
    """Those that would cover one another are left out until the view is nearer. Forks and branches come first."""
    if not shows_course():
        return
    context, course, font = bpy.context, Course(bpy.context.scene), 0
    main, size = set(course.main_line()), 14 * context.preferences.system.ui_scale
    blf.size(font, size)
    blf.enable(font, blf.SHADOW)
    blf.shadow(font, 5, 0, 0, 0, 1)
    taken: list[Any] = []
    for gate in sorted(
        course.gates, key=lambda gate: gate in main and course.numbers[gate] > 0 and not course.links_of(gate)
    ):
        place = location_3d_to_region_2d(context.region, context.region_data, place_of(gate))
        if place is None or any((place - other).length < 2.2 * size for other in taken):
            continue
        taken.append(place)
        blf.color(font, *((1, 1, 1) if gate in main else BRANCH), 1)
        blf.position(font, place.x + 4, place.y + 6, 0)
        blf.draw(font, f"{course.numbers[gate]:g}")
    blf.disable(font, blf.SHADOW)


def go_to_finding(manager: Any, context: Any) -> None:
    if 0 <= manager.paddock_finding < len(manager.paddock_findings):
        context.scene.cursor.location = manager.paddock_findings[manager.paddock_finding].place
        for view in views():
            view.region_3d.view_location = context.scene.cursor.location
            view.region_3d.view_distance = min(view.region_3d.view_distance, 120)


# ---- The operators


class Command(bpy.types.Operator):
    """An operator that has a temporary folder, and reports what goes wrong."""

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
        except (PaddockError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for warning in warnings:
            self.report({"WARNING"}, warning)
        return DONE


class SceneCommand(Command):
    """One that needs to know where the scene belongs in the game."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Import a track or a kart, or make a new track, first")
        return "paddock_entry" in context.scene


@dataclass
class Listing:
    scenes: dict[str, dict[str, Any]]
    # Blender does not keep the strings of a list of choices alive by itself.
    choices: Choices
    errors: list[str]


listings: dict[tuple[str, str], Listing] = {}


def list_scenes(context: Any, again: bool = False) -> Listing:
    """The game's, and the new tracks in the mod's folder."""
    game, mod = game_folder(context), bpy.path.abspath(context.scene.paddock_mod)
    if again or (game, mod) not in listings:
        result = run_paddock("ls", game, "--scenes")
        scenes = {scene["id"]: scene for scene in result.json["scenes"]}
        tracks = os.path.join(mod, "track_")
        for name in sorted(os.listdir(tracks)) if mod and os.path.isdir(tracks) else []:
            if os.path.isfile(os.path.join(tracks, name, "track.glb")):
                scenes.setdefault(f"tracks/{name}", {"entry": f"track_/{name}/track.1s"})
        # The list is searched by its labels, so they have both the game's own name and the id.
        choices = [
            (id, f"{scene['title']} ({id})" if "title" in scene else id, scene["entry"]) for id, scene in scenes.items()
        ]
        listings[game, mod] = Listing(scenes, choices, result.errors)
    return listings[game, mod]


def scenes_of_game(_operator: Any, context: Any) -> Choices:
    try:
        return list_scenes(context or bpy.context).choices
    except PaddockError:
        return []


def make_room(context: Any) -> None:
    if "paddock_scene" in context.scene and any(item.name == "paddock" for item in context.scene.objects):
        raise PaddockError("This scene has a track or a kart already. Start a new file for another.")
    # What the last import has left on the scene would be exported with this one.
    for key in [key for key in context.scene.keys() if key in SCENE_SETTINGS]:
        del context.scene[key]
    # Blender's own cube, light and camera would become a part of the track.
    if not bpy.data.filepath and {item.name for item in context.scene.objects} == {"Cube", "Light", "Camera"}:
        bpy.data.batch_remove(list(context.scene.objects))


class ImportTrack(Command):
    """Import a track, a sky or a kart. If the mod's folder has it, go on from there"""

    bl_idname = "paddock.import_track"
    bl_label = "Import Track or Kart"
    bl_options = {"UNDO"}
    bl_property = "track"
    track: EnumProperty(name="Scene", items=scenes_of_game)

    def invoke(self, context: Any, _event: Any) -> set[str]:
        try:
            listing = list_scenes(context, again=True)
            if not listing.scenes:
                raise PaddockError("Paddock finds no scene in the game's folder.")
        except PaddockError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for failure in listing.errors:
            self.report({"WARNING"}, failure)
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def work(self, context: Any, folder: str) -> list[str]:
        entry = entry_of(list_scenes(context).scenes[self.track])
        path = path_in(folder_from(context.scene.paddock_mod, "Mod"), entry) if context.scene.paddock_mod else ""
        messages: list[str] = []
        if not os.path.isfile(path):
            result = run_paddock(
                "export", game_folder(context), "--only", self.track, "--collision", "editable", "-o", folder
            )
            messages = result.warnings + result.errors
            paths = [item["path"] for item in result.json["items"] if item["id"] == self.track]
            if not paths:
                raise PaddockError("\n".join(result.errors))
            path = os.path.join(folder, paths[0])
        make_room(context)
        fields = context.scene.paddock_game, context.scene.paddock_mod
        bpy.ops.import_scene.gltf(filepath=path)
        # A file that this add-on has saved brings those of that time.
        context.scene.paddock_game, context.scene.paddock_mod = fields
        context.scene["paddock_scene"], context.scene["paddock_entry"] = self.track, entry
        arrange(context, is_track=bool(Course(context.scene).gates))
        frame_scene(context)
        return messages


class NewTrack(Command):
    """Start a track that the game does not have. It begins as an oval that can be driven"""

    bl_idname = "paddock.new_track"
    bl_label = "New Track"
    bl_options = {"UNDO"}
    code: StringProperty(name="Id", description="A theme of the game's, _R for a speed race or _I for items, and a number")
    title: StringProperty(name="Title", default="My Track")
    laps: IntProperty(name="Laps", default=3, min=1, max=9)
    oval: BoolProperty(name="Start with an Oval", default=True, description="Otherwise what is in the scene is the track")

    @staticmethod
    def codes_in(context: Any) -> list[str]:
        return [id.rsplit("/", 1)[1] for id in list_scenes(context, again=True).scenes if re.search(r"tracks/\w+$", id)]

    def invoke(self, context: Any, _event: Any) -> set[str]:
        try:
            codes = self.codes_in(context)
        except PaddockError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        theme = codes[0].split("_")[0] if codes else "village"
        self.code = next(code for number in range(50, 10000) if (code := f"{theme}_R{number}") not in codes)
        return set(context.window_manager.invoke_props_dialog(self))

    def work(self, context: Any, _folder: str) -> list[str]:
        codes = self.codes_in(context)
        themes = sorted({code.split("_")[0] for code in codes})
        match = re.fullmatch(r"(\w+?)_[IR]\d+", self.code)
        if not match or match[1] not in themes:
            raise PaddockError(f"An id is a theme, _R or _I, and a number. The game's themes are: {', '.join(themes)}.")
        if self.code.lower() in map(str.lower, codes):
            raise PaddockError(f"There is a track {self.code} already. Import it, or choose another number.")
        setting = f"title {json.dumps([self.title], ensure_ascii=False)}"
        if len(setting.encode()) > LONGEST_NAME:
            raise PaddockError("The title is too long for the name of an object. Shorten it.")
        make_room(context)
        if self.oval:
            build_oval(context)
        add_empty(context, setting, add_empty(context, "paddock"))
        if not any(split_name(item.name)[0] == "route" for item in context.scene.objects):
            add_empty(context, f"route [laps={self.laps}]")
        context.scene["paddock_scene"], context.scene["paddock_entry"] = (
            f"tracks/{self.code}",
            f"track_/{self.code}/track.1s",
        )
        arrange(context, is_track=True)
        frame_scene(context)
        return []


class SetTag(bpy.types.Operator):
    """Say what the selected objects are, by a tag in their names"""

    bl_idname = "paddock.set_tag"
    bl_label = "Set Class or Solidity"
    bl_options = {"UNDO"}
    tag: EnumProperty(name="Tag", items=[(word, word.title(), "") for word in [*SOLIDITIES, *CLASS_COLOURS]])

    def execute(self, context: Any) -> set[str]:
        rivals = SOLIDITIES if self.tag in SOLIDITIES else list(CLASS_COLOURS)
        for item in filter(is_level_mesh, context.selected_objects):
            base, tags = split_name(item.name)
            item.name = join_name(base, [tag for tag in tags if tag not in rivals] + [self.tag])
            if any(collection.name in ("Solid", "Scenery") for collection in item.users_collection):
                for collection in list(item.users_collection):
                    collection.objects.unlink(item)
                collection_named(context, collection_for(item)).objects.link(item)
        if context.window_manager.paddock_colours != "TEXTURES":
            show_colours(context.window_manager, context)
        return DONE


class AddGate(bpy.types.Operator):
    """Add a gate across the road at the 3D cursor, between the two gates that it lies between"""

    bl_idname = "paddock.add_gate"
    bl_label = "Add Gate"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        context.view_layer.update()
        course, cursor = Course(context.scene), context.scene.cursor.location.copy()
        if not course.gates:
            add_gate_at(context, cursor, Vector((0, -1, 0)), None)
            return DONE
        stretches = [(gate, way) for gate in course.gates for way in course.ways_from(gate)]
        before, after = min(stretches, key=lambda stretch: detour(stretch[0], cursor, stretch[1]))
        # A course that is being laid out from nothing grows at its end.
        is_between = (cursor - place_of(before)).dot(place_of(after) - cursor) > 0
        if len(course.gates) < 3 or (not is_between and "paddock_scene" not in context.scene):
            before, after = course.gates[-1], course.gates[0]
        ways = course.ways_from(before)
        gate = add_gate_at(context, cursor, cursor - place_of(before), before)
        course.insert(gate, before)
        course.link(gate, [after])
        course.link(before, [gate if way == after else way for way in ways])
        return DONE


class AddFork(Command):
    """Add a second way through a gate at the 3D cursor. It leaves and joins at the two selected gates, or the nearest"""

    bl_idname = "paddock.add_fork"
    bl_label = "Add Fork"
    bl_options = {"UNDO"}

    @staticmethod
    def ends_of(context: Any, line: list[Any], cursor: Any) -> tuple[Any, Any]:
        chosen = [gate for gate in line if gate in context.selected_objects]
        if len(chosen) == 2:
            # Gate 0 is where a lap ends too.
            ends_the_lap = chosen[0] == line[0] and line.index(chosen[1]) > len(line) / 2
            return (chosen[1], chosen[0]) if ends_the_lap else (chosen[0], chosen[1])
        pairs = [(start, end) for i, start in enumerate(line) for end in (line + line[:1])[i + 2:][: len(line) // 2 - 1]]
        through = [(start, end) for start, end in pairs if (cursor - place_of(start)).dot(place_of(end) - cursor) > 0]
        return min(
            through or pairs,
            key=lambda pair: float((place_of(pair[0]) - cursor).length + (place_of(pair[1]) - cursor).length),
        )

    def work(self, context: Any, _folder: str) -> list[str]:
        context.view_layer.update()
        course, cursor = Course(context.scene), context.scene.cursor.location.copy()
        if len(course.main_line()) < 4:
            raise PaddockError("A course needs four gates before it can fork.")
        fork, join = self.ends_of(context, course.main_line(), cursor)
        ways = course.ways_from(fork)
        if join in ways:
            raise PaddockError("Each way needs a gate of its own. Select two gates that have another between them.")
        gate = add_gate_at(context, cursor, place_of(join) - place_of(fork), fork)
        course.insert(gate, fork)
        course.link(gate, [join])
        course.link(fork, ways + [gate])
        self.report(
            {"INFO"}, f"The new way is by gates {', '.join(f'{course.numbers[each]:g}' for each in (fork, gate, join))}"
        )
        return []


class FitGates(Command):
    """Make the selected gates reach across the road on which they stand. None is made narrower"""

    bl_idname = "paddock.fit_gates"
    bl_label = "Fit Gates to Road"
    bl_options = {"UNDO"}

    def work(self, context: Any, _folder: str) -> list[str]:
        context.view_layer.update()
        gates = [gate for gate in Course(context.scene).gates if gate in context.selected_objects and gate.type == "MESH"]
        if not gates:
            raise PaddockError("Select some gates first. They must be meshes.")
        ground, warnings = Ground(context), []
        for gate in gates:
            way = level_way(gate.matrix_world.to_3x3() @ Vector((0, -1, 0)))
            road = ground.cross_section(place_of(gate), way, False)
            if not road:
                warnings.append(f"{gate.name} stands on no road with two edges, and is left as it is")
                continue
            foot, _, width = road
            corners = [gate.matrix_world @ vertex.co - foot for vertex in gate.data.vertices] or [Vector()]
            offsets, heights = [corner.dot(way.cross(UP)) for corner in corners], [corner.z for corner in corners]
            # A gate that is too wide does no harm, and its road may be of more classes than one.
            if min(offsets) > -width / 2 or max(offsets) < width / 2 or min(heights) > 0 or max(heights) < 0:
                shape_gate(gate, foot, way, max(width, 2 * max(-min(offsets), max(offsets)) / 1.5))
        return warnings


class Finding(bpy.types.PropertyGroup):
    is_warning: BoolProperty()
    place: FloatVectorProperty()


class Check(Command):
    """Audit the track, and list what is found. The view goes to the first warning"""

    bl_idname = "paddock.check"
    bl_label = "Check"
    drive: BoolProperty(name="Drive", description="Let the autopilot drive each way too", options={"SKIP_SAVE"})

    def work(self, context: Any, folder: str) -> list[str]:
        result = run_paddock("check", export_scene(os.path.join(folder, "track.glb")), *(["--drive"] if self.drive else []))
        if not result.json["scenes"]:
            raise PaddockError("\n".join(result.errors))
        manager = context.window_manager
        manager.paddock_findings.clear()
        findings = result.json["scenes"][0]["findings"]
        for finding in sorted(findings, key=lambda each: (each["severity"] != "warning", each["kind"] != "route_blocked")):
            listed, (x, y, z) = manager.paddock_findings.add(), finding["position"]
            listed.name, listed.is_warning, listed.place = finding["message"], finding["severity"] == "warning", (x, -z, y)
        warnings = [listed.name for listed in manager.paddock_findings if listed.is_warning]
        if warnings:
            manager.paddock_finding = 0
        else:
            self.report({"INFO"}, "Paddock found nothing wrong")
        return result.warnings + result.errors + warnings[::-1]


def save_and_try(context: Any, folder: str) -> list[str]:
    """Returns the warnings. The file stays even if the game cannot take it, so that no work is lost."""
    save_into(folder, context)
    try:
        result = run_paddock("ls", game_folder(context), "--scenes", "--mod", folder)
        errors = [error for error in result.errors if error.startswith(folder)]
    except PaddockError as error:
        errors = [str(error)]
    if errors:
        raise PaddockError(
            "\n".join(
                ["Saved, but the game cannot take all of it:"] + [each.replace(folder + os.sep, "") for each in errors]
            )
        )
    return [warning.replace(folder + os.sep, "") for warning in result.warnings + result.errors]


class SaveToMod(SceneCommand):
    """Save the scene into the mod's folder, and see whether the game can take it"""

    bl_idname = "paddock.save_to_mod"
    bl_label = "Save to Mod"

    def work(self, context: Any, _folder: str) -> list[str]:
        warnings = save_and_try(context, mod_folder(context))
        self.report({"INFO"}, f"Saved {path_in(mod_folder(context), context.scene['paddock_entry'])}")
        return warnings


class Drive(SceneCommand):
    """Save to the mod, and race it in paddock-drive with one of the game's karts"""

    bl_idname = "paddock.drive"
    bl_label = "Drive"

    def work(self, context: Any, _folder: str) -> list[str]:
        # The race outlives this operator, and so must its files.
        folder = (
            mod_folder(context) if context.scene.paddock_mod else os.path.realpath(tempfile.mkdtemp(dir=bpy.app.tempdir))
        )
        warnings = save_and_try(context, folder)
        scenes, own = list_scenes(context).scenes, scene_id(context).removesuffix(".sky")
        changed = [id for id in scenes if "karts/" in id and os.path.isfile(path_in(folder, entry_of(scenes[id])))]
        arguments = [game_folder(context), "--mod", folder]
        if "karts/" in own:
            arguments += ["--kart", own]
        else:
            arguments += ["--scene", own] + (["--kart", changed[0]] if changed else [])
        if bpy.app.background:
            race = run_paddock(*arguments, "--headless", "--autopilot", "--laps", "1", name="paddock-drive").json
            self.report({"INFO"}, f"The autopilot {'has' if race['finished'] else 'has not'} finished a lap")
            return warnings
        try:
            subprocess.Popen([program_path("paddock-drive"), *arguments])
        except OSError as error:
            raise cannot_run(program_path("paddock-drive"), error)
        return warnings


class FileCommand(Command):
    """One that asks for a file, which by default is named after the scene."""

    extension = ""

    def invoke(self, context: Any, _event: Any) -> set[str]:
        self.filepath: str = self.filepath or scene_id(context).rsplit("/", 1)[-1] + self.extension
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class ShareMod(FileCommand):
    """Write all that is in the mod's folder as one file for others, which holds none of the game's own data"""

    bl_idname = "paddock.share_mod"
    bl_label = "Write .pdkmod"
    extension = ".pdkmod"
    filepath: StringProperty(subtype="FILE_PATH")

    def work(self, context: Any, _folder: str) -> list[str]:
        folder, path = mod_folder(context), bpy.path.ensure_ext(bpy.path.abspath(self.filepath), self.extension)
        if "paddock_entry" in context.scene:
            save_into(folder, context)
        result = run_paddock("mod", game_folder(context), folder, "-o", path)
        self.report({"INFO"}, f"Wrote {path} ({result.json['bytes'] / 1000:.1f} kB)")
        return result.warnings + result.errors


class SavePack(FileCommand):
    """Write the scene as a pack for paddock-drive and the runtime"""

    bl_idname = "paddock.save_pack"
    bl_label = "Save Pack"
    extension = ".pdk"
    filepath: StringProperty(subtype="FILE_PATH")

    def work(self, context: Any, folder: str) -> list[str]:
        track = export_scene(os.path.join(folder, scene_id(context).rsplit("/", 1)[-1] + ".glb"))
        # Blender drops some of what moves, such as a scrolling texture, and the game still has that.
        is_the_games = "paddock_scene" in context.scene and "format" in list_scenes(context).scenes.get(
            scene_id(context), {}
        )
        result = run_paddock(
            "pack",
            track,
            "-o",
            bpy.path.abspath(self.filepath),
            *(["--original", game_folder(context)] if is_the_games else []),
        )
        self.report({"INFO"}, f"Wrote {self.filepath}")
        return result.warnings + result.errors


class SaveToGame(SceneCommand):
    """Write changed copies of the game's archives to a folder. The game's own files stay as they are"""

    bl_idname = "paddock.save_to_game"
    bl_label = "Save to Game"
    directory: StringProperty(subtype="DIR_PATH")
    allow_losses: BoolProperty(
        name="Allow Losses", description="Write the other edits although some cannot be written", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def work(self, context: Any, folder: str) -> list[str]:
        folder = mod_folder(context) if context.scene.paddock_mod else folder
        save_into(folder, context)
        flags = ["--allow-losses"] if self.allow_losses else []
        result = run_paddock("repack", game_folder(context), folder, "-o", bpy.path.abspath(self.directory), *flags)
        names = ", ".join(item["path"] for item in result.json["items"]) or "nothing"
        self.report({"INFO"}, f"Wrote {names}. No repacked file has been tried in the game itself.")
        return result.warnings + result.errors


# ---- The panels


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __name__
    program: StringProperty(name="Path of paddock", description="Empty if it is on the PATH", subtype="FILE_PATH")

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "program")


class FindingList(bpy.types.UIList):
    bl_idname = "PADDOCK_UL_findings"

    def draw_item(self, _context: Any, layout: Any, _data: Any, item: Any, _icon: int, _active: Any, _name: str) -> None:
        layout.label(text=item.name, icon="ERROR" if item.is_warning else "INFO")


class Panel(bpy.types.Panel):
    bl_category = "Paddock"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"


class StartPanel(Panel):
    bl_idname = "VIEW3D_PT_paddock"
    bl_label = "Paddock"

    def draw(self, context: Any) -> None:
        self.layout.prop(context.scene, "paddock_game")
        self.layout.prop(context.scene, "paddock_mod")
        if "paddock_scene" in context.scene:
            self.layout.label(text=scene_id(context), icon="SCENE_DATA")
        column = self.layout.column(align=True)
        column.operator(ImportTrack.bl_idname, icon="IMPORT")
        column.operator(NewTrack.bl_idname, icon="FILE_NEW")


class EditPanel(Panel):
    bl_idname = "VIEW3D_PT_paddock_edit"
    bl_label = "Faces and Course"

    def draw(self, context: Any) -> None:
        layout, manager, item = self.layout, context.window_manager, context.active_object
        layout.prop(manager, "paddock_colours", expand=True)
        if item and is_level_mesh(item):
            layout.label(text="; ".join(sorted({" ".join(kind).strip() for kind in face_kinds(item)})), icon="MESH_DATA")
        layout.operator_menu_enum(SetTag.bl_idname, "tag")
        layout.prop(manager, "paddock_show_course")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator(AddGate.bl_idname)
        row.operator(AddFork.bl_idname)
        column.operator(FitGates.bl_idname)


class CheckPanel(Panel):
    bl_idname = "VIEW3D_PT_paddock_check"
    bl_label = "Findings"

    def draw(self, context: Any) -> None:
        layout, manager = self.layout, context.window_manager
        row = layout.row(align=True)
        row.operator(Check.bl_idname)
        row.operator(Check.bl_idname, text="Test Laps").drive = True
        if not manager.paddock_findings:
            return
        layout.template_list(FindingList.bl_idname, "", manager, "paddock_findings", manager, "paddock_finding", rows=3)
        column = layout.column(align=True)
        letters = int(context.region.width / (7.5 * context.preferences.system.ui_scale)) - 4
        for line in textwrap.wrap(
            manager.paddock_findings[manager.paddock_finding % len(manager.paddock_findings)].name, max(letters, 10)
        ):
            column.label(text=line)


class SavePanel(Panel):
    bl_idname = "VIEW3D_PT_paddock_save"
    bl_label = "Try and Share"

    def draw(self, context: Any) -> None:
        if str(context.scene.get("paddock_entry", "")).endswith("/track.1s"):
            self.layout.prop(context.scene, "paddock_twin")
        row = self.layout.row(align=True)
        row.operator(SaveToMod.bl_idname)
        row.operator(Drive.bl_idname, icon="PLAY")
        column = self.layout.column(align=True)
        for name in (ShareMod.bl_idname, SaveToGame.bl_idname, SavePack.bl_idname):
            column.operator(name)


REGISTERED = (
    Finding,
    ImportTrack,
    NewTrack,
    SetTag,
    AddGate,
    AddFork,
    FitGates,
    Check,
    SaveToMod,
    Drive,
    ShareMod,
    SavePack,
    SaveToGame,
    Preferences,
    FindingList,
    StartPanel,
    EditPanel,
    CheckPanel,
    SavePanel,
)
COLOUR_MODES = [
    ("TEXTURES", "Textures", "Show the faces as the game draws them"),
    ("CLASS", "Class", "Yellow is solid with no class, and pale grey is scenery"),
    ("SOLIDITY", "Solidity", "Green is solid, orange is solid and invisible, and pale grey is passable"),
]
draw_handlers: list[Any] = []


def properties() -> list[tuple[Any, str, Any]]:
    scene, manager = bpy.types.Scene, bpy.types.WindowManager
    return [
        (scene, "paddock_game", StringProperty(name="Game", description="The game's folder", subtype="DIR_PATH")),
        (
            scene,
            "paddock_mod",
            StringProperty(name="Mod", description="A folder of your own, for your changes", subtype="DIR_PATH"),
        ),
        (
            scene,
            "paddock_twin",
            BoolProperty(name="Reversed Track Too", description="Give the reversed track the same edit"),
        ),
        (manager, "paddock_colours", EnumProperty(name="Colours", items=COLOUR_MODES, update=show_colours)),
        (manager, "paddock_show_course", BoolProperty(name="Show the Course", default=True)),
        (manager, "paddock_findings", CollectionProperty(type=Finding)),
        (manager, "paddock_finding", IntProperty(name="Finding", update=go_to_finding)),
    ]


def register() -> None:
    for item in REGISTERED:
        bpy.utils.register_class(item)
    for owner, name, definition in properties():
        setattr(owner, name, definition)
    for draw, stage in ((draw_course, "POST_VIEW"), (draw_gate_numbers, "POST_PIXEL")):
        draw_handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while draw_handlers:
        bpy.types.SpaceView3D.draw_handler_remove(draw_handlers.pop(), "WINDOW")
    for owner, name, _ in properties():
        delattr(owner, name)
    for item in reversed(REGISTERED):
        bpy.utils.unregister_class(item)
