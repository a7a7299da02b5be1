import { Vector3 } from "three";
import { type DisplayMode, DISPLAY_MODES } from "./model";
import { type CameraName, CAMERAS } from "./rig";

/** All that a person has chosen, as the page's address holds it. */
export interface View {
  show: DisplayMode;
  camera: CameraName;
  /** Only those that have been set by hand. */
  switches: Map<string, boolean>;
  eye: Vector3 | null;
  target: Vector3 | null;
  ridden: number | null;
  face: number | null;
  /** Where on that face. */
  point: Vector3 | null;
  row: number | null;
  finding: number | null;
  clip: number | null;
}

export function isOn(view: View, name: string): boolean {
  const usual: Record<string, boolean> = {
    invisible: view.show !== "textured",
    fog: view.camera === "fly" || view.camera === "ride",
    sky: view.camera !== "above" && (view.show === "textured" || view.show === "collision"),
    findings: false,
    animation: !matchMedia("(prefers-reduced-motion: reduce)").matches,
  };
  return view.switches.get(name) ?? usual[name] ?? true;
}

export function readView(hash: string, usualMode: DisplayMode): View {
  const fields = new URLSearchParams(hash.slice(1));
  const numbers = (name: string, count: number): number[] | null => {
    const values = fields.get(name)?.split(",").map(parseFloat);
    return values?.length === count && values.every(Number.isFinite) ? values : null;
  };
  const number = (name: string): number | null => numbers(name, 1)?.[0] ?? null;
  const point = (name: string): Vector3 | null => {
    const values = numbers(name, 3);
    return values && new Vector3().fromArray(values);
  };
  const named = (name: string) =>
    (fields.get(name)?.split(",") ?? []).map((each): [string, boolean] => [each, name === "on"]);
  return {
    show: DISPLAY_MODES.find((show) => show === fields.get("show")) ?? usualMode,
    camera: CAMERAS.find((camera) => camera === fields.get("camera")) ?? "orbit",
    switches: new Map([...named("on"), ...named("off")]),
    eye: point("eye"),
    target: point("target"),
    ridden: number("ridden"),
    face: number("face"),
    point: point("point"),
    row: number("row"),
    finding: number("finding"),
    clip: number("clip"),
  };
}

export function addressOf({ switches, ...rest }: View): string {
  const named = (state: boolean): string =>
    [...switches].flatMap(([name, value]) => (value === state ? encodeURIComponent(name) : [])).join();
  const text = (value: string | number | Vector3): string =>
    typeof value === "string"
      ? value
      : (typeof value === "number" ? [value] : value.toArray()).map((each) => Number(each.toPrecision(8))).join();
  const fields = Object.entries({ ...rest, on: named(true), off: named(false) });
  return (
    "#" + fields.flatMap(([name, value]) => (value === null || value === "" ? [] : `${name}=${text(value)}`)).join("&")
  );
}
