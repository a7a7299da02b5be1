import { BufferAttribute, type BufferGeometry, type Material, Matrix4, Mesh, Skeleton, SkinnedMesh } from "three";

import type { Group, SceneData } from "./data";
import type { Motion } from "./motion";

/** A vertex has four bones of two bytes each, and then their four weights. */
const INFLUENCE_BYTES = 24;
const WEIGHTS_OFFSET = 8;

/** Makes a mesh of a batch's geometry, which bends as the batch does. */
export type MeshMaker = <M extends Material>(material: M) => Mesh<BufferGeometry, M>;

/** Gives one group's geometry the attributes by which three.js morphs and skins it. */
export function addDeformation(scene: SceneData, motion: Motion, group: Group, geometry: BufferGeometry): MeshMaker {
  const { deformation, vertices } = scene.primitives[group.primitive];
  if (!deformation) return (material) => new Mesh(geometry, material);
  const indices = new Uint32Array(scene.bytes, group.indices, 3 * group.faces);
  const byCorner = (size: number, valueOf: (vertex: number, component: number) => number): BufferAttribute =>
    new BufferAttribute(
      Float32Array.from({ length: size * indices.length }, (_, i) => valueOf(indices[Math.floor(i / size)], i % size)),
      size,
    );
  const vectors = (offset: number | null, size: number): BufferAttribute => {
    const stored = offset === null ? null : new Float32Array(scene.bytes, offset, size * vertices);
    return byCorner(3, (vertex, axis) => (stored && axis < size ? stored[size * vertex + axis] : 0));
  };

  geometry.setAttribute("position", vectors(deformation.positions, 3));
  if (deformation.morphs.length > 0) {
    geometry.morphTargetsRelative = true;
    geometry.morphAttributes.position = deformation.morphs.map((morph) => vectors(morph.positions, 3));
    // three.js does not morph texture coordinates. The paint has no use for normals, so they go in the place of those.
    geometry.morphAttributes.normal = deformation.morphs.map((morph) => vectors(morph.uvs, 2));
  }

  const bones = scene.meshes[deformation.mesh]?.bones ?? [];
  const skeleton = new Skeleton(
    bones.map(({ node }) => motion.nodes[node]),
    bones.map(({ inverse_bind }) => new Matrix4().fromArray(new Float32Array(scene.bytes, inverse_bind, 16))),
  );
  if (bones.length > 0) {
    const influences = new DataView(scene.bytes, deformation.influences ?? 0);
    const boneOf = (vertex: number, k: number): number => influences.getUint16(INFLUENCE_BYTES * vertex + 2 * k, true);
    const weightOf = (vertex: number, k: number): number =>
      influences.getFloat32(INFLUENCE_BYTES * vertex + WEIGHTS_OFFSET + 4 * k, true);
    geometry.setAttribute("skinIndex", byCorner(4, boneOf)).setAttribute("skinWeight", byCorner(4, weightOf));
  }

  return (material) => {
    const mesh = bones.length > 0 ? new SkinnedMesh(geometry, material) : new Mesh(geometry, material);
    if (mesh instanceof SkinnedMesh) mesh.bind(skeleton, new Matrix4());
    mesh.morphTargetInfluences = motion.weights[deformation.mesh];
    mesh.frustumCulled = false;
    return mesh;
  };
}
