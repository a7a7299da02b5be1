// browse-report.mjs INDEX QUERY...: searches a report in Chromium without WebGL, opens the last query's first match, uses
// its maps and its census, goes back, and prints what it saw.
import { pathToFileURL } from "node:url";
import { launch, watchForProblems } from "./browser.mjs";

const [index, ...queries] = process.argv.slice(2);
const browser = await launch(["--disable-3d-apis"]);
const page = await browser.newPage();
/** @type {Record<string, unknown>} */
const seen = { problems: watchForProblems(page) };

await page.goto(pathToFileURL(index).href);
seen.gallery_scripts = await page.locator("script").count();
const searches = [];
for (const query of queries) {
  await page.fill("#search", query);
  searches.push([await page.textContent("#count"), await page.locator(".card:visible .match").first().textContent()]);
}
seen.searches = searches;
await page.click(".card:visible");
await page.waitForSelector("[data-state=failed]");
seen.title = await page.textContent("h1");
seen.picture_widths = await page
  .locator("img:visible")
  .evaluateAll((images) => images.map((image) => image instanceof HTMLImageElement && image.naturalWidth));
seen.gates = await page.locator(".gates path").count();

await page.click("[data-pin='2']");
seen.zoom = await page
  .locator(".sheet")
  .first()
  .evaluate((sheet) => sheet.getBoundingClientRect().width / sheet.clientWidth);
const mapTop = () => page.$eval("#maps", (maps) => Number(maps.style.getPropertyValue("--map-y")));
await page.locator(".map").first().press("+");
const top = await mapTop();
await page.keyboard.press(top > 0.2 ? "ArrowUp" : "ArrowDown");
seen.keys_move_the_map = Math.abs((await mapTop()) - top);
await page.click("#pin-2");
seen.chosen = await page.getAttribute("tr.chosen", "id");
await page.getByRole("button", { name: "z", exact: true }).click();
seen.sorted_z = (await page.locator("#findings td:nth-child(6)").allTextContents()).map(Number);
await page.getByRole("button", { name: "Faces", exact: true }).click();
seen.sorted_faces = (await page.locator("#census td:nth-child(6)").allTextContents()).map((text) =>
  Number(text.replace(/,/g, "")),
);

// Two jumps have been made within the page.
for (let step = 0; step < 2; ++step) await page.goBack();
seen.title_after_jumps = await page.textContent("h1");
await page.goBack();
seen.after_back = [await page.inputValue("#search"), await page.textContent("#count")];
console.log(JSON.stringify(seen));
await browser.close();
