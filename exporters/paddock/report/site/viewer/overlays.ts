import { BufferAttribute, BufferGeometry, EdgesGeometry, LineSegments, Mesh, Object3D, Vector3 } from "three";
import { colorOf, type Place, type SceneData, type Triple } from "./data";
import type { Painted } from "./model";
import { makePaint } from "./paint";

export const UP = new Vector3(0, 1, 0);
export const vector = (triple: Triple): Vector3 => new Vector3(...triple);

export function plainMesh(corners: Vector3[], tint: string, opacity = 1): Painted {
  const geometry = new BufferGeometry().setAttribute(
    "position",
    new BufferAttribute(new Float32Array(corners.flatMap((c) => c.toArray())), 3),
  );
  return new Mesh(geometry, makePaint({ tint, opacity }));
}

function ribbon(line: Triple[], unit: number): Vector3[] {
  const points = line.map((point) => vector(point).addScaledVector(UP, 0.15 * unit));
  return points.slice(1).flatMap((to, i) => {
    const from = points[i];
    const side = to
      .clone()
      .sub(from)
      .cross(UP)
      .setLength(0.06 * unit);
    const [a, b, c, d] = [from.clone().sub(side), from.clone().add(side), to.clone().add(side), to.clone().sub(side)];
    return [a, b, c, a, c, d];
  });
}

/** A thin bar along the line, which lies on its edge and so can be seen from every side. */
function bar(line: Triple[], radius: number): Vector3[] {
  const points = line.map(vector);
  return points.slice(1).flatMap((to, i) => {
    const from = points[i];
    const side = to.clone().sub(from).cross(UP).setLength(radius);
    const around = [side, UP.clone().multiplyScalar(radius), side.clone().negate(), UP.clone().multiplyScalar(-radius)];
    return around.flatMap((one, k) => {
      const other = around[(k + 1) % around.length];
      const [a, b, c, d] = [from.clone().add(one), from.clone().add(other), to.clone().add(other), to.clone().add(one)];
      return [a, b, c, a, c, d];
    });
  });
}

function arrow({ position, forward }: Place, unit: number): Vector3[] {
  const middle = vector(position).addScaledVector(UP, 0.2 * unit);
  const ahead = vector(forward).multiplyScalar(0.7 * unit);
  const side = ahead.clone().cross(UP).multiplyScalar(0.5);
  return [middle.clone().add(ahead), middle.clone().sub(ahead).add(side), middle.clone().sub(ahead).sub(side)];
}

function diamond({ position }: Place, unit: number): Vector3[] {
  const corner = (x: number, y: number, z: number): Vector3 =>
    vector([x, y, z])
      .multiplyScalar(0.4 * unit)
      .add(vector(position));
  return [-1, 1].flatMap((x) =>
    [-1, 1].flatMap((y) => [-1, 1].flatMap((z) => [corner(x, 0, 0), corner(0, 1.5 * y, 0), corner(0, 0, z)])),
  );
}

/** The course, the markers and the rails, each under the name of its switch. `unit` is about a vehicle's length. */
export function makeOverlays(scene: SceneData, unit: number): Object3D {
  const overlays = new Object3D();
  const add = (name: string, color: string, corners: Vector3[], opacity = 1): Painted => {
    const mesh = Object.assign(plainMesh(corners, colorOf(scene, color), opacity), { name });
    if (corners.length > 0) overlays.add(mesh);
    return mesh;
  };
  // An outline is a pixel wide from any distance.
  const outline = (mesh: Painted, color: string) =>
    mesh.add(new LineSegments(new EdgesGeometry(mesh.geometry, 30), makePaint({ tint: colorOf(scene, color) })));
  outline(
    add(
      "gates",
      "gate",
      scene.gates.flatMap((gate) => gate.corners.map(vector)),
      0.04,
    ),
    "gate",
  );
  outline(
    add(
      "route",
      "route",
      scene.gates.flatMap((gate) => ribbon(gate.line, unit)),
    ),
    "route",
  );
  add(
    "grid",
    "start",
    scene.grid.flatMap((slot) => arrow(slot, unit)),
  );
  // Only its edges, since a marker often stands inside its own model.
  outline(
    add(
      "markers",
      "marker",
      scene.markers.flatMap((marker) => diamond(marker, unit)),
      0.1,
    ),
    "marker",
  );
  outline(
    add(
      "rails",
      "rail",
      (scene.rails ?? []).flatMap((line) => bar(line, 0.03 * unit)),
    ),
    "rail",
  );
  return overlays;
}
