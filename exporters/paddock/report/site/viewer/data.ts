/** What viewer_data.cc writes. A number that stands for an array is its offset in the scene's bytes. */

export type Triple = [number, number, number];

export interface Material {
  name: string;
  id: number | null;
  absent: boolean;
  texture: string;
  missing: boolean;
  image: string | null;
  frames: (string | null)[];
  /** The offset, the scale and the rotation. */
  uv: number[];
  color: [number, number, number, number];
  blend: "opaque" | "mask" | "blend" | "add";
  cutoff: number;
  two_sided: boolean;
  lit: boolean;
  wrap: [number, number];
  nearest: boolean;
  surface: string;
}

export interface Verdict {
  drawn: boolean;
  tag: string;
  role: string;
  class: string;
  water: boolean;
  reasons: { of: string; rule: string; guess: boolean }[];
}

/** Faces of one primitive, under one node, that share a verdict. */
export interface Group {
  node: number;
  primitive: number;
  verdict: number;
  row: number;
  faces: number;
  indices: number;
  stand_in: string | null;
}

export interface Node {
  name: string;
  parent: number | null;
  translation: Triple;
  rotation: [number, number, number, number];
  scale: Triple;
  dormant: boolean;
  billboard: "none" | "upright" | "facing" | "parallel" | "rolled";
}

/** The bind pose of a primitive, and what bends it. */
export interface Deformation {
  mesh: number;
  positions: number;
  influences: number | null;
  morphs: { positions: number; uvs: number | null }[];
}

/** In the order of the Scene's ChannelPath. */
export const PATHS = [
  "translation",
  "rotation",
  "scale",
  "visibility",
  "weight",
  "uv_offset",
  "uv_scale",
  "uv_rotation",
  "color",
  "frame",
] as const;

export interface Channel {
  target: number;
  morph: number;
  path: number;
  step: boolean;
  keys: number;
  times: number;
  values: number;
}

export interface Place {
  name: string;
  position: Triple;
  forward: Triple;
}

export interface SceneData {
  bytes: ArrayBuffer;
  nodes: Node[];
  meshes: ({ bones: { node: number; inverse_bind: number }[]; weights: number[] } | null)[];
  materials: Material[];
  primitives: {
    material: number;
    vertices: number;
    positions: number;
    uvs: number | null;
    colors: number | null;
    deformation: Deformation | null;
  }[];
  verdicts: Verdict[];
  groups: Group[];
  animations: { name: string; clip: boolean; loops: boolean; channels: Channel[] }[];
  // A site may keep pages of an earlier run, which lack what is optional here.
  gates: { label?: string; middle?: Triple; corners: Triple[]; line: Triple[] }[];
  /** The stretches of the main line that have no gap, each as its gates. */
  ride?: number[][];
  gate_reach: number;
  grid: Place[];
  markers: Place[];
  /** A closed one ends at its first point. */
  rails?: Triple[][];
  fog: { color: Triple; mode: number; start: number; end: number; density: number } | null;
  classes: string[];
  colors: [string, string][];
}

declare global {
  interface Window {
    paddockData: (value: unknown) => void;
  }
}

const delivered = new WeakMap<object, unknown>();
window.paddockData = (value) => delivered.set(document.currentScript ?? window, value);

/** A page on a disk may not fetch files, but may run them. Each calls paddockData. */
function run(address: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = address;
    script.onerror = script.onload = () => {
      script.remove();
      if (delivered.has(script)) resolve(delivered.get(script));
      else reject(new Error(`${decodeURIComponent(address)} cannot be read`));
    };
    document.head.append(script);
  });
}

function blobOf(base64: string): Blob {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes]);
}

export async function loadScene(address: string): Promise<SceneData> {
  const stored = (await run(address)) as Omit<SceneData, "bytes"> & { bytes: string };
  const inflated = blobOf(stored.bytes).stream().pipeThrough(new DecompressionStream("deflate"));
  return { ...stored, bytes: await new Response(inflated).arrayBuffer() };
}

export type Images = Map<string, ImageBitmap>;

/** One that is lost is left out. */
export async function loadImages(scene: SceneData): Promise<Images> {
  const images: Images = new Map();
  const keys = new Set(
    scene.materials.flatMap((material) => [material.image, ...material.frames].flatMap((key) => key ?? [])),
  );
  await Promise.allSettled(
    [...keys].map(async (key) => {
      const file = blobOf((await run(`../textures/${key}.js`)) as string);
      images.set(key, await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" }));
    }),
  );
  return images;
}

export function colorOf(scene: SceneData, name: string): string {
  return scene.colors.find(([known]) => known === name)?.[1] ?? "#3c4654";
}

/** Its collision tag, or "water" for a sheet of that. */
export const tagOf = (verdict: Verdict): string => (verdict.water ? "water" : verdict.tag);
