import type { Vector3 } from "three";
import { find, make } from "../dom";
import { colorOf, type Group, type SceneData, tagOf } from "./data";

export function chip(scene: SceneData, name: string): HTMLElement {
  const dot = make("i");
  dot.style.background = colorOf(scene, name);
  return Object.assign(make("span", dot, name), { className: "chip" });
}

/** A rule's conditions are globs. */
const literal = (name: string): string => name.replace(/[\\*?[\]]/g, "\\$&");

function changesFor(scene: SceneData, group: Group): [string, object][] {
  const verdict = scene.verdicts[group.verdict];
  const isSolid = verdict.tag !== "none";
  const changes: [string, object][] = [
    [isSolid ? "not solid" : "solid", { solid: !isSolid }],
    [verdict.drawn ? "hidden" : "drawn", { drawn: !verdict.drawn }],
  ];
  for (const tag of ["ground", "wall"])
    if (tag !== verdict.tag) changes.push([`${tag}, whatever its slope`, { collision: tag }]);
  for (const name of scene.classes) if (name !== verdict.class) changes.push([`of class ${name}`, { class: name }]);
  return changes;
}

function showRule(panel: HTMLElement, scene: SceneData, group: Group): void {
  const material = scene.materials[scene.primitives[group.primitive].material];
  const changes = changesFor(scene, group);
  const choice = find<HTMLSelectElement>("select", panel);
  const onlyNode = find<HTMLInputElement>("input", panel);
  const text = find("pre", panel);
  const copy = find(".copy", panel);
  choice.replaceChildren(...changes.map(([label]) => make("option", label)));
  const update = (): void => {
    const match = {
      ...(material.absent
        ? { has_material: false }
        : { material: literal(material.name), material_id: material.id ?? undefined }),
      node: onlyNode.checked ? literal(scene.nodes[group.node].name) : undefined,
    };
    const set = changes[choice.selectedIndex][1];
    text.textContent = `{"version": 1, "rules": [\n {"match": ${JSON.stringify(match)},\n  "set": ${JSON.stringify(set)}}\n]}`;
    copy.textContent = "Copy";
  };
  choice.onchange = onlyNode.onchange = update;
  copy.onclick = () => {
    getSelection()?.selectAllChildren(text);
    navigator.clipboard.writeText(text.textContent).then(
      () => (copy.textContent = "Copied"),
      () => (copy.textContent = "Press Ctrl+C"),
    );
  };
  update();
}

/** Says what a face is and why, and offers a rule that would change it. */
export function describeFace(panel: HTMLElement, scene: SceneData, group: Group, point: Vector3): void {
  const material = scene.materials[scene.primitives[group.primitive].material];
  const verdict = scene.verdicts[group.verdict];
  const reasons = verdict.reasons.map(({ of, rule, guess }) =>
    make("div", make("small", `${of}: `), rule, guess ? " (a guess)" : " (no guess)"),
  );
  const facts: [string, ...(Node | string)[]][] = [
    ["Class", chip(scene, verdict.class)],
    [
      "Tag",
      verdict.tag === "none"
        ? `none: it is not solid${verdict.water ? ", but a sheet of water" : ""}`
        : chip(scene, tagOf(verdict)),
    ],
    ["Shown as", verdict.role !== "none" ? verdict.role : verdict.drawn ? "drawn" : "hidden"],
    ["Material", material.name + (material.id === null ? "" : ` #${material.id}`)],
    ["Texture", (material.texture || "none") + (material.missing ? " (not found)" : "")],
    ["Surface", material.surface || "none"],
    ["Node", scene.nodes[group.node].name],
    [
      "Position",
      point
        .toArray()
        .map((value) => value.toFixed(2))
        .join(", "),
    ],
    ["Rule", ...(reasons.length > 0 ? reasons : ["none: the file, or the default"])],
  ];
  find("dl", panel).replaceChildren(...facts.flatMap(([name, ...value]) => [make("dt", name), make("dd", ...value)]));
  showRule(panel, scene, group);
}
