// Builds colliders and gates in three.js from Paddock's default export.
import { DoubleSide, Mesh, MeshBasicMaterial, Ray, Triangle, Vector3 } from "three";

/** @typedef {{ number: number, next: number[], normal: Vector3, triangles: Triangle[] }} Gate */

/**
 * Each collider's `userData` has its `collision` tag and `material_class`. Pass the colliders to a Raycaster.
 * @param {import("three/examples/jsm/loaders/GLTFLoader.js").GLTF} gltf
 * @returns {Promise<{ colliders: Mesh[], gates: Gate[] }>}
 */
export async function readLevel({ parser }) {
  // The games meet a face from either side.
  const twoSided = new MeshBasicMaterial({ side: DoubleSide });
  const colliders = [];
  const gates = [];
  for (const { extras, extensions } of parser.json.nodes) {
    if (extras.role === "collision") {
      const shape = parser.json.extensions.OMI_physics_shape.shapes[extensions.OMI_physics_body.collider.shape];
      const { geometry } = await parser.getDependency("mesh", shape.trimesh.mesh);
      colliders.push(Object.assign(new Mesh(geometry, twoSided), { userData: extras }));
    } else if (extras.role === "gate") {
      const corners = (extras.triangles ?? []).map((/** @type {number[]} */ corner) => new Vector3(...corner));
      const triangles = [];
      while (corners.length > 0) triangles.push(new Triangle(...corners.splice(0, 3)));
      gates.push({ number: extras.gate, next: extras.next ?? [], normal: new Vector3(...extras.normal), triangles });
    }
  }
  return { colliders, gates };
}

/**
 * Whether a step goes forwards through a gate.
 * @param {Gate} gate
 * @param {Vector3} from
 * @param {Vector3} to
 */
export function passes(gate, from, to) {
  const ray = new Ray(from, to.clone().sub(from).normalize());
  const isHit = (/** @type {Triangle} */ { a, b, c }) =>
    (ray.intersectTriangle(a, b, c, false, new Vector3())?.distanceTo(from) ?? Infinity) <= from.distanceTo(to);
  return ray.direction.dot(gate.normal) > 0 && gate.triangles.some(isHit);
}
