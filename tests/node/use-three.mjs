// Usage: use-three.mjs TRACK.glb. Runs the three.js example, and prints what it finds at the start line.
import { readFileSync } from "node:fs";
import { Raycaster, Vector3 } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

// The example lies outside this folder, from where it could not find three.js.
const source = readFileSync(new URL("../../tools/three/level.mjs", import.meta.url), "utf8");
const three = new URL("node_modules/three/build/three.module.js", import.meta.url);
const { passes, readLevel } = await import(
  `data:text/javascript,${encodeURIComponent(source.replace('from "three"', `from "${three}"`))}`
);

// Node.js cannot decode pictures.
const loader = new GLTFLoader().register(() => ({ name: "no textures", loadTexture: () => Promise.resolve(null) }));
const gltf = await loader.parseAsync(new Uint8Array(readFileSync(process.argv[2])).buffer, "");
const { colliders, gates } = await readLevel(gltf);

const start = new Vector3(...gltf.scene.userData.course.start_line).add(new Vector3(0, 2, 0));
const [hit] = new Raycaster(start, new Vector3(0, -1, 0)).intersectObjects(colliders);
const [before, after] = [-1, 1].map((way) => start.clone().addScaledVector(gates[0].normal, way));
console.log(
  JSON.stringify({
    gates: gates.length,
    under_start: hit.object.userData.collision,
    forwards: passes(gates[0], before, after),
    backwards: passes(gates[0], after, before),
  }),
);
