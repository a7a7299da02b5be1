import { type BufferGeometry, Matrix4, Vector3 } from "three";

import type { Group, SceneData } from "./data";
import type { Motion } from "./motion";

/** The bytes of a vertex's four bones and their weights. */
const INFLUENCE_BYTES = 24;

/** Morphs and skins one group's corners. The result is in its node's space, which for a skin is the scene's. */
export function deform(scene: SceneData, motion: Motion, group: Group, geometry: BufferGeometry): void {
  const { deformation, vertices, uvs: ownUvs } = scene.primitives[group.primitive];
  if (!deformation) return;
  const floats = (offset: number | null, size: number): Float32Array =>
    offset === null ? new Float32Array(size * vertices) : new Float32Array(scene.bytes, offset, size * vertices);
  const positions = floats(deformation.positions, 3).slice();
  const uvs = floats(ownUvs, 2).slice();
  deformation.morphs.forEach((morph, index) => {
    const weight = motion.weights[deformation.mesh][index];
    if (weight === 0) return;
    floats(morph.positions, 3).forEach((offset, i) => (positions[i] += weight * offset));
    floats(morph.uvs, 2).forEach((offset, i) => (uvs[i] += weight * offset));
  });

  const bones = (scene.meshes[deformation.mesh]?.bones ?? []).map(({ node, inverse_bind }) =>
    new Matrix4().fromArray(new Float32Array(scene.bytes, inverse_bind, 16)).premultiply(motion.nodes[node].matrixWorld));
  const influences = new DataView(scene.bytes, deformation.influences ?? 0);
  const [sum, point] = [new Vector3(), new Vector3()];
  for (let i = 0; i < vertices && bones.length > 0; ++i) {
    sum.setScalar(0);
    for (let k = 0; k < 4; ++k) {
      point.fromArray(positions, 3 * i).applyMatrix4(bones[influences.getUint16(INFLUENCE_BYTES * i + 2 * k, true)]);
      sum.addScaledVector(point, influences.getFloat32(INFLUENCE_BYTES * i + 8 + 4 * k, true));
    }
    sum.toArray(positions, 3 * i);
  }

  const { position, uv } = geometry.attributes;
  new Uint32Array(scene.bytes, group.indices, 3 * group.faces).forEach((index, corner) => {
    position.setXYZ(corner, positions[3 * index], positions[3 * index + 1], positions[3 * index + 2]);
    uv.setXY(corner, uvs[2 * index], uvs[2 * index + 1]);
  });
  position.needsUpdate = uv.needsUpdate = true;
  geometry.computeBoundingSphere();
}
