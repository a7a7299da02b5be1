import { CurvePath, LineCurve3, Vector3 } from "three";
import type { SceneData } from "./data";
import { vector } from "./overlays";

function pathThrough(points: Vector3[]): CurvePath<Vector3> {
  const path = new CurvePath<Vector3>();
  points.slice(1).forEach((to, i) => {
    if (!to.equals(points[i])) path.add(new LineCurve3(points[i], to));
  });
  return path;
}

/** The main line, without its gaps. */
export class Ride {
  readonly length: number;
  readonly hasCuts: boolean;
  private readonly stretches: CurvePath<Vector3>[];

  constructor(scene: SceneData) {
    this.stretches = (scene.ride ?? [])
      .map((gates) => pathThrough(gates.flatMap((gate) => scene.gates[gate].line.map(vector))))
      .filter((path) => path.curves.length > 0);
    this.length = this.stretches.reduce((sum, path) => sum + path.getLength(), 0);
    this.hasCuts = this.stretches.length > 1;
  }

  /** The mean of five points around a distance ahead of that share of the way. It never reaches over a gap. */
  pointAt(share: number, ahead: number, step: number): Vector3 {
    let along = share * this.length;
    let index = 0;
    while (index + 1 < this.stretches.length && along > this.stretches[index].getLength())
      along -= this.stretches[index++].getLength();
    const path = this.stretches[index];
    const length = path.getLength();
    const at = (distance: number): Vector3 =>
      distance < length
        ? path.getPoint(Math.max(distance, 0) / length)
        : path.getPoint(1).addScaledVector(path.curves[path.curves.length - 1].getTangent(1), distance - length);
    return [-2, -1, 0, 1, 2].reduce((sum, i) => sum.addScaledVector(at(along + ahead + i * step), 0.2), new Vector3());
  }
}
