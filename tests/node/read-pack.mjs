// read-pack.mjs SCHEMA PACK: reads a plain pack with the reader that Kaitai Struct makes, and prints a summary.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import yaml from "js-yaml";
import compiler from "kaitai-struct-compiler";

const require = createRequire(import.meta.url);
const [schema, path] = process.argv.slice(2);
const sources = await compiler.compile("javascript", yaml.load(readFileSync(schema, "utf8")), null, false);
const generated = {};
new Function("exports", "require", sources["PaddockPack.js"])(generated, require);
const KaitaiStream = require("kaitai-struct/KaitaiStream");
const pack = new generated.PaddockPack(new KaitaiStream(new Uint8Array(readFileSync(path))));

const OWNED_BY_THE_PACK = 0xffffffff;
/** @type {(type: string, owner: number) => any} */
const section = (type, owner) => pack.sections.find((entry) => entry.type === type && entry.owner === owner);
/** @type {(type: string, owner: number) => any[]} */
const records = (type, owner) => section(type, owner).records.map((record) => record.body);
/** @type {(offset: number, owner: number) => string} */
const text = (offset, owner) => Buffer.from(section("STRS", owner).stored).subarray(offset).toString().split("\0")[0];

const scene = records("SCNS", OWNED_BY_THE_PACK).findIndex(
  (entry) => text(entry.id, OWNED_BY_THE_PACK) === "made-track",
);
const tables = pack.sections.filter((entry) => entry.stride > 1 && !entry.type.startsWith("X"));
console.log(
  JSON.stringify({
    scene: text(records("INFO", scene)[0].id, scene),
    faces: records("GRUP", scene).reduce((sum, group) => sum + group.faces.count, 0),
    nodes: records("NODE", scene).map((node) => text(node.name, scene)),
    gates: records("GATE", scene).map((gate) => text(gate.name, scene)),
    image_width: records("IMGS", OWNED_BY_THE_PACK)[records("MATL", scene)[0].image].width,
    misfits: tables.filter((entry) => entry.records[0].body._io?.pos !== entry.stride).map((entry) => entry.type),
  }),
);
