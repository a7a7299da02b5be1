import { Bone, type Camera, Matrix3, Matrix4, type Object3D, Quaternion, Vector3, Vector4 } from "three";

import { type Channel, type Material, type Node, PATHS, type SceneData } from "./data";

/** How a material looks at the moment. Its paints share `tint` and `uvTransform`. */
export interface MaterialState {
  tint: Vector4;
  uv: number[];
  uvTransform: Matrix3;
  frame: number;
}

const displayed = (linear: number): number =>
  linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;

function sample(scene: SceneData, channel: Channel, seconds: number): number[] {
  const times = new Float32Array(scene.bytes, channel.times, channel.keys);
  const key = (index: number): number[] => [...new Float32Array(scene.bytes, channel.values + 16 * index, 4)];
  let before = 0;
  for (let after = channel.keys; after - before > 1;) {
    const middle = (before + after) >> 1;
    if (times[middle] <= seconds) before = middle;
    else after = middle;
  }
  const from = key(before);
  if (channel.step || before + 1 === channel.keys || seconds <= times[before]) return from;
  const to = key(before + 1);
  const share = (seconds - times[before]) / (times[before + 1] - times[before]);
  if (PATHS[channel.path] !== "rotation") return from.map((value, i) => value + (to[i] - value) * share);
  return new Quaternion().fromArray(from).slerp(new Quaternion().fromArray(to), share).toArray();
}

/** As the runtime's pdk_place_nodes does. */
function turnToCamera(node: Object3D, mode: Node["billboard"], camera: Camera): void {
  node.updateMatrix();
  const above = node.parent?.matrixWorld ?? new Matrix4();
  const world = above.clone().multiply(node.matrix);
  const column = (matrix: Matrix4, index: number): Vector3 => new Vector3().setFromMatrixColumn(matrix, index);
  const up = column(mode === "upright" || mode === "rolled" ? world : camera.matrixWorld, 1).normalize();
  const toViewer =
    mode === "upright" || mode === "facing"
      ? camera.position.clone().sub(column(world, 3))
      : column(camera.matrixWorld, 2);
  const x = up.clone().cross(toViewer).normalize();
  if (x.lengthSq() === 0 || above.determinant() === 0) return;
  const z = mode === "upright" ? x.clone().cross(up) : toViewer.normalize();
  const size = new Vector3().setFromMatrixScale(world).multiply(new Vector3(Math.sign(world.determinant()), 1, 1));
  node.matrix
    .copy(above)
    .invert()
    .multiply(new Matrix4().makeBasis(x, z.clone().cross(x), z).scale(size).copyPosition(world));
}

/** A scene's nodes, weights and materials at one moment. */
export class Motion {
  /** Any of them may be a bone. */
  readonly nodes: Bone[] = [];
  /** The meshes that are drawn share these lists. */
  readonly weights: number[][];
  readonly materials: MaterialState[];
  /** The nodes that may move, turn or vanish, with all below them. */
  readonly moving = new Set<number>();
  private readonly lengths: number[];
  private clip = -1;
  private seconds = 0;

  constructor(
    private readonly scene: SceneData,
    private readonly root: Object3D,
  ) {
    const channels = scene.animations.flatMap((animation) => animation.channels);
    for (const { path, target } of channels) if (path <= PATHS.indexOf("visibility")) this.moving.add(target);
    scene.nodes.forEach(({ parent, dormant, billboard }, index) => {
      const node = Object.assign(new Bone(), { matrixAutoUpdate: billboard === "none" });
      (parent === null ? root : this.nodes[parent]).add(node);
      this.nodes.push(node);
      if (dormant || billboard !== "none" || this.moving.has(parent ?? -1)) this.moving.add(index);
    });
    this.weights = scene.meshes.map(() => []);
    this.materials = scene.materials.map(() => ({ tint: new Vector4(), uv: [], uvTransform: new Matrix3(), frame: 0 }));
    const end = ({ times, keys }: Channel): number => new Float32Array(scene.bytes, times, keys)[keys - 1];
    this.lengths = scene.animations.map((animation) =>
      animation.channels.reduce((most, channel) => Math.max(most, end(channel)), 0),
    );
    this.rest();
    root.updateMatrixWorld();
  }

  /** By its place among the animations; the first clip if there is no such one. */
  chooseClip(index: number | null): number {
    const clip = this.scene.animations[index ?? -1]?.clip
      ? (index ?? -1)
      : this.scene.animations.findIndex((animation) => animation.clip);
    if (clip === this.clip) return clip;
    this.clip = clip;
    this.rest();
    this.seconds = 0;
    this.advance(0);
    return clip;
  }

  advance(seconds: number): void {
    this.seconds += seconds;
    this.scene.animations.forEach(({ clip, loops, channels }, index) => {
      if (clip && index !== this.clip) return;
      const time = loops && this.lengths[index] > 0 ? this.seconds % this.lengths[index] : this.seconds;
      for (const channel of channels) this.apply(channel, sample(this.scene, channel, time));
    });
    this.settleMaterials();
  }

  place(camera: Camera): void {
    camera.updateMatrixWorld();
    this.scene.nodes.forEach(({ billboard }, index) => {
      if (billboard === "none") return;
      this.nodes[index].parent?.updateWorldMatrix(true, false);
      turnToCamera(this.nodes[index], billboard, camera);
      this.nodes[index].matrixWorldNeedsUpdate = true;
    });
    this.root.updateMatrixWorld();
  }

  private rest(): void {
    this.scene.nodes.forEach((stored, index) => {
      const node = this.nodes[index];
      node.position.fromArray(stored.translation);
      node.quaternion.fromArray(stored.rotation);
      node.scale.fromArray(stored.scale);
      node.visible = !stored.dormant;
      node.updateMatrix();
    });
    this.scene.meshes.forEach((mesh, index) => this.weights[index].splice(0, Infinity, ...(mesh?.weights ?? [])));
    this.scene.materials.forEach(({ color, uv }: Material, index) =>
      Object.assign(this.materials[index], { uv: [...uv], frame: 0 }).tint.fromArray(color),
    );
    this.settleMaterials();
  }

  private settleMaterials(): void {
    for (const {
      uv: [u, v, width, height, angle],
      uvTransform,
    } of this.materials) {
      const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
      uvTransform.set(cosine * width, sine * height, u, -sine * width, cosine * height, v, 0, 0, 1);
    }
  }

  private apply({ path, target, morph }: Channel, value: number[]): void {
    const [node, material] = [this.nodes[target], this.materials[target]];
    const [x, y, z, w] = value;
    const setters: Record<(typeof PATHS)[number], () => unknown> = {
      translation: () => node.position.set(x, y, z),
      rotation: () => node.quaternion.set(x, y, z, w),
      scale: () => node.scale.set(x, y, z),
      visibility: () => (node.visible = x !== 0),
      weight: () => (this.weights[target][morph] = x),
      uv_offset: () => material.uv.splice(0, 2, x, y),
      uv_scale: () => material.uv.splice(2, 2, x, y),
      uv_rotation: () => (material.uv[4] = x),
      color: () => material.tint.set(displayed(x), displayed(y), displayed(z), w),
      frame: () => (material.frame = x),
    };
    setters[PATHS[path]]();
  }
}
