// validate-json.mjs SCHEMA FILE...: checks each file against a JSON Schema, which may refer to those beside it.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import Ajv from "ajv";

/** @param {string} path */
const read = (path) => JSON.parse(readFileSync(path, "utf8"));

const [schema, ...files] = process.argv.slice(2);
const ajv = new Ajv({ allowUnionTypes: true });
for (const name of readdirSync(dirname(schema)).filter((entry) => entry.endsWith(".schema.json"))) {
  ajv.addSchema(read(join(dirname(schema), name)), name);
}
process.exitCode = files.length > 0 ? 0 : 1;
for (const file of files) {
  if (ajv.validate(basename(schema), read(file))) continue;
  console.log(`${file}: ${JSON.stringify(ajv.errors)}`);
  process.exitCode = 1;
}
