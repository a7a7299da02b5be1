// check-words.mjs SOURCE: prints each text of the workbench that a language lacks, or has with other placeholders, and fails if
// there is any.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string} folder */
const filesIn = (folder) =>
  readdirSync(join(process.argv[2], folder)).map((name) => ({
    name,
    text: readFileSync(join(process.argv[2], folder, name), "utf8"),
  }));
/** @param {string} text */
const placeholdersOf = (text) => (text.match(/\{\d\}/g) ?? []).sort().join();

const said = filesIn("tools/workbench/page").flatMap(({ text }) => [...text.matchAll(/\bsay\(\s*"([^"]+)"/g)]);
const controls = filesIn("exporters/paddock/report/templates").flatMap(({ text }) => [
  ...text.matchAll(/>([A-Z][^<>{}]+)<\/(?:button|label|option|h2|h3|span)>/g),
]);
const texts = new Set([...said, ...controls].map((match) => match[1].trim()));
const faults = filesIn("tools/workbench/languages").flatMap(({ name, text }) => {
  const words = JSON.parse(text);
  const isWrong = (english) => !words[english] || placeholdersOf(words[english]) !== placeholdersOf(english);
  return [...texts].filter(isWrong).map((english) => `${name}: ${english}`);
});
console.log(faults.join("\n"));
process.exit(faults.length === 0 && texts.size > 0 ? 0 : 1);
