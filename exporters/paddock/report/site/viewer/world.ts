import {
  AdditiveBlending,
  Object3D,
  type PerspectiveCamera,
  Plane,
  Raycaster,
  Vector2,
  Vector3,
  WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import type { Model } from "./model";
import { makeOverlays, plainMesh } from "./overlays";
import { shared } from "./paint";
import { isOn, type View } from "./view";

/** Draws a model with its sky and its overlays, and finds the face under a pixel. */
export class World {
  private readonly world = new Object3D();
  private readonly overlays: Object3D;
  private readonly chosen = plainMesh([new Vector3(), new Vector3(), new Vector3()], "#ffffff", 0.6);
  private readonly onePixel = new WebGLRenderTarget(1, 1);
  private readonly skyCentre: Vector3;
  private readonly skySpan: number;

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly model: Model,
    private readonly sky: Model | undefined,
    unit: number,
  ) {
    renderer.autoClear = false;
    this.overlays = makeOverlays(model.scene, unit);
    this.chosen.material.depthTest = this.chosen.frustumCulled = false;
    this.chosen.renderOrder = 3;
    this.world.add(model.root, this.overlays, this.chosen);
    sky?.show("textured", false, null);
    this.skyCentre = sky?.bounds().getCenter(new Vector3()).setY(0) ?? new Vector3();
    this.skySpan = sky?.bounds().getSize(new Vector3()).length() ?? 0;
    shared.fogColor.value.fromArray(model.scene.fog?.color ?? [0, 0, 0]);
  }

  /** Whether the switch of that name has anything to switch. */
  has(name: string): boolean {
    const { fog, animations, verdicts } = this.model.scene;
    const others: Record<string, unknown> = {
      sky: this.sky,
      fog: fog?.mode,
      animation: animations.length + (this.sky?.scene.animations.length ?? 0),
      invisible: verdicts.some((verdict) => !verdict.drawn),
    };
    return Boolean(others[name] ?? this.overlays.getObjectByName(name));
  }

  advance(seconds: number): void {
    for (const model of [this.model, this.sky]) model?.motion.advance(seconds);
  }

  draw(camera: PerspectiveCamera, view: View): void {
    this.renderer.setClearColor(0x141a26);
    this.renderer.clear();
    shared.fog.value.setScalar(0);
    shared.textureSaturation.value = view.show === "collision" ? 0.15 : 1;
    shared.brightness.value = view.row === null ? 1 : 0.4;
    if (this.sky && isOn(view, "sky")) this.drawSky(this.sky, camera);
    const { fog } = this.model.scene;
    if (fog && isOn(view, "fog") && (fog.mode === 3 ? fog.end > fog.start : fog.mode > 0))
      shared.fog.value.set(fog.mode, fog.start, fog.end, fog.density);
    for (const overlay of this.overlays.children) overlay.visible = isOn(view, overlay.name);
    this.model.pose(camera);
    const triangle = this.model.face(view.face ?? -1)?.triangle;
    this.chosen.visible = triangle !== undefined;
    if (triangle) this.chosen.geometry.setFromPoints([triangle.a, triangle.b, triangle.c]);
    this.renderer.render(this.world, camera);
  }

  /** It draws that pixel with each face's number for a colour, so a click goes through a cut-out's holes as the eye does. */
  pick(camera: PerspectiveCamera, x: number, y: number): { face: number; point: Vector3 } | undefined {
    const { clientWidth: width, clientHeight: height } = this.renderer.domElement;
    const pixel = new Uint8Array(4);
    const paints = this.model
      .meshes()
      .map(({ material }) => ({ material, depthWrite: material.depthWrite, visible: material.visible }));
    for (const { material } of paints)
      Object.assign(material, { depthWrite: true, visible: material.blending !== AdditiveBlending });
    shared.isPicking.value = true;
    camera.setViewOffset(width, height, x - 0.5, y - 0.5, 1, 1);
    this.renderer.setRenderTarget(this.onePixel);
    this.renderer.setClearColor(0);
    this.renderer.clear();
    this.renderer.render(this.model.root, camera);
    this.renderer.readRenderTargetPixels(this.onePixel, 0, 0, 1, 1, pixel);
    this.renderer.setRenderTarget(null);
    camera.clearViewOffset();
    shared.isPicking.value = false;
    for (const { material, ...before } of paints) Object.assign(material, before);

    const face = (pixel[0] | (pixel[1] << 8) | (pixel[2] << 16)) - 1;
    const triangle = this.model.face(face)?.triangle;
    if (!triangle) return undefined;
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / width - 1, 1 - (2 * y) / height), camera);
    return {
      face,
      point:
        caster.ray.intersectPlane(triangle.getPlane(new Plane()), new Vector3()) ?? triangle.getMidpoint(new Vector3()),
    };
  }

  /** How far from a point the nearest face is that would hide it. What lies right at the point does not count. */
  roomAt(point: Vector3, way: Vector3, most: number): number {
    const caster = new Raycaster(point.clone().addScaledVector(way, most), way.clone().negate(), 0, 0.985 * most);
    const solid = this.model.meshes().filter((mesh) => mesh.visible && !mesh.material.transparent);
    return most - (caster.intersectObjects(solid, false).pop()?.distance ?? 0);
  }

  /** A sky goes with the eye, and lies behind everything. */
  private drawSky(sky: Model, camera: PerspectiveCamera): void {
    const inside = camera.clone();
    inside.position.copy(this.skyCentre);
    inside.far = 2 * this.skySpan;
    inside.near = inside.far / 5000;
    inside.updateProjectionMatrix();
    sky.pose(inside);
    this.renderer.render(sky.root, inside);
    this.renderer.clearDepth();
  }
}
