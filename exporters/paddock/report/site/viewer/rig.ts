import { type Box3, PerspectiveCamera, Spherical, Vector3 } from "three";
import { followPointers } from "../dom";
import type { SceneData } from "./data";
import { Orbit, type SurfaceFinder } from "./orbit";
import { UP } from "./overlays";
import { Ride } from "./ride";

export const CAMERAS = ["orbit", "fly", "ride", "above"] as const;
export type CameraName = (typeof CAMERAS)[number];

const KEYS = [
  "KeyW",
  "KeyA",
  "KeyS",
  "KeyD",
  "KeyQ",
  "KeyE",
  "ArrowUp",
  "ArrowDown",
  "ArrowLeft",
  "ArrowRight",
  "ShiftLeft",
  "ShiftRight",
];
const FLIGHT_SECONDS = 0.6;
/** Turns of the wheel within this many milliseconds hold on to one point. */
const WHEEL_PAUSE = 250;

/** The camera, and all the ways to move it. */
export class Rig {
  readonly camera = new PerspectiveCamera(55);
  readonly target = new Vector3();
  readonly route: Ride;
  /** About a vehicle's length. */
  readonly unit: number;
  readonly canRide: boolean;
  name: CameraName = "orbit";
  /** From 0 to 1 along the route. */
  ridden = 0;
  isRiding = false;

  private readonly orbit: Orbit;
  private readonly span: number;
  private readonly held = new Set<string>();
  private flight?: { eye: Vector3; target: Vector3; left: number };

  constructor(
    canvas: HTMLCanvasElement,
    scene: SceneData,
    private readonly bounds: Box3,
    private readonly onMove: () => void,
    surfaceAt: SurfaceFinder,
  ) {
    this.span = bounds.getSize(new Vector3()).length() || 1;
    this.unit = scene.gate_reach / 9 || this.span / 300;
    this.route = new Ride(scene);
    this.canRide = this.route.length > 0;
    this.orbit = new Orbit(canvas, this.camera, this.target, surfaceAt, [this.unit / 2, 20 * this.span]);
    this.listenToKeys(canvas.closest("#viewer") ?? canvas);
    this.listen(canvas);
  }

  private get orbits(): boolean {
    return this.name === "orbit" || this.name === "above";
  }

  /** With `isFresh`, the camera goes to where that kind starts. */
  use(name: CameraName, isFresh: boolean): void {
    this.name = name === "ride" && !this.canRide ? "orbit" : name;
    this.flight = undefined;
    const isAbove = this.name === "above";
    this.isRiding = isFresh && this.name === "ride";
    if (isFresh && this.orbits) this.frame(isAbove ? new Vector3(0, 1, 1e-4) : new Vector3(0.45, 0.7, 1));
    this.onMove();
  }

  place(eye: Vector3, target: Vector3): void {
    this.camera.position.copy(eye);
    this.camera.lookAt(this.target.copy(target));
    this.onMove();
  }

  /** `roomAt` says how far from the point, in a direction, the view of it stays clear. */
  flyTo(point: Vector3, roomAt: (way: Vector3, most: number) => number): void {
    if (this.name === "ride") this.use("orbit", false);
    const most = Math.min(20 * this.unit, this.span);
    const bearing = new Spherical().setFromVector3(this.camera.position.clone().sub(this.target)).theta;
    const ways =
      this.name === "above"
        ? [new Vector3(0, 1, 1e-4)]
        : [0.9, 1.35].flatMap((tilt) =>
            [0, 1, 2, 3, 4, 5].map((turn) =>
              new Vector3().setFromSphericalCoords(1, tilt, bearing + (turn * Math.PI) / 3),
            ),
          );
    let offset = new Vector3();
    for (const way of ways) {
      const room = offset.length() < 0.89 * most ? 0.9 * roomAt(way, most) : 0;
      if (room > offset.length()) offset = way.multiplyScalar(room);
    }
    this.flight = { eye: offset.add(point), target: point, left: FLIGHT_SECONDS };
    this.onMove();
  }

  /** It stays at what it was looking at. Choosing the same kind again shows the whole scene. */
  change(name: CameraName): void {
    const [wasAbove, distance] = [
      this.name === "above",
      Math.max(this.camera.position.distanceTo(this.target), 30 * this.unit),
    ];
    const isAgain = name === this.name;
    this.use(name, isAgain || name === "ride");
    if (isAgain || (!wasAbove && name !== "above")) return;
    this.place(
      (wasAbove ? new Vector3(0, 0.7, 1) : new Vector3(0, 1, 1e-4)).setLength(distance).add(this.target),
      this.target,
    );
  }

  /** Returns whether it will go on moving by itself. */
  advance(seconds: number): boolean {
    if (this.flight) {
      const share = Math.min((2 * seconds) / this.flight.left, 1);
      this.place(this.camera.position.lerp(this.flight.eye, share), this.target.lerp(this.flight.target, share));
      if (share === 1) this.flight = undefined;
      else this.flight.left -= seconds;
    }
    if (this.name === "ride") this.ride(seconds);
    else if (this.held.size > 0) this.followKeys(seconds);
    const distance = this.orbits ? this.camera.position.distanceTo(this.target) : 0;
    this.camera.near = Math.max(
      distance / 50,
      Math.min(this.span / 3000, this.unit / 4),
      this.bounds.distanceToPoint(this.camera.position) / 20,
    );
    this.camera.far = 100 * this.span;
    this.camera.updateProjectionMatrix();
    return this.isRiding || this.held.size > 0 || this.flight !== undefined;
  }

