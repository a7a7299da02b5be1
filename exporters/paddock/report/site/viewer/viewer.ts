import { Vector3, type WebGLRenderer } from "three";
import { find, findAll } from "../dom";
import { chip, describeFace } from "./face_panel";
import { Labels } from "./labels";
import type { Model, DisplayMode } from "./model";
import { type CameraName, Rig } from "./rig";
import { World } from "./world";
import { addressOf, isOn, readView, type View } from "./view";

/** Keeps the picture, the controls and the address in step with one View. */
export class Viewer {
  private readonly canvas: HTMLCanvasElement;
  private readonly rig: Rig;
  private readonly world: World;
  private readonly labels: Labels;
  private view!: View;
  private lastFrame: number | null = null;
  private isFrameDue = false;
  private isInSight = true;
  private saving: number | null = null;

  constructor(
    private readonly box: HTMLElement,
    private readonly renderer: WebGLRenderer,
    private readonly model: Model,
    sky: Model | undefined,
  ) {
    this.canvas = renderer.domElement;
    this.rig = new Rig(
      this.canvas,
      model.scene,
      model.bounds(),
      () => this.cameraMoved(),
      (x, y) => this.world.pick(this.rig.camera, x, y)?.point,
    );
    this.world = new World(renderer, model, sky, this.rig.unit);
    this.labels = new Labels(find(".labels", box), model.scene, 50 * this.rig.unit);
    this.fitCanvas();
    this.listenToControls();
    this.listenToClicks();
    this.listenToContext();
    this.readAddress();
    window.addEventListener("popstate", () => this.readAddress());
    new ResizeObserver(() => this.fitCanvas()).observe(this.canvas);
    new IntersectionObserver((entries) => {
      this.isInSight = entries[entries.length - 1].isIntersecting;
      this.askForFrame();
    }).observe(this.canvas);
    this.drawFrame(performance.now());
  }

  private fitCanvas(): void {
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((pixels) =>
      Math.max(Math.round(pixels * ratio), 1),
    );
    this.rig.camera.aspect = width / height;
    if (width === this.canvas.width && height === this.canvas.height) return;
    this.renderer.setSize(width, height, false);
    this.askForFrame();
  }

  private readAddress(): void {
    const hasPictures = this.model.scene.verdicts.some((verdict) => verdict.drawn);
    const view = (this.view = readView(location.hash, hasPictures ? "textured" : "class"));
    this.rig.use(view.camera === "above" ? "above" : "orbit", true);
    if (view.eye && view.target) this.rig.place(view.eye, view.target);
    this.rig.use(view.camera, false);
    this.rig.ridden = Math.min(Math.max(view.ridden ?? 0, 0), 1);
    this.stopSaving();
    this.refresh();
    if (!view.eye && view.camera !== "ride") this.flyToFinding();
  }

  private flyToFinding(): void {
    const place = this.labels.placeOf(this.view.finding);
    if (place) this.rig.flyTo(place, (way, most) => this.world.roomAt(place, way, most));
  }

  /** Lit faces show through everything, so only those outside the picture are out of sight. */
  private bringRowIntoSight(row: number): void {
    const { camera } = this.rig;
    const places = this.model.placesOf(row);
    const isInSight = (place: Vector3): boolean =>
      place
        .clone()
        .project(camera)
        .toArray()
        .every((value) => Math.abs(value) < 1);
    if (places.length === 0 || places.some(isInSight)) return;
    const nearest = places.reduce((a, b) => (a.distanceTo(camera.position) < b.distanceTo(camera.position) ? a : b));
    this.rig.flyTo(nearest, (way, most) => this.world.roomAt(nearest, way, most));
  }

  /** A browser takes the context away when the graphics card is reset or busy, and mostly gives it back. */
  private listenToContext(): void {
    const setLost = (isLost: boolean): void => {
      document.body.classList.toggle("has-3d", !isLost);
      find(".trouble", this.box).textContent = isLost
        ? "The browser has taken the 3D view away. If it does not come back, load the page again."
        : "";
      this.askForFrame();
    };
    this.canvas.addEventListener("webglcontextlost", () => setLost(true));
    this.canvas.addEventListener("webglcontextrestored", () => setLost(false));
  }

  private stopSaving(): void {
    if (this.saving !== null) clearTimeout(this.saving);
    this.saving = null;
  }

  private address(): string {
    const rides = this.rig.name === "ride";
    const [eye, target] = rides ? [null, null] : [this.rig.camera.position, this.rig.target];
    return addressOf({ ...this.view, eye, target, ridden: rides ? this.rig.ridden : null });
  }

  /** Moves only amend the address, and not too often, since browsers limit that. */
  private cameraMoved(): void {
    this.askForFrame();
    this.saving ??= window.setTimeout(() => {
      this.saving = null;
      history.replaceState(null, "", this.address());
    }, 400);
  }

  /** Each choice is a step for the Back button. */
  private choose(change: (view: View) => void): void {
    history.replaceState(null, "", this.address());
    change(this.view);
    this.view.camera = this.rig.name;
    history.pushState(null, "", this.address());
    this.refresh();
  }

