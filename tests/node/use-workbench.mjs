// use-workbench.mjs PADDOCK HOME GAME QUERY PICTURE [SHOTS]: in Chromium, opens the game, finds a texture, replaces it with
// the picture, looks at it on its track, writes the archives to HOME/repacked, and prints what it saw. With a folder for
// SHOTS, it saves a picture of each screen there. PADDOCK_LOCALE and PADDOCK_WIDTH set the browser's language and width.
import { once } from "node:events";
import { copyFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { launch, watchForProblems } from "./browser.mjs";
import { startWorkbench } from "./workbench.mjs";

const [program, home, game, query, picture, shots] = process.argv.slice(2);
const browser = await launch();
let { server, address } = await startWorkbench(program, home);
const viewport = { width: Number(process.env.PADDOCK_WIDTH ?? 1280), height: 800 };
const page = await browser.newPage({ viewport, reducedMotion: "reduce", locale: process.env.PADDOCK_LOCALE ?? "en" });
const problems = watchForProblems(page, "http://127.0.0.1:");
/** @type {Record<string, unknown>} */
const seen = { problems };

/** @param {string} name */
async function look(name) {
  if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
    problems.push(`${name} is too wide`);
  if (!shots) return;
  await page.waitForTimeout(600);
  await page.screenshot({ path: join(shots, `${name}.png`) });
}

/** @param {string} folder */
async function chooseFolder(folder) {
  await page.fill("dialog [name=folder]", folder);
  await page.keyboard.press("Enter");
}

/** The share of the 3D view that is as magenta as the picture. A key that moves nothing asks for a frame to read. */
async function magentaShare() {
  await page.waitForSelector("[data-state=ready]");
  return page.$eval("canvas", async (canvas) => {
    for (const type of ["keydown", "keyup"]) canvas.dispatchEvent(new KeyboardEvent(type, { code: "ShiftLeft" }));
    await new Promise(requestAnimationFrame);
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4) count += Math.min(data[i], data[i + 2]) > 2 * data[i + 1] + 40 ? 4 : 0;
    return count / data.length;
  });
}

await page.goto(address);
await page.waitForSelector(".welcome");
seen.language = await page.getAttribute("html", "lang");
await look("welcome");
await page.click(".welcome .main");
await chooseFolder(join(home, "nothing here"));
seen.wrong_folder = await page.textContent("dialog .error");
await look("folder");
await chooseFolder(game);
await page.waitForSelector(".card img[src]");
seen.first_card = await page.textContent(".card b");
await page.check(".tile input");
await look("scenes");
await page.click("#selection button:last-child");

await page.keyboard.press("/");
await page.keyboard.type(query.normalize("NFD"));
await page.click(".files a");
await page.waitForSelector(".picture");
const entry = page.url();
await page.waitForSelector(".users a");
await look("search");
await page.click(".users a");
seen.before = await magentaShare();
const track = page.url().split("#")[0];
await page.waitForSelector("td[data-texture] a");
await page.locator("td[data-texture] a", { hasText: query }).first().click();
seen.leads_back = await page.textContent(".side h2");

await page.goto(entry);
const chooser = page.waitForEvent("filechooser");
await page.click(".side .main");
await (await chooser).setFiles(picture);
await chooseFolder(game);
seen.mod_in_game = await page.textContent("dialog .error");
await chooseFolder(join(home, "my mod"));
await page.waitForSelector(".side p.notice");
await look("replaced");

// Nothing that it has confirmed may be lost.
server.kill("SIGKILL");
await page.goto("about:blank");
const firstAddress = address;
({ server, address } = await startWorkbench(program, home));
problems.splice(0, Infinity, ...problems.filter((problem) => !problem.startsWith(firstAddress)));
await page.goto(address);
await page.click(".welcome .list button");
await page.waitForSelector(".card");
await page.goto(track.replace(firstAddress, address));
seen.after = await magentaShare();
await look("track");

// Another program takes the file away, and brings it back.
const saved = readdirSync(join(home, "my mod"), { recursive: true }).find((path) => path.endsWith(".png"));
let loading = page.waitForEvent("load");
rmSync(join(home, "my mod", saved));
await loading;
seen.follows = await magentaShare();
loading = page.waitForEvent("load");
copyFileSync(picture, join(home, "my mod", saved));
await loading;

await page.waitForSelector("[data-state=ready]");
await page.click("button[data-camera=ride]");
await page.click(".ride button");
const { width, height } = await page.locator("canvas").boundingBox();
await page.click("canvas", { position: { x: width / 2, y: height * 0.72 } });
const figures = await page.textContent(".figures");
await look("face");
loading = page.waitForEvent("load");
await page.click("#face .main");
await loading;
seen.rule_applies = figures !== (await page.textContent(".figures"));
const download = page.waitForEvent("download");
await page.click(".rules a");
await (await download).saveAs(join(home, "rules.json"));

await page.click("nav [data-view=mod]");
await page.waitForSelector(".pair > :last-child .picture");
seen.changes = await page.locator(".change h2").allTextContents();
await page.click("main .main");
await chooseFolder(join(home, "repacked"));
seen.repacked = await page.textContent("#job .outcome");
await look("mod");
await page.click("#job button");
await page.click(".change button");
await page.waitForSelector(".change", { state: "detached" });

await page.click("nav [data-view=files]");
await page.click(".files .folder");
await look("files");
await page.selectOption("[name=language]", "zh");
await page.waitForSelector("html[lang=zh-Hans] .files");
seen.in_chinese = await page.textContent("nav [data-view=files]");
const ended = once(server, "exit");
await page.click("nav button");
[seen.status] = await ended;
seen.problems = problems.filter((problem) => !problem.includes("/state?") && !problem.startsWith("data:"));
console.log(JSON.stringify(seen));
await browser.close();
