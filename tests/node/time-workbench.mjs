// time-workbench.mjs PADDOCK GAME: times the workbench on a large game, under software WebGL, beside `ls --scenes`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch } from "./browser.mjs";
import { startWorkbench } from "./workbench.mjs";

const [program, game] = process.argv.slice(2);
const TRACKS = 100;

/** @param {() => unknown} action */
async function secondsOf(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

const home = mkdtempSync(join(tmpdir(), "paddock-"));
const browser = await launch(["--use-angle=swiftshader"]);
const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, reducedMotion: "reduce" });
const list = () => execFileSync(program, ["ls", game, "--scenes", "--all"], { maxBuffer: Infinity });
// The browser's own start is not the page's.
await page.waitForTimeout(1500);
// The first run fills the disk's cache.
list();
const floor = await secondsOf(list);

let bench;
const toList = await secondsOf(async () => {
  bench = await startWorkbench(program, home, [game]);
  await page.goto(bench.address);
  await page.waitForSelector(".card");
});
console.log(`Workbench/List: ${toList.toFixed(2)} s, ${(toList / floor).toFixed(1)} times ls --scenes`);

const toTrack = await secondsOf(async () => {
  await page.click(".card");
  await page.waitForSelector("[data-state=ready]");
  // Reading a pixel waits for the drawing to end.
  await page.$eval("canvas", (canvas) => {
    const gl = canvas.getContext("webgl2");
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  });
});
console.log(`Workbench/Track: ${toTrack.toFixed(2)} s`);
await browser.close();

/** @param {string} path */
const get = async (path) => (await fetch(bench.address + path)).text();
const { total } = JSON.parse(await get("files?q=."));
console.log(`Workbench/Search: ${(await secondsOf(() => get("files?q=e"))).toFixed(3)} s among ${total} entries`);
const tracks = JSON.parse(await get("scenes?q=tracks/")).scenes.filter((scene) => !scene.is_sky);
for (const track of tracks.slice(0, TRACKS)) await Promise.all([get(`card?id=${track.id}`), get(track.page)]);
const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${bench.server.pid}/status`, "utf8"))[1];
console.log(
  `Workbench/Memory: ${Math.round((peak * 1024) / 1e6)} MB at its peak, after ${Math.min(tracks.length, TRACKS)} tracks`,
);
bench.server.kill();
rmSync(home, { recursive: true });