  private refresh(): void {
    const { view, box, model } = this;
    view.camera = box.dataset.camera = this.rig.name;
    find(".legend", box).replaceChildren(
      ...model.show(view.show, isOn(view, "invisible"), view.row).map((name) => chip(model.scene, name)),
    );
    for (const button of findAll("button[data-show], button[data-camera]", box))
      button.setAttribute(
        "aria-pressed",
        String(button.dataset.show === view.show || button.dataset.camera === view.camera),
      );
    for (const input of findAll<HTMLInputElement>(".switches input", box)) input.checked = isOn(view, input.name);
    for (const row of findAll("tr[data-row]")) row.classList.toggle("lit", Number(row.dataset.row) === view.row);
    find<HTMLSelectElement>("select[name=clip]", box).value = String(model.motion.chooseClip(view.clip));
    find(".unlight", box).hidden = view.row === null && view.finding === null;
    const face = model.face(view.face ?? -1);
    find("#face").hidden = !face;
    if (face)
      describeFace(find("#face"), model.scene, face.group, view.point ?? face.triangle.getMidpoint(new Vector3()));
    this.askForFrame();
  }

  private askForFrame(): void {
    if (this.isFrameDue) return;
    this.isFrameDue = true;
    requestAnimationFrame((now) => this.drawFrame(now));
  }

  private drawFrame(now: number): void {
    const seconds = Math.min(Math.max(now - (this.lastFrame ?? now - 16), 0) / 1000, 0.5);
    const animates = this.world.has("animation") && isOn(this.view, "animation");
    if (animates) this.world.advance(seconds);
    const moves = this.rig.advance(seconds);
    this.world.draw(this.rig.camera, this.view);
    this.labels.update(this.rig.camera, this.view);
    if (this.rig.name === "ride") {
      find<HTMLInputElement>(".ride input", this.box).valueAsNumber = this.rig.ridden;
      const [button, label] = [find(".ride button", this.box), this.rig.isRiding ? "Pause" : "Ride on"];
      if (button.dataset.label !== label) button.textContent = button.dataset.label = label;
    }
    // A still picture costs nothing.
    this.isFrameDue = false;
    this.lastFrame = (moves || animates) && this.isInSight ? now : null;
    if (this.lastFrame !== null) this.askForFrame();
  }

  private listenToControls(): void {
    const { box, rig } = this;
    const onClick = (selector: string, action: (element: HTMLElement) => void): void => {
      for (const element of findAll(selector, box)) element.addEventListener("click", () => action(element));
    };
    onClick("button[data-show]", (button) => this.choose((view) => (view.show = button.dataset.show as DisplayMode)));
    onClick("button[data-camera]", (button) => {
      this.choose((view) => {
        view.finding = null;
        rig.change(button.dataset.camera as CameraName);
      });
      this.canvas.focus({ preventScroll: true });
    });
    onClick(".unlight", () => this.choose((view) => (view.row = view.finding = null)));
    onClick(".close", () => this.choose((view) => (view.face = view.point = null)));
    onClick(".ride button", () => {
      rig.isRiding = !rig.isRiding;
      this.cameraMoved();
    });
    const slider = find<HTMLInputElement>(".ride input", box);
    slider.addEventListener("input", () => {
      Object.assign(rig, { ridden: slider.valueAsNumber, isRiding: false });
      this.cameraMoved();
    });
    const clips = find<HTMLSelectElement>("select[name=clip]", box);
    clips.append(
      ...this.model.scene.animations.flatMap(({ name, clip }, index) => (clip ? new Option(name, String(index)) : [])),
    );
    clips.closest("label")?.toggleAttribute("hidden", clips.length === 0);
    clips.addEventListener("change", () => this.choose((view) => (view.clip = Number(clips.value))));
    find("button[data-camera=ride]", box).hidden = !rig.canRide;
    box.querySelector(".cuts")?.toggleAttribute("hidden", !rig.route.hasCuts);
    for (const input of findAll<HTMLInputElement>(".switches input", box)) {
      const isUseful = input.name === "findings" ? this.labels.placeOf(1) !== undefined : this.world.has(input.name);
      input.closest("label")?.toggleAttribute("hidden", !isUseful);
      input.addEventListener("change", () => this.choose((view) => view.switches.set(input.name, input.checked)));
    }
  }

  private listenToClicks(): void {
    this.canvas.addEventListener("click", (event) => this.pick(event.offsetX, event.offsetY));
    this.canvas.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.pick(this.canvas.clientWidth / 2, this.canvas.clientHeight / 2);
      if (event.key === "Escape") this.choose((view) => (view.row = view.finding = view.face = view.point = null));
    });
    for (const row of findAll("tr[data-row], tr[data-place]")) {
      row.addEventListener("click", (event) => {
        const isCopying = getSelection()?.containsNode(row, true) && !getSelection()?.isCollapsed;
        if (event.defaultPrevented || isCopying || (event.target as Element).closest("a")) return;
        this.choose((view) => {
          view[row.dataset.row ? "row" : "finding"] = Number(row.dataset.row ?? row.dataset.finding);
          if (row.dataset.finding) this.flyToFinding();
          else this.bringRowIntoSight(Number(row.dataset.row));
        });
        this.box.scrollIntoView();
        this.canvas.focus({ preventScroll: true });
      });
    }
  }

  private pick(x: number, y: number): void {
    const hit = this.world.pick(this.rig.camera, x, y);
    if (hit || this.view.face !== null) this.choose((view) => Object.assign(view, hit ?? { face: null, point: null }));
    // On a phone the answer is under the picture.
    if (hit) find("#face dd:nth-of-type(4)").scrollIntoView({ block: "nearest" });
  }
}
