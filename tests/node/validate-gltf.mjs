// Runs the Khronos validator on each file given. Prints its errors and warnings, and fails if there are any.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import validator from "gltf-validator";

const files = process.argv.slice(2);
process.exitCode = files.length > 0 ? 0 : 1;
for (const file of files) {
  const report = await validator.validateBytes(new Uint8Array(await readFile(file)), {
    maxIssues: 0,
    // A PNG or JPEG that is passed through keeps the game's own colour chunks.
    ignoredIssues: ["IMAGE_FEATURES_UNSUPPORTED"],
    externalResourceFunction: async (/** @type {string} */ uri) =>
      new Uint8Array(await readFile(join(dirname(file), decodeURIComponent(uri)))),
  });
  for (const issue of report.issues.messages.filter((message) => message.severity <= 1).slice(0, 10)) {
    console.log(`${file}: ${issue.code} at ${issue.pointer}: ${issue.message}`);
    process.exitCode = 1;
  }
}
