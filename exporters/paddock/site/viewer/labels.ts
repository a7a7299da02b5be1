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

const MOST_NAMES = 12;

/** The findings' pins, and the names of the nearest gates and markers, over the picture. */
export class Labels {
  private readonly labels: Label[] = [];

  constructor(private readonly layer: HTMLElement, scene: SceneData, private readonly reach: number) {
    const addName = (kind: string, text: string, position: Triple) => this.labels.push({ kind, element: make("span", text), position: vector(position) });
    scene.gates.forEach((gate, index) => addName("gates", `gate ${index}`, gate.line[0]));
    for (const marker of scene.markers) addName("markers", marker.name, marker.position);
    for (const row of findAll("tr[data-place]")) {
      const pin = Object.assign(make("a", row.dataset.finding ?? ""), { href: `#${row.id}`, className: `pin ${row.dataset.severity}`, tabIndex: -1 });
      pin.title = row.querySelector(".message")?.textContent ?? "";
      this.labels.push({ kind: "findings", element: pin, position: vector(JSON.parse(row.dataset.place ?? "") as Triple), finding: Number(row.dataset.finding) });
    }
  }

  placeOf(finding: number | null): Vector3 | undefined {
    return this.labels.find((label) => label.finding === finding)?.position;
  }

  update(camera: PerspectiveCamera, view: View): void {
    const distance = (label: Label): number => label.position.distanceTo(camera.position);
    const wanted = this.labels.filter((label) => {
      if (!isOn(view, label.kind) && label.finding !== view.finding) return false;
      const { x, y, z } = label.position.clone().project(camera);
      label.element.style.left = `${50 + 50 * x}%`;
      label.element.style.top = `${50 - 50 * y}%`;
      label.element.classList.toggle("chosen", label.finding === view.finding);
      return Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < 1;
    });
    const names = wanted.filter((label) => !label.finding && distance(label) < this.reach).sort((a, b) => distance(a) - distance(b));
    const shown = new Set([...names.slice(0, MOST_NAMES), ...wanted.filter((label) => label.finding)]);
    // A pin that stays must not be taken out, or a click on it would be lost.
    for (const label of this.labels) {
      if (!shown.has(label)) label.element.remove();
      else if (!label.element.parentNode) this.layer.append(label.element);
    }
  }
}
