import { BufferAttribute, BufferGeometry, Material, Matrix4, type Mesh, type Object3D, Vector3 } from "three";

import type { Group, SceneData } from "./data";
import { addDeformation, type MeshMaker } from "./deform";
import type { Motion } from "./motion";

/** Groups that always look alike and move together, drawn as one. */
export interface Batch {
  groups: Group[];
  parent: Object3D;
  geometry: BufferGeometry;
  bends: boolean;
  makeMesh: MeshMaker;
  /** It is never drawn, and says where the corners are now. */
  shape: Mesh;
  /** Faces are numbered through all batches. */
  firstFace: number;
}

function merge(scene: SceneData, groups: Group[], placementOf: (group: Group) => Matrix4): BufferGeometry {
  const corners = 3 * groups.reduce((sum, group) => sum + group.faces, 0);
  const positions = new Float32Array(3 * corners);
  const uvs = new Float32Array(2 * corners);
  const colors = new Uint32Array(corners).fill(0xffffffff);
  const point = new Vector3();
  let next = 0;
  for (const group of groups) {
    const primitive = scene.primitives[group.primitive];
    const indices = new Uint32Array(scene.bytes, group.indices, 3 * group.faces);
    const ownPositions = new Float32Array(scene.bytes, primitive.positions, 3 * primitive.vertices);
    const ownUvs = primitive.uvs === null ? null : new Float32Array(scene.bytes, primitive.uvs, 2 * primitive.vertices);
    const ownColors =
      primitive.colors === null ? null : new Uint32Array(scene.bytes, primitive.colors, primitive.vertices);
    const placement = placementOf(group);
    const isMirrored = placement.determinant() < 0;
    for (let i = 0; i < indices.length; ++i, ++next) {
      const index = indices[isMirrored ? i + 2 - 2 * (i % 3) : i];
      point
        .fromArray(ownPositions, 3 * index)
        .applyMatrix4(placement)
        .toArray(positions, 3 * next);
      uvs[2 * next] = ownUvs?.[2 * index] ?? 0;
      uvs[2 * next + 1] = ownUvs?.[2 * index + 1] ?? 0;
      if (ownColors) colors[next] = ownColors[index];
    }
  }
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("uv", new BufferAttribute(uvs, 2))
    .setAttribute("color", new BufferAttribute(new Uint8Array(colors.buffer), 4, true));
}

/** A track has a thousand meshes, but few materials. Only the nodes that move are left under `root`. */
export function makeBatches(scene: SceneData, root: Object3D, motion: Motion): Batch[] {
  const { nodes, moving } = motion;
  const deforms = (group: Group): boolean => scene.primitives[group.primitive].deformation !== null;
  const moves = (group: Group): boolean => moving.has(group.node) || deforms(group);
  const bones = scene.meshes.flatMap((mesh) => mesh?.bones ?? []);
  const needed = new Set<Object3D>();
  for (const { node } of [...scene.groups.filter(moves), ...bones]) {
    needed.add(nodes[node]);
    nodes[node].traverseAncestors((ancestor) => needed.add(ancestor));
  }
  root.clear();
  scene.nodes.forEach(({ parent }, index) => {
    if (parent === null && needed.has(nodes[index])) root.add(nodes[index]);
  });

  const alike = new Map<string, Group[]>();
  scene.groups.forEach((group, index) => {
    const material = scene.primitives[group.primitive].material;
    const key = [
      group.row,
      scene.verdicts[group.verdict].water,
      material,
      moves(group) && group.node,
      deforms(group) && index,
    ].join();
    alike
      .set(key, alike.get(key) ?? [])
      .get(key)
      ?.push(group);
  });
  let faces = 0;
  return [...alike.values()].map((groups) => {
    const geometry = merge(scene, groups, (group) => (moves(group) ? new Matrix4() : nodes[group.node].matrixWorld));
    const parent = moves(groups[0]) ? nodes[groups[0].node] : root;
    const makeMesh = addDeformation(scene, motion, groups[0], geometry);
    const shape = Object.assign(makeMesh(new Material()), { visible: false });
    parent.add(shape);
    shape.updateMatrixWorld();
    const batch = { groups, geometry, parent, bends: deforms(groups[0]), makeMesh, shape, firstFace: faces };
    faces += geometry.attributes.position.count / 3;
    return batch;
  });
}
