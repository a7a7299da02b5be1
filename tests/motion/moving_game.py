"""Usage: moving_game.py FOLDER. Writes a tiny game in which everything moves, and expected.json beside it.

It shares no code with Paddock. The bytes and the expected poses both come straight from docs/formats/1s.md.
"""
import json
import math
import struct
import sys
import zlib
from pathlib import Path
from typing import Optional, Sequence

Vector = Sequence[float]
Matrix = list[list[float]]
Keys = Sequence[tuple[int, Vector]]
LINEAR, STEP, NO_BONE = 1, 3, 0xFFFF
IDENTITY: Matrix = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
UVS = [(0.1, 0.2), (0.9, 0.3), (0.4, 0.8)]


def floats(*rows: Vector) -> bytes:
    return b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def shorts(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}H", *values)


def text(value: str) -> bytes:
    return words(len(value)) + value.encode("utf-16-le")


def opt(value: Optional[bytes]) -> bytes:
    return b"\1" + value if value else b"\0"


def png(*rgba: int) -> bytes:
    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))
    head = chunk(b"IHDR" + struct.pack(">II5B", 1, 1, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT" + zlib.compress(bytes([0, *rgba]))) + chunk(b"IEND")


class Stream:
    """Nothing is shared, so the indices need only differ."""

    def __init__(self) -> None:
        self.index = 0

    def field(self, body: bytes) -> bytes:
        self.index += 1
        return shorts(0x27AA, self.index) + body

    def object(self, name: str, body: bytes) -> bytes:
        self.index += 1
        return shorts(0x47AA) + words(zlib.adler32(name.encode(), 0)) + shorts(self.index) + body

    def keys(self, kind: int, keys: Sequence[tuple[int, bytes]]) -> bytes:
        return self.field(words(kind, len(keys)) + b"".join(words(time) + value for time, value in keys))

    def linear(self, keys: Keys) -> bytes:
        return self.keys(LINEAR, [(time, floats(value)) for time, value in keys])

    def controller(self, name: str, body: bytes, stop: int = 1000) -> bytes:
        return self.object(name + "Tontroller", words(0, 0, 0, 0) + floats([1]) + words(0, 0, stop) + body)

    def number(self, first: float, last: float, stop: int = 1000) -> bytes:
        return self.controller("Float", self.linear([(0, [first]), (stop, [last])]), stop)

    def motion(self, positions: Keys = (), rotations: Keys = ()) -> bytes:
        lists = b"".join(opt(self.linear(keys) if keys else None) for keys in (positions, rotations, ()))
        return self.controller("PRS", lists + words(0, 1000) * 3)

    def visibility(self, first: int) -> bytes:
        return self.controller("Vis", self.keys(STEP, [(0, bytes([first])), (400, bytes([1 - first]))]))

    def node(self, kind: str, name: str, tail: bytes = b"", children: Sequence[bytes] = (), place: Vector = (0, 0, 0),
             slots: Optional[dict[int, bytes]] = None) -> bytes:
        head = text(name) + words(len(children)) + b"".join(children) + placement(place) + bytes(57) + b"\1"
        return self.object(kind, head + b"".join(opt((slots or {}).get(i)) for i in range(12)) + tail)

    def texture(self, motions: Sequence[bytes] = (), opacity: Optional[bytes] = None) -> bytes:
        moves = b"".join(map(opt, motions)) if motions else bytes(5)
        body = words(1) + opt(self.field(text("cloth"))) + words(1, 1, 2, 2, 2, 1) + moves + floats([1]) + opt(opacity)
        return self.object("TexProperty", body + b"\0")

    def triangle(self, name: str, morph: Optional[bytes] = None, slots: Optional[dict[int, bytes]] = None) -> bytes:
        uvs = floats(*[(*uv, 2 * uv[0], 3 * uv[1]) for uv in UVS])
        data = shorts(3) + opt(floats(*TRIANGLE)) + bytes(2) + shorts(2) + uvs + opt(morph) + shorts(3, 0, 1, 2)
        return self.node("ReTriList", name, floats([0]) + self.field(data), slots=slots)

    def morph(self, targets: Sequence[tuple[Sequence[Vector], float, float]]) -> bytes:
        body = words(len(targets))
        for values, first, last in targets:
            arrays = opt(floats(*values)) + bytes(3) if len(values[0]) == 3 else bytes(3) + opt(floats(*values))
            body += shorts(3) + arrays + self.linear([(0, [first]), (1000, [last])])
        return self.controller("Morph", self.field(body))

    def rigid(self, name: str, place: Vector = (0, 0, 0)) -> bytes:
        wedges = b"".join(shorts(i, 0) + floats(uv) for i, uv in enumerate(UVS))
        mesh = words(3) + floats(*TRIANGLE) + words(1) + floats((0, 0, 1)) + words(3) + wedges + ONE_FACE
        return self.node("ReToonRigid", name, floats([0]) + self.field(mesh), place=place)


ONE_FACE = words(1) + shorts(0, 1, 2, NO_BONE, NO_BONE, NO_BONE, 0, 1, 2, 0)


def placement(place: Vector) -> bytes:
    return floats((1, 0, 0), (0, 1, 0), (0, 0, 1), place, (1, 1, 1))


def quaternion(axis: Vector, angle: float) -> Vector:
    return [math.cos(angle / 2), *(math.sin(angle / 2) * part / math.hypot(*axis) for part in axis)]


def matrix(axis: Vector, angle: float, place: Vector) -> Matrix:
    """By Rodrigues' formula, and not from the quaternion."""
    x, y, z = unit = [part / math.hypot(*axis) for part in axis]
    across = [[0, -z, y], [z, 0, -x], [-y, x, 0]]
    return [[math.cos(angle) * (i == j) + math.sin(angle) * across[i][j] + (1 - math.cos(angle)) * unit[i] * unit[j]
             for j in range(3)] + [place[i]] for i in range(3)]


def product(a: Matrix, b: Matrix) -> Matrix:
    return [[sum(row[k] * b[k][j] for k in range(3)) + row[3] * (j == 3) for j in range(4)] for row in a]


def apply(m: Matrix, point: Vector) -> Vector:
    return [sum(row[k] * point[k] for k in range(3)) + row[3] for row in m]


def weighted(parts: Sequence[tuple[float, Vector]]) -> Vector:
    return [sum(weight * point[k] for weight, point in parts) for k in range(len(parts[0][1]))]


def y_up(points: Sequence[Vector]) -> list[Vector]:
    return [(x, z, -y) for x, y, z in points]


# The character. Bone 7 is not enabled, and bone 2 has no keys.
PARENTS = [NO_BONE, 0, 1, 2, 3, 4, 3, 6, 7, 8, 9, 3, 11, 12, 13, 14, 0, 16, 17, 18, 0, 20, 21, 22]
BOUND = [((0.3, 0.1, 0.9), (5, NO_BONE), (0.25, 0.5)), ((0.5, -0.2, 0.4), (9, 14), (0.3, 0.7)),
         ((-0.4, 0.2, 0.1), (7, 18), (0.6, 0.4))]
TURNS = {"f00": (0.2, 0.9), "f41": (-0.5, 1.6)}


def axis_of(bone: int) -> Vector:
    return (1 + bone % 3, bone % 5 - 2, 1)


def place_of(bone: int, share: float) -> Vector:
    return (0.1 * share, 0.02 * bone, 0.15)


def inverse_bind(bone: int) -> Matrix:
    return matrix((0, 1, 1), 0.1 * bone, (0.05, -0.01 * bone, -0.2))


def character() -> bytes:
    out = Stream()
    mesh = words(3) + b"".join(floats(at, (0, 0, 1)) + shorts(*bones) + floats(shares) for at, bones, shares in BOUND)
    mesh += words(3) + b"".join(words(i) + floats(uv) for i, uv in enumerate(UVS)) + ONE_FACE + words(24)
    for bone, parent in enumerate(PARENTS):
        lying = matrix((1, 0, 0), 1.5, (0, 0, 0.3))
        mesh += floats(*inverse_bind(bone), *lying) + shorts(parent) + bytes([bone != 7, 0])
    parts = [out.node("ReToonSkinned", "body", floats([0]) + out.field(mesh) + b"\0")]
    parts += [out.rigid(name, (0, 0.5, 0.25)) for name in ("face", "head", "hat", "left", "right")]
    return out.node("ReCharacter", "", floats([0]), parts)


def clip(name: str) -> bytes:
    out = Stream()
    body = words(0, 1000, 1000)
    for bone in range(24):
        places = [(1000 * share, place_of(bone, share)) for share in (0, 1)]
        turns = [(1000 * share, quaternion(axis_of(bone), TURNS[name][share])) for share in (0, 1)]
        body += out.motion() if bone == 2 else out.motion(places, turns)
    face = out.controller("Int", out.keys(STEP, [(0, words(1)), (400, words(0))]))
    return out.object("CharSequence", body + face + words(2, 12, 3))


def character_pose(name: str, seconds: float) -> dict[str, list[Vector]]:
    first, last = TURNS[name]
    world: list[Matrix] = []
    for bone, parent in enumerate(PARENTS):
        pose = matrix(axis_of(bone), first + (last - first) * seconds, place_of(bone, seconds))
        above = IDENTITY if parent == NO_BONE else world[parent]
        world.append(IDENTITY if bone == 7 else product(above, IDENTITY if bone == 2 else pose))
    skin = [IDENTITY if bone == 7 else product(world[bone], inverse_bind(bone)) for bone in range(24)]
    body = [apply(skin[bones[0]], at) if bones[1] == NO_BONE else
            weighted([(share, apply(skin[bone], at)) for bone, share in zip(bones, shares)])
            for at, bones, shares in BOUND]
    own = matrix((1, 0, 0), 0, (0, 0.5, 0.25))
    riders = {"face": product(world[5], own), "head": product(world[5], own), "hat": world[5], "left": world[9],
              "right": world[14]}
    return {"body": y_up(body), **{part: y_up([apply(m, at) for at in TRIANGLE]) for part, m in riders.items()}}


# The track. The flag's weights do not add up to 1.
FLAG = [([(0, 0, 1), (2, 0, 1), (0, 2, 3)], 1.0, 0.2), ([(1, 1, 0), (3, 0, 0), (0, 4, 1)], 0.0, 0.6)]
SCREEN = [([(0, 0), (1, 0), (0, 1)], 0.0, 1.0), ([(0.5, 0.5), (2, 1), (1, 3)], 0.8, 0.2)]


def track() -> bytes:
    out = Stream()
    flow = [out.number(0, 1), out.number(0.2, -0.8, 2000), out.number(2, 2), out.number(1, 3), out.number(0.1, 0.7)]
    glow = out.controller("Color", out.keys(LINEAR, [(0, words(0xFFFF0000)), (1000, words(0xFF0000FF))]))
    tint = out.object("MtlProperty", words(2, *[0xFFFFFFFF] * 3) + bytes(5) + words(0xFFFFFFFF) + bytes(3) + opt(glow))
    parts = [out.triangle("flag", out.morph(FLAG)), out.triangle("screen", out.morph(SCREEN), {7: out.texture()}),
             out.triangle("river", slots={7: out.texture(flow)}),
             out.triangle("lamp", slots={6: tint, 7: out.texture(opacity=out.number(1, 0))}),
             out.triangle("early", slots={0: out.visibility(1)}), out.triangle("late", slots={0: out.visibility(0)}),
             out.node("ReBillboard", "sign", words(5), [out.triangle("board")], (10, 0, 0))]
    box = out.object("ToItemCube", text("box") + b"\0" + placement((5, 6, 7)) + words(0))
    rock = out.node("Relement", "#rock", children=[out.triangle("rock")], place=(99, 99, 99))
    movable = out.object("ToMovableObject", text("rock") + b"\0" + placement((1, 2, 3)) + rock + words(0))
    return out.object("TrackContainer", text("") + out.node("Relement", "", children=parts) + words(2) + box + movable)


def flag_pose(seconds: float) -> dict[str, list[Vector]]:
    return {"flag": y_up([weighted([(a + (b - a) * seconds, points[i]) for points, a, b in FLAG]) for i in range(3)])}


def shown_uvs(seconds: float) -> dict[str, list[Vector]]:
    screen: list[Vector] = list(UVS)
    for uvs, first, last in SCREEN:
        share = first + (last - first) * seconds
        screen = [weighted([(1 - share, own), (share, target)]) for own, target in zip(screen, uvs)]
    sine, cosine = math.sin(0.1 + 0.6 * seconds), math.cos(0.1 + 0.6 * seconds)
    moved = [((u - 0.5 - seconds) * 2, (v - 0.5 - (0.2 - seconds / 2)) * (1 + 2 * seconds)) for u, v in UVS]
    return {"screen": screen, "river": [(0.5 + x * cosine - y * sine, 0.5 - x * sine - y * cosine) for x, y in moved]}


def kart_clip() -> bytes:
    out = Stream()
    parts = [out.motion([(0, (0, 0, 0)), (1000, (0, 0, 4))] if i == 1 else ()) + out.visibility(1) for i in range(55)]
    return out.object("KartSequence", words(0, 1000, 1000) + b"".join(parts))


def main(folder: Path) -> None:
    out = Stream()
    prop = out.node("Relement", "prop", children=[out.triangle("cube", slots={7: out.texture()})])
    parameters = text("Character") + text("") + words(1) + text("addModelFolder") + text("ann") + words(0)
    files = {
        "character_/ann/model.1s": character(), "character_/ann/f00.1s": clip("f00"),
        "character_/ann/0.png": png(0, 0, 200, 128), "character_/ann/1.png": png(0, 200, 0, 51),
        "character_/ann/f03_0.png": png(3, 0, 0, 255), "character_/ann/f03.png": png(99, 0, 0, 255),
        "character_/ann/f12.png": png(12, 0, 0, 255), "character_/twin/parameter.bml": parameters,
        "character_/common/f00.1s": clip("f41"), "character_/common/f41.1s": clip("f41"),
        "track_/fair_R01/track.1s": track(), "theme_/fair/texture/cloth.png": png(1, 2, 3, 255),
        "kart_/k/model.1s": out.node("ReKart", "", bytes(44), [out.rigid("seat"), out.rigid("handle")]),
        "kart_/k/f01.1s": kart_clip(), "kart_/k/1.png": png(0, 0, 0, 0),
        "item/itemCube/fair/zz/itemCube.1s": prop, "item/common/cloth.png": png(7, 0, 0, 255),
        "effect/puff/effect.1s": prop, "effect/puff/cloth.png": png(8, 0, 0, 255)}
    for name, content in files.items():
        (folder / "game" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "game" / name).write_bytes(content)
    poses = [{"scene": "characters/ann", "animation": name, "seconds": seconds, "points": character_pose(name, seconds)}
             for name in TURNS for seconds in (0, 0.3, 0.5)]
    poses += [{"scene": "tracks/fair_R01", "animation": "every 1 s", "seconds": seconds, "points": flag_pose(seconds)}
              for seconds in (0.3, 0.5)]
    (folder / "expected.json").write_text(json.dumps({"poses": poses, "uvs_at_0.3": shown_uvs(0.3)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
