// picture-workbench.mjs PADDOCK FOLDER: saves the manual's pictures of the workbench, with the demo game.
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { launch } from "./browser.mjs";
import { startWorkbench } from "./workbench.mjs";

const [program, folder] = process.argv.slice(2);
const home = mkdtempSync("/tmp/home-");
const { server, address } = await startWorkbench(program, home);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, locale: "en" });
/** @param {string} name */
async function save(name) {
  await page.waitForSelector("img:not([src])", { state: "detached" });
  await page.waitForTimeout(500);
  await page.screenshot({ path: join(folder, name), quality: 85 });
}

await page.goto(address);
await page.getByText("Try the demo game").click();
await page.waitForSelector(".card");
await page.fill("#find", "e");
await page.waitForSelector(".files");
await save("workbench.jpg");
await page.goto("about:blank");
await page.goto(`${address}#view=search&q=meadow&entry=Data/theme_/meadow/texture/나무다리.tga`);
await page.waitForSelector(".users a");
await page.setViewportSize({ width: 1280, height: 940 });
// It would show the temporary folder.
await page.$eval(".preview > small:last-child", (source) => source.remove());
await page.evaluate(() => scrollTo(0, 0));
await save("workbench-files.jpg");
await browser.close();
server.kill();
rmSync(home, { recursive: true });
