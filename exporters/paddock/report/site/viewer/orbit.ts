import { type PerspectiveCamera, Quaternion, Vector3 } from "three";
import { UP } from "./overlays";

/** The point of the surface at a pixel of the canvas, if there is any. */
export type SurfaceFinder = (x: number, y: number) => Vector3 | undefined;

/** Turns, slides and zooms about the surface under the pointer, which so stays where it is in the picture. */
export class Orbit {
  private readonly pivot = new Vector3();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: PerspectiveCamera,
    private readonly target: Vector3,
    private readonly surfaceAt: SurfaceFinder,
    /** The least and the most distance from the pivot. */
    private readonly range: [number, number],
  ) {}

  /** By the window's pixels. Over the sky, it takes a point as far away as the target is. */
  grab(clientX: number, clientY: number): void {
    const frame = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - frame.left, clientY - frame.top];
    const eye = this.camera.position;
    this.camera.updateMatrixWorld();
    const ray = new Vector3((2 * x) / frame.width - 1, 1 - (2 * y) / frame.height, 0.5).unproject(this.camera).sub(eye);
    this.pivot.copy(this.surfaceAt(x, y) ?? ray.setLength(eye.distanceTo(this.target)).add(eye));
    // The near plane and the keys go by the target's distance, so it moves to the depth of what is held.
    this.target.sub(eye).setLength(eye.distanceTo(this.pivot)).add(eye);
  }

  zoom(factor: number): void {
    const distance = this.camera.position.distanceTo(this.pivot);
    const [least, most] = [Math.min(this.range[0], distance), Math.max(this.range[1], distance)];
    const scale = Math.min(Math.max(distance / factor, least), most) / distance;
    for (const point of [this.camera.position, this.target])
      point.sub(this.pivot).multiplyScalar(scale).add(this.pivot);
  }

  /** In pixels, as is the next. */
  turn(x: number, y: number): void {
    const radians = (pixels: number): number => (-1.5 * Math.PI * pixels) / this.canvas.clientHeight;
    const tilt = this.camera.position.clone().sub(this.target).angleTo(UP);
    const pitch = Math.min(Math.max(tilt + radians(y), 0.02), Math.PI - 0.02) - tilt;
    const right = new Vector3(1, 0, 0).applyQuaternion(this.camera.quaternion);
    const turn = new Quaternion()
      .setFromAxisAngle(UP, radians(x))
      .multiply(new Quaternion().setFromAxisAngle(right, pitch));
    for (const point of [this.camera.position, this.target])
      point.sub(this.pivot).applyQuaternion(turn).add(this.pivot);
  }

  slide(x: number, y: number): void {
    const depth = this.pivot.clone().sub(this.camera.position).dot(this.camera.getWorldDirection(new Vector3()));
    const pixel = (2 * depth * Math.tan((this.camera.fov * Math.PI) / 360)) / this.canvas.clientHeight;
    const shift = new Vector3(-x * pixel, y * pixel, 0).applyQuaternion(this.camera.quaternion);
    for (const point of [this.camera.position, this.target]) point.add(shift);
  }
}
