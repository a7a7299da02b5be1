import {
  AdditiveBlending,
  Box3,
  type BufferGeometry,
  type Camera,
  ClampToEdgeWrapping,
  FrontSide,
  type Mesh,
  MirroredRepeatWrapping,
  NearestFilter,
  Object3D,
  Points,
  type RawShaderMaterial,
  RepeatWrapping,
  Texture,
  Triangle,
  Vector3,
} from "three";
import { type Batch, makeBatches } from "./batches";
import { colorOf, type Group, type Images, type SceneData, tagOf, type Verdict } from "./data";
import { Motion } from "./motion";
import { letBend, makePaint } from "./paint";

export const DISPLAY_MODES = ["textured", "class", "tag", "collision"] as const;
export type DisplayMode = (typeof DISPLAY_MODES)[number];

export type Painted = Mesh<BufferGeometry, RawShaderMaterial>;

export interface Face {
  group: Group;
  triangle: Triangle;
}

/** A scene's faces, in any of the ways in which they can be shown. */
export class Model {
  readonly root = new Object3D();
  readonly motion: Motion;
  private readonly batches: Batch[];
  private readonly textures = new Map<string, Texture>();
  private readonly made = new Map<string, Painted>();

  constructor(
    readonly scene: SceneData,
    private readonly images: Images,
  ) {
    this.motion = new Motion(scene, this.root);
    this.batches = makeBatches(scene, this.root, this.motion);
  }

  /** Brings matrices and pictures up to date with the motion. */
  pose(camera: Camera): void {
    this.motion.place(camera);
    for (const {
      groups: [group],
      firstFace,
    } of this.batches) {
      const { material } = this.scene.primitives[group.primitive];
      const map = this.made.get(`${firstFace} textured`)?.material.uniforms.map;
      if (map?.value) map.value = this.textureOf(material, this.motion.materials[material].frame) ?? map.value;
    }
  }

  /** Of the collision if there is any, and else of what is drawn. */
  bounds(): Box3 {
    const boundsOf = (counts: (verdict: Verdict) => boolean): Box3 => {
      const box = new Box3();
      for (const batch of this.batches.filter((each) => counts(this.verdictOf(each)))) {
        box.expandByObject(batch.shape, batch.bends);
      }
      return box;
    };
    const solid = boundsOf((verdict) => verdict.tag !== "none");
    const drawn = solid.isEmpty() ? boundsOf((verdict) => verdict.drawn) : solid;
    return drawn.isEmpty() ? boundsOf(() => true) : drawn;
  }

  /** Returns the names of the colours that are then in use. The faces of the census's `row` are lit up. */
  show(show: DisplayMode, showsInvisible: boolean, row: number | null): string[] {
    for (const mesh of this.made.values()) mesh.visible = false;
    const legend = new Set<string>();
    for (const batch of this.batches) {
      const verdict = this.verdictOf(batch);
      const tag = tagOf(verdict);
      const addColored = (name: string, opacity: number): Painted => {
        legend.add(name);
        return this.add(batch, `${name} ${opacity}`, () => this.colored(batch, name, opacity));
      };
      const name =
        verdict.role !== "none"
          ? verdict.role
          : show === "class" || show === "textured"
            ? verdict.class
            : tag === "none"
              ? "scenery"
              : tag;
      if (batch.groups[0].row === row) this.lightUp(batch);
      if (!verdict.drawn) {
        // The course's own gates stand in for those that were made of faces.
        if (showsInvisible && verdict.role !== "gate") addColored(name, tag === "ground" ? 0.85 : 0.45);
      } else if (show === "class" || show === "tag") {
        addColored(name, tag === "water" ? 0.7 : 1);
      } else {
        this.add(batch, "textured", () => this.textured(batch));
        if (show === "collision" && tag !== "none") {
          // A wall may be drawn from one side only. From the other, it must still hide the colour of the ground behind it.
          const mesh = addColored(tag, 0.55);
          mesh.material.depthWrite = tag !== "water";
          mesh.renderOrder = tag === "wall" ? 1 : 1.5;
        }
      }
    }
    return [...legend].sort();
  }

  /** Where it is now. */
  face(number: number): Face | undefined {
    const batch = this.batches.filter((each) => each.firstFace <= number).pop();
    if (!batch || !Number.isInteger(number)) return undefined;
    let left = number - batch.firstFace;
    const first = 3 * left;
    const group = batch.groups.find((each) => (left -= each.faces) < 0);
    if (!group) return undefined;
    const triangle = new Triangle();
    [triangle.a, triangle.b, triangle.c].forEach((corner, i) =>
      batch.shape.getVertexPosition(first + i, corner).applyMatrix4(batch.shape.matrixWorld),
    );
    return { group, triangle };
  }