  /** As near as shows the whole scene from that side. */
  private frame(side: Vector3): void {
    const { min, max } = this.bounds;
    const centre = this.bounds.getCenter(new Vector3());
    this.place(side.add(centre), centre);
    const slope = Math.tan((this.camera.fov * Math.PI) / 360);
    const toView = this.camera.quaternion.clone().invert();
    const distances = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
      const seen = new Vector3((bits & 1 ? max : min).x, (bits & 2 ? max : min).y, (bits & 4 ? max : min).z)
        .sub(centre)
        .applyQuaternion(toView);
      return seen.z + Math.max(Math.abs(seen.x) / this.camera.aspect, Math.abs(seen.y)) / slope;
    });
    this.place(
      side
        .sub(centre)
        .setLength(Math.max(...distances, this.span / 10) * (this.name === "orbit" && this.canRide ? 0.88 : 1.05))
        .add(centre),
      centre,
    );
  }

  private ride(seconds: number): void {
    if (this.isRiding) this.ridden = (this.ridden + (15 * this.unit * seconds) / this.route.length) % 1;
    const around = (ahead: number): Vector3 => this.route.pointAt(this.ridden, ahead * this.unit, this.unit);
    this.camera.position.copy(around(0)).addScaledVector(UP, 1.6 * this.unit);
    this.camera.lookAt(this.target.copy(around(8)).addScaledVector(UP, 0.8 * this.unit));
    if (this.isRiding) this.onMove();
  }

  private shift(by: Vector3): void {
    this.place(this.camera.position.add(by), this.target.add(by));
  }

  private turn(left: number, up: number): void {
    const way = new Spherical().setFromVector3(this.target.clone().sub(this.camera.position));
    way.set(way.radius, Math.min(Math.max(way.phi - up, 0.02), Math.PI - 0.02), way.theta + left);
    this.place(this.camera.position, new Vector3().setFromSpherical(way).add(this.camera.position));
  }

  private followKeys(seconds: number): void {
    const axis = (more: string, less: string): number => Number(this.held.has(more)) - Number(this.held.has(less));
    const ahead = axis("KeyW", "KeyS") + axis("ArrowUp", "ArrowDown");
    const turn = axis("ArrowLeft", "ArrowRight");
    const isAbove = this.name === "above";
    const way = isAbove
      ? new Vector3(axis("KeyD", "KeyA") - turn, ahead, 0)
      : new Vector3(axis("KeyD", "KeyA"), 0, -ahead);
    const speed =
      Math.max(8 * this.unit, this.bounds.distanceToPoint(this.camera.position)) *
      (this.held.has("ShiftLeft") || this.held.has("ShiftRight") ? 6 : 1);
    this.shift(
      way
        .applyQuaternion(this.camera.quaternion)
        .addScaledVector(UP, axis("KeyE", "KeyQ"))
        .multiplyScalar(speed * seconds),
    );
    if (!isAbove) this.turn(1.5 * turn * seconds, 0);
  }

  private listen(canvas: HTMLCanvasElement): void {
    const { orbit } = this;
    const move = (change: () => void): void => {
      if (this.name === "ride") return;
      this.flight = undefined;
      change();
      this.place(this.camera.position, this.target);
    };
    const approach = (factor: number): void => {
      if (this.orbits) orbit.zoom(factor);
      else this.shift(this.camera.getWorldDirection(new Vector3()).multiplyScalar(0.08 * Math.log(factor) * this.span));
    };
    // Finding the surface takes a frame's time, which a mere click is spared.
    let held: "nothing" | "drag" | "pinch" = "nothing";
    const hold = (kind: typeof held, x: number, y: number): void => {
      if (held !== kind && this.orbits) orbit.grab(x, y);
      held = kind;
    };
    followPointers(canvas, {
      press: () => {
        held = "nothing";
        canvas.focus({ preventScroll: true });
      },
      drag: (x, y, event) =>
        move(() => {
          hold("drag", event.clientX - x, event.clientY - y);
          if (!this.orbits) this.turn(x / canvas.clientHeight, y / canvas.clientHeight);
          else if (this.name === "above" || event.buttons > 1 || event.shiftKey || event.ctrlKey) orbit.slide(x, y);
          else orbit.turn(x, y);
        }),
      pinch: (factor, x, y) =>
        move(() => {
          hold("pinch", x, y);
          approach(factor);
        }),
      slide: (x, y) => this.orbits && move(() => orbit.slide(x, y)),
    });
    let last: WheelEvent | undefined;
    const onWheel = (event: WheelEvent): void =>
      move(() => {
        event.preventDefault();
        const goesOn =
          last && event.timeStamp - last.timeStamp < WHEEL_PAUSE && last.x === event.x && last.y === event.y;
        if (!goesOn && this.orbits) orbit.grab(event.clientX, event.clientY);
        last = event;
        // A wheel's notch is about a hundred pixels, and a touchpad sends a few at a time.
        const notches = event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY / 100 : Math.sign(event.deltaY);
        approach(1.2 ** -Math.min(Math.max(notches, -3), 3));
      });
    canvas.addEventListener("wheel", onWheel, { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** On the whole view, so that the keys go on working after a click on one of its buttons. */
  private listenToKeys(box: HTMLElement): void {
    const onPress = (event: KeyboardEvent): void => {
      const takesKeys = event.target instanceof Element && event.target.matches("select, [type=range]");
      if (!KEYS.includes(event.code) || takesKeys || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.held.add(event.code);
      this.onMove();
    };
    box.addEventListener("keydown", onPress, { capture: true });
    box.addEventListener("keyup", (event) => this.held.delete(event.code), { capture: true });
    box.addEventListener("focusout", () => this.held.clear());
  }
}
