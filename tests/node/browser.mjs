// Chromium, for the scripts that open a report. They exit with 77 if there is none.
import { existsSync } from "node:fs";
import { chromium } from "playwright-core";

/**
 * @param {string[]} [more] Further arguments.
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch(more = []) {
  const executablePath = process.env.PADDOCK_CHROMIUM ?? "/usr/bin/chromium";
  if (!existsSync(executablePath)) process.exit(77);
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", ...more] });
}

/**
 * Notes whatever a page should never do.
 * @param {import("playwright-core").Page} page
 * @param {string} [site] How every address that it asks for must begin.
 * @returns {string[]}
 */
export function watchForProblems(page, site = "file:") {
  /** @type {string[]} */
  const problems = [];
  page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "requestfailed",
    (request) => request.failure()?.errorText.includes("ABORTED") || problems.push(request.url()),
  );
  page.on("request", (request) => request.url().startsWith(site) || problems.push(request.url()));
  return problems;
}
