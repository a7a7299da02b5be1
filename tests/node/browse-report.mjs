// browse-report.mjs INDEX QUERY: searches a report in Chromium, opens the first match, sorts its census, and prints
// what it saw. Exits with 77 if there is no browser.
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [index, query] = process.argv.slice(2);
const executablePath = process.env.PADDOCK_CHROMIUM ?? "/usr/bin/chromium";
if (!existsSync(executablePath)) process.exit(77);

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
/** @type {string[]} */
const problems = [];
page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
page.on("pageerror", (error) => problems.push(error.message));
page.on("requestfailed", (request) => request.failure()?.errorText.includes("ABORTED") || problems.push(request.url()));
page.on("request", (request) => request.url().startsWith("file:") || problems.push(request.url()));

await page.goto(pathToFileURL(index).href);
await page.fill("#search", query);
const count = await page.textContent("#count");
await page.click(".card:visible");
await page.waitForURL(/scenes/);
await page.getByRole("button", { name: "Faces" }).click();
const census = page.locator("table", { hasText: "Material" });
const seen = {
  count,
  title: await page.textContent("h1"),
  picture_widths: await page.$$eval("img", (images) => images.map((image) => image.naturalWidth)),
  gates: await page.locator(".gates path").count(),
  sorted_faces: (await census.locator("td:nth-child(6)").allTextContents()).map((text) => Number(text.replace(/,/g, ""))),
  problems,
};
console.log(JSON.stringify(seen));
await browser.close();