  /** The middles of some of the faces of a row of the census. */
  placesOf(row: number): Vector3[] {
    const samples = 200;
    return this.batches
      .filter((batch) => batch.groups[0].row === row)
      .flatMap(({ firstFace, geometry }) => {
        const faces = geometry.attributes.position.count / 3;
        const count = Math.min(faces, samples);
        return Array.from({ length: count }, (_, i) => this.face(firstFace + Math.floor((i * faces) / count)));
      })
      .flatMap((face) => face?.triangle.getMidpoint(new Vector3()) ?? []);
  }

  meshes(): Painted[] {
    return [...this.made.values()];
  }

  private verdictOf(batch: Batch): Verdict {
    return this.scene.verdicts[batch.groups[0].verdict];
  }

  private add(batch: Batch, style: string, paint: () => RawShaderMaterial): Painted {
    const key = `${batch.firstFace} ${style}`;
    const mesh = this.made.get(key) ?? batch.makeMesh(letBend(paint(), batch.geometry));
    if (!mesh.parent) batch.parent.add(mesh);
    this.made.set(key, mesh);
    mesh.visible = true;
    return mesh;
  }

  private colored({ firstFace }: Batch, name: string, opacity: number): RawShaderMaterial {
    const paint = makePaint({
      tint: colorOf(this.scene, name),
      opacity,
      isLit: true,
      hasEdges: true,
      isVeil: opacity < 0.5,
      isFogged: true,
      firstFace,
    });
    // What is not solid often lies on what is, as a shadow does on a road.
    const offset = opacity < 1 ? -1 : name === "scenery" ? 1 : 0;
    return Object.assign(paint, { polygonOffset: true, polygonOffsetFactor: offset, polygonOffsetUnits: offset });
  }

  /** Through everything else, and with a dot at each corner, so that even the smallest faces can be found. */
  private lightUp(batch: Batch): void {
    const paint = (isLit: boolean) =>
      Object.assign(
        makePaint({
          tint: "#fff45c",
          opacity: 0.85,
          isLitUp: true,
          isLit,
          hasEdges: isLit,
          firstFace: batch.firstFace,
        }),
        { depthTest: false },
      );
    const mesh = this.add(batch, "lit up", () => paint(true));
    // three.js skins no points.
    if (mesh.children.length === 0 && !batch.bends) mesh.add(new Points(batch.geometry, paint(false)));
    mesh.traverse((part) => (part.renderOrder = 2));
  }

  private textureOf(index: number, frame: number): Texture | undefined {
    const material = this.scene.materials[index];
    const key = `${index} ${frame}`;
    const image = this.images.get((frame === 0 ? material.image : material.frames[frame - 1]) ?? "");
    if (!image || this.textures.has(key)) return this.textures.get(key);
    const texture: Texture = new Texture(image);
    [texture.wrapS, texture.wrapT] = material.wrap.map(
      (wrap) => [RepeatWrapping, MirroredRepeatWrapping, ClampToEdgeWrapping][wrap],
    );
    // Materials with one image share its copy on the graphics card.
    texture.source = [...this.textures.values()].find((other) => other.image === image)?.source ?? texture.source;
    if (material.nearest) texture.magFilter = NearestFilter;
    texture.needsUpdate = true;
    this.textures.set(key, texture);
    return texture;
  }

  private textured({ groups: [group], firstFace }: Batch): RawShaderMaterial {
    const primitive = this.scene.primitives[group.primitive];
    const material = this.scene.materials[primitive.material];
    const map = this.textureOf(primitive.material, 0);
    const paint = makePaint({
      tint: group.stand_in ?? material.color,
      map,
      hasColors: true,
      isLit: material.lit || (!map && (primitive.colors === null || group.stand_in !== null)),
      cutoff: material.blend === "mask" ? material.cutoff : 0,
      isFogged: material.blend !== "add",
      firstFace,
    });
    const { tint, uvTransform } = this.motion.materials[primitive.material];
    paint.uniforms.uvTransform.value = uvTransform;
    if (group.stand_in === null) paint.uniforms.tint.value = tint;
    if (!material.two_sided) paint.side = FrontSide;
    if (material.blend === "add") paint.blending = AdditiveBlending;
    paint.transparent = material.blend === "blend" || material.blend === "add";
    paint.depthWrite = !paint.transparent;
    return paint;
  }
}
