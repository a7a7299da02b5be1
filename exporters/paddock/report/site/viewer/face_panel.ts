import type { Vector3 } from "three";
import { find, make } from "../dom";
import { colorOf, type Group, type SceneData, tagOf } from "./data";

export function chip(scene: SceneData, name: string): HTMLElement {
  const dot = make("i");
  dot.style.background = colorOf(scene, name);
  return Object.assign(make("span", dot, name), { className: "chip" });
}

/** A game's own name for something. */
const own = (name: string): HTMLElement => Object.assign(make("span", name), { translate: false });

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

/** How many faces a rule for this group's material would take, by their tags. */
function reachOf(scene: SceneData, clicked: Group, onlyNode: boolean, onlyWalls: boolean): Map<string, number> {
  const keyOf = (group: Group): string => {
    const { name, absent, id } = scene.materials[scene.primitives[group.primitive].material];
    return JSON.stringify([absent, absent || name, id, onlyNode && scene.nodes[group.node].name]).toLowerCase();
  };
  const reach = new Map<string, number>();
  const wanted = keyOf(clicked);
  for (const group of scene.groups) {
    const { tag } = scene.verdicts[group.verdict];
    if (keyOf(group) === wanted && (!onlyWalls || tag === "wall")) reach.set(tag, (reach.get(tag) ?? 0) + group.faces);
  }
  return reach;
}

function showRule(panel: HTMLElement, scene: SceneData, group: Group): void {
  const material = scene.materials[scene.primitives[group.primitive].material];
  const changes = changesFor(scene, group);
  const choice = find<HTMLSelectElement>("select", panel);
  const [onlyNode, onlyWalls] = ["node", "walls"].map((name) => find<HTMLInputElement>(`[name=${name}]`, panel));
  // A kerb often shares its material with the ground beside it.
  onlyWalls.checked = scene.verdicts[group.verdict].tag === "wall" && reachOf(scene, group, false, false).has("ground");
  onlyWalls.closest("label")?.toggleAttribute("hidden", !onlyWalls.checked);
  const text = find("pre", panel);
  const copy = find(".copy", panel);
  choice.replaceChildren(...changes.map(([label]) => make("option", label)));
  const update = (): void => {
    const match = {
      ...(material.absent
        ? { has_material: false }
        : { material: literal(material.name), material_id: material.id ?? undefined }),
      node: onlyNode.checked ? literal(scene.nodes[group.node].name) : undefined,
      ...(onlyWalls.checked && { facing: "wall", solid: true }),
    };
    const counts = [...reachOf(scene, group, onlyNode.checked, onlyWalls.checked)].map(([tag, faces]) =>
      make("span", " ", make("b", faces.toLocaleString("en")), " ", make("span", tag === "none" ? "not solid" : tag)),
    );
    find(".reach", panel).replaceChildren(make("span", "Faces that it takes:"), ...counts);
    const set = changes[choice.selectedIndex][1];
    text.textContent = `{"version": 1, "rules": [\n {"match": ${JSON.stringify(match)},\n  "set": ${JSON.stringify(set)}}\n]}`;
    copy.textContent = "Copy";
  };
  choice.onchange = onlyNode.onchange = onlyWalls.onchange = update;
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
    ["Solid", verdict.tag === "none" ? "no: karts pass through it" : "yes"],
    ["Tag", tagOf(verdict) === "none" ? "none" : chip(scene, tagOf(verdict))],
    ["Shown as", verdict.role !== "none" ? verdict.role : verdict.drawn ? "drawn" : "hidden"],
    ["Material", own(material.name + (material.id === null ? "" : ` #${material.id}`))],
    ["Texture", material.texture ? own(material.texture) : "none", material.missing ? " (not found)" : ""],
    ["Surface", material.surface ? own(material.surface) : "none"],
    ["Node", own(scene.nodes[group.node].name)],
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
