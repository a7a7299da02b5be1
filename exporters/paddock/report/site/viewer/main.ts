import { WebGLRenderer } from "three";
import { find } from "../dom";
import { loadImages, loadScene } from "./data";
import { Model } from "./model";
import { Viewer } from "./viewer";

async function loadModel(address: string): Promise<Model> {
  const scene = await loadScene(address);
  return new Model(scene, await loadImages(scene));
}

/** Without one, smooth edges would take most of the time. */
function hasGraphicsCard(): boolean {
  const probe = Object.assign(document.createElement("canvas"), { width: 1, height: 1 }).getContext("webgl2", {
    antialias: false,
  });
  const name = probe?.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
  return !/swiftshader|llvmpipe|software|basic render/i.test(name ? String(probe?.getParameter(name)) : "");
}

async function start(box: HTMLElement): Promise<void> {
  const canvas = find<HTMLCanvasElement>("canvas", box);
  const models = Promise.all([
    loadModel(box.dataset.scene ?? ""),
    box.dataset.sky ? loadModel(box.dataset.sky).catch(() => undefined) : undefined,
  ]);
  const context = canvas.getContext("webgl2", { alpha: false, antialias: hasGraphicsCard() });
  const [model, sky] = await models;
  if (!context) throw new Error("this browser has no WebGL 2");
  document.body.classList.add("has-3d");
  new Viewer(box, new WebGLRenderer({ canvas, context }), model, sky);
  box.dataset.state = "ready";
}

const box = find("#viewer");
start(box).catch((error: unknown) => {
  document.body.classList.remove("has-3d");
  box.dataset.state = "failed";
  find(".trouble", box).textContent =
    `There is no 3D view, because ${error instanceof Error ? error.message : String(error)}.`;
});
