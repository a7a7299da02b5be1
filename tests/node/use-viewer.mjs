// use-viewer.mjs PAGE VIEW...: opens a scene's 3D view in Chromium at each of those addresses and clicks its middle. Then it
// tries the controls, and prints what it saw.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { launch, watchForProblems } from "./browser.mjs";

const [path, ...views] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 500, height: 420 }, reducedMotion: "reduce" });
/** @type {Record<string, unknown>} */
const seen = { problems: watchForProblems(page) };

/** @param {string} selector */
const press = (selector) => page.dispatchEvent(selector, "click");
/** The canvas can be read only in the frame in which it is drawn, and a key that moves nothing asks for one. */
const picture = async () =>
  createHash("sha1")
    .update(
      await page.$eval(
        "canvas",
        (canvas) =>
          new Promise((resolve) => {
            for (const type of ["keydown", "keyup"])
              canvas.dispatchEvent(new KeyboardEvent(type, { code: "ShiftLeft" }));
            requestAnimationFrame(() => resolve(canvas.toDataURL()));
          }),
      ),
    )
    .digest("hex");

const faces = [];
for (const view of views) {
  await page.goto(`${pathToFileURL(path).href}#${view}`);
  await page.waitForSelector("[data-state=ready]");
  await page.click("canvas");
  const [names, values] = await Promise.all(["dt", "dd"].map((tag) => page.locator(`#face ${tag}`).allTextContents()));
  faces.push({
    ...Object.fromEntries(names.map((name, i) => [name, values[i]])),
    rule: await page.textContent("#face pre"),
    reach: await page.textContent("#face .reach"),
  });
}
seen.faces = faces;
await page.reload();
await page.waitForSelector("#face:visible");
seen.class_after_reload = await page.textContent("#face dd");

await page.goto(pathToFileURL(path).href + "#camera=orbit");
/** @type {string[]} */
const unchanged = [];
let before = await picture();
for (const control of [
  "[name=gates]",
  "[name=route]",
  "[name=grid]",
  "[name=markers]",
  "[name=sky]",
  "[name=fog]",
  "[name=invisible]",
  "[data-show=class]",
  "[data-show=tag]",
  "[data-show=collision]",
  "[data-camera=above]",
  "tr[data-row='0']",
]) {
  await press(`:is(#viewer, #census) ${control}`);
  if (before === (before = await picture())) unchanged.push(control);
}
seen.unchanged = unchanged;
await press("button[data-show=class]");
await page.goBack();
seen.back_restores = [await page.textContent("[data-show][aria-pressed=true]"), await page.locator("tr.lit").count()];

await press("[name=animation]");
before = await picture();
await page.waitForTimeout(300);
seen.animates = before !== (await picture());
await press("[name=animation]");

await press("button[data-camera=fly]");
const address = page.url();
await page.keyboard.down("w");
await page.waitForURL((url) => url.href !== address);
await page.keyboard.up("w");
await press("button[data-camera=ride]");
await page.waitForURL(/ridden=0\.\d*[1-9]/);

await press("#finding-1 .message");
await page.waitForSelector(".labels .pin.chosen");
seen.pin = await page.textContent(".labels .pin.chosen");
await press(".labels .pin.chosen");
seen.pin_leads_to = await page.getAttribute("tr.chosen", "id");
await press("button[data-camera=ride]");
seen.ride_has_finding = await page.evaluate(() => location.hash.includes("finding"));
await page.selectOption("[name=rows]", ".unclassified");
seen.unclassified_rows = await page.locator("#census tbody tr:visible").count();

// On a page that is scrolled, the wheel must lead to the surface under the pointer, and not through it.
await page.goto(`${pathToFileURL(path).href}#${views[0]}`);
await picture();
await page.locator("canvas").scrollIntoViewIfNeeded();
const frame = await page.locator("canvas").boundingBox();
/** @param {string} name */
const pointIn = (name) => new URLSearchParams(page.url().split("#")[1]).get(name).split(",").map(Number);
await page.mouse.click(frame.x + 40, frame.y + frame.height / 2 + 40);
// The driver learns of a new address a moment after the page has it.
await page.waitForURL(/point=/);
seen.under_pointer = pointIn("point");
await page.locator("canvas").scrollIntoViewIfNeeded();
const clicked = page.url();
await page.$eval("canvas", (canvas) => {
  const { x, y, height } = canvas.getBoundingClientRect();
  for (let notch = 0; notch < 40; ++notch)
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: -100, clientX: x + 40, clientY: y + height / 2 + 40 }));
});
await page.waitForURL((url) => url.href !== clicked);
seen.zoomed_eye = pointIn("eye");

before = await picture();
const loser = await page.evaluateHandle(() =>
  document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
);
await loser.evaluate((extension) => extension.loseContext());
await page.waitForSelector(".screen .view:visible");
await loser.evaluate((extension) => extension.restoreContext());
await page.waitForSelector("canvas:visible");
await page.waitForTimeout(200);
seen.context_comes_back = before === (await picture());
console.log(JSON.stringify(seen));
await browser.close();
