// time-viewer.mjs PAGE...: times each page of a report until its 3D view has been drawn, under software WebGL, in a browser
// that has drawn nothing before. The floor is a page that only clears a canvas.
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.mjs";

const FLOOR =
  "data:text/html,<canvas data-state=ready></canvas><script>document.querySelector('canvas').getContext('webgl2').clear(16384)</script>";

/** @param {string} address */
async function secondsToDraw(address) {
  const browser = await launch(["--use-angle=swiftshader"]);
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  // The browser's own start is not the page's.
  await page.waitForTimeout(1500);
  await page.goto(address, { waitUntil: "commit" });
  const ms = await page.waitForFunction(
    () => {
      if (!document.querySelector("[data-state=ready]")) return false;
      // Reading a pixel waits for the drawing to end.
      const gl = document.querySelector("canvas")?.getContext("webgl2");
      gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      return performance.now();
    },
    null,
    { polling: 10 },
  );
  const seconds = Number(await ms.jsonValue()) / 1000;
  await browser.close();
  return seconds;
}

for (const path of process.argv.slice(2)) {
  const [ours, floor] = [await secondsToDraw(pathToFileURL(path).href), await secondsToDraw(FLOOR)];
  console.log(
    `FirstDraw/${basename(path, ".html")}: ${ours.toFixed(2)} s, ${(ours / floor).toFixed(1)} times the floor`,
  );
}
