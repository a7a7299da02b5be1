import {
  AnimationClip, AnimationMixer, BufferAttribute, BufferGeometry, InterpolateDiscrete, LoopOnce, Matrix4, Object3D,
  QuaternionKeyframeTrack, Vector3, VectorKeyframeTrack,
} from "three";
import type { Group, SceneData } from "./data";

/** Groups that always look alike and move together, drawn as one. */
export interface Batch {
  groups: Group[];
  parent: Object3D;
  geometry: BufferGeometry;
  /** Faces are numbered through all batches. */
  firstFace: number;
}

function makeNodes(scene: SceneData, root: Object3D): Object3D[] {
  const nodes: Object3D[] = [];
  for (const stored of scene.nodes) {
    const node = new Object3D();
    node.position.fromArray(stored.translation);
    node.quaternion.fromArray(stored.rotation);
    node.scale.fromArray(stored.scale);
    (stored.parent === null ? root : nodes[stored.parent]).add(node);
    nodes.push(node);
  }
  root.updateMatrixWorld();
  return nodes;
}

function startAnimations(scene: SceneData, nodes: Object3D[], mixer: AnimationMixer): void {
  for (const animation of scene.animations) {
    const tracks = animation.channels.map(({ node, path, step, keys, times, values }) => {
      const Track = path === 1 ? QuaternionKeyframeTrack : VectorKeyframeTrack;
      const numbers = new Float32Array(scene.bytes, values, 4 * keys).filter((_, i) => path === 1 || i % 4 < 3);
      const name = `${nodes[node].uuid}.${["position", "quaternion", "scale"][path]}`;
      return new Track(name, new Float32Array(scene.bytes, times, keys), numbers, step ? InterpolateDiscrete : undefined);
    });
    const action = mixer.clipAction(new AnimationClip("", -1, tracks));
    if (!animation.loops || !(action.getClip().duration > 0)) action.setLoop(LoopOnce, 1).clampWhenFinished = true;
    action.play();
  }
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
    const ownColors = primitive.colors === null ? null : new Uint32Array(scene.bytes, primitive.colors, primitive.vertices);
    const placement = placementOf(group);
    const isMirrored = placement.determinant() < 0;
    for (let i = 0; i < indices.length; ++i, ++next) {
      const index = indices[isMirrored ? i + 2 - 2 * (i % 3) : i];
      point.fromArray(ownPositions, 3 * index).applyMatrix4(placement).toArray(positions, 3 * next);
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
export function makeBatches(scene: SceneData, root: Object3D, mixer: AnimationMixer): Batch[] {
  const nodes = makeNodes(scene, root);
  const moving = new Set(scene.animations.flatMap((animation) => animation.channels.map((channel) => channel.node)));
  const needed = new Set<Object3D>();
  scene.nodes.forEach(({ parent }, index) => {
    if (parent !== null && moving.has(parent)) moving.add(index);
    if (!moving.has(index)) return;
    needed.add(nodes[index]);
    nodes[index].traverseAncestors((ancestor) => needed.add(ancestor));
  });
  root.clear();
  scene.nodes.forEach(({ parent }, index) => {
    if (parent === null && needed.has(nodes[index])) root.add(nodes[index]);
  });
  startAnimations(scene, nodes, mixer);

  const alike = new Map<string, Group[]>();
  for (const group of scene.groups) {
    const key = [group.row, scene.verdicts[group.verdict].water, scene.primitives[group.primitive].material, moving.has(group.node) && group.node].join();
    alike.set(key, alike.get(key) ?? []).get(key)?.push(group);
  }
  let faces = 0;
  return [...alike.values()].map((groups) => {
    const moves = moving.has(groups[0].node);
    const geometry = merge(scene, groups, (group) => (moves ? new Matrix4() : nodes[group.node].matrixWorld));
    const batch = { groups, geometry, parent: moves ? nodes[groups[0].node] : root, firstFace: faces };
    faces += geometry.attributes.position.count / 3;
    return batch;
  });
}
