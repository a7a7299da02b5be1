// picture-viewer.mjs PAGE PICTURE: saves a picture of the demo circuit's 3D view, after a click on the road.
import { pathToFileURL } from "node:url";
import { launch } from "./browser.mjs";

const [path, picture] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1180, height: 760 }, reducedMotion: "reduce" });
await page.goto(`${pathToFileURL(path).href}#eye=285,42,-105&target=400,5,-150`);
await page.waitForSelector("[data-state=ready]");
await page.click("canvas", { position: { x: 450, y: 360 } });
await page.locator("#viewer").screenshot({ path: picture, quality: 88 });
await browser.close();
