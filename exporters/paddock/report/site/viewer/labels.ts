import type { PerspectiveCamera, Vector3 } from "three";
import { findAll, make } from "../dom";
import type { SceneData, Triple } from "./data";
import { vector } from "./overlays";
import { isOn, type View } from "./view";

interface Label {
  element: HTMLElement;
  position: Vector3;
  /** The switch that shows it. */
  kind: string;
  finding?: number;
}

const MOST_LABELS = 200;

/** The findings' pins, and the names of the nearest gates and markers, over the picture. */
export class Labels {
  private readonly labels: Label[] = [];

  constructor(
    private readonly layer: HTMLElement,
    scene: SceneData,
    private readonly reach: number,
  ) {
    const addName = (kind: string, text: string, position: Triple) =>
      this.labels.push({ kind, element: make("span", text), position: vector(position) });
    scene.gates.forEach((gate, index) => addName("gates", `gate ${gate.label ?? index}`, gate.middle ?? gate.line[0]));
    for (const marker of scene.markers) addName("markers", marker.name, marker.position);
    for (const row of findAll("tr[data-place]")) {
      const pin = Object.assign(make("a", row.dataset.finding ?? ""), {
        href: `#${row.id}`,
        className: `pin ${row.dataset.severity}`,
        tabIndex: -1,
      });
      pin.title = row.querySelector(".message")?.textContent ?? "";
      this.labels.push({
        kind: "findings",
        element: pin,
        position: vector(JSON.parse(row.dataset.place ?? "") as Triple),
        finding: Number(row.dataset.finding),
      });
    }
  }

  placeOf(finding: number | null): Vector3 | undefined {
    return this.labels.find((label) => label.finding === finding)?.position;
  }

  update(camera: PerspectiveCamera, view: View): void {
    const distance = (label: Label): number => label.position.distanceTo(camera.position);
    const pins = this.labels.filter(
      (label) => label.finding && (isOn(view, label.kind) || label.finding === view.finding),
    );
    const names = this.labels.filter(
      (label) => !label.finding && isOn(view, label.kind) && distance(label) < this.reach,
    );
    const { clientWidth: width, clientHeight: height } = this.layer;
    const taken: [number, number][] = [];
    const shown = new Set<Label>();
    for (const label of [...pins, ...names.sort((a, b) => distance(a) - distance(b))]) {
      const seen = label.position.clone().project(camera);
      if (!(Math.max(Math.abs(seen.x), Math.abs(seen.y), Math.abs(seen.z)) < 1) || taken.length > MOST_LABELS) continue;
      let x = ((1 + seen.x) * width) / 2;
      const y = ((1 - seen.y) * height) / 2;
      const isCrowded = (across: number): boolean =>
        taken.some((other) => Math.abs(other[0] - x) < across && Math.abs(other[1] - y) < 26);
      // Pins that would hide each other stand in a row, and a name gives way.
      while (label.finding && isCrowded(28)) x += 7;
      if (!label.finding && isCrowded(60)) continue;
      taken.push([x, y]);
      shown.add(label);
      Object.assign(label.element.style, { left: `${x}px`, top: `${y}px` });
      const isChosen = label.element.classList.toggle("chosen", label.finding === view.finding);
      const text = isChosen ? `${label.finding}. ${label.element.title}` : String(label.finding);
      if (label.finding && label.element.textContent !== text) label.element.textContent = text;
    }
    // A pin that stays must not be taken out, or a click on it would be lost.
    for (const label of this.labels) {
      if (!shown.has(label)) label.element.remove();
      else if (!label.element.parentNode) this.layer.append(label.element);
    }
  }
}
