// Usage: pose-three.mjs FILE.glb ANIMATION SECONDS. Prints where three.js then puts each mesh's vertices.
import { readFileSync } from "node:fs";
import { AnimationMixer, Vector3 } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

const [path, animation, seconds] = process.argv.slice(2);
// Node.js cannot decode pictures.
const loader = new GLTFLoader().register(() => ({ name: "no textures", loadTexture: () => Promise.resolve(null) }));
const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const mixer = new AnimationMixer(scene);
mixer.clipAction(animations.find((clip) => clip.name === animation)).play();
mixer.setTime(Number(seconds));
scene.updateMatrixWorld();

const points = {};
scene.traverse((mesh) => {
  if (!mesh.isMesh || mesh.userData.role !== "visual") return;
  const place = (_, i) => mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())).toArray();
  points[mesh.userData.source_name] = Array.from({ length: mesh.geometry.attributes.position.count }, place);
});
console.log(JSON.stringify(points));
