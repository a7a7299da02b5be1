import { startJob, titleOf } from "./jobs";
import { attempt, button, find, findAll, link, make, nameOf, screenOfEntry, styled } from "./parts";
import { addressOf, ask, ROOT, tell } from "./server";
import { onState, refreshState, state } from "./state";
import { say } from "./words";

interface Uses {
  id: string;
  entry: string;
  files: { name: string; path: string }[];
}

/** The 3D view numbers the faces by their verdicts, which a rule changes. */
function reload(): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  for (const name of ["face", "point", "row", "finding"]) fields.delete(name);
  history.replaceState(null, "", `#${fields}`);
  location.reload();
}

function offerToApplyRules(panel: HTMLElement): void {
  const apply = async (): Promise<void> => {
    const { rules } = JSON.parse(find("pre", panel).textContent) as { rules: object[] };
    await tell("add-rule", {}, JSON.stringify(rules[0]));
    await refreshState();
  };
  find(".advice", panel).remove();
  find("pre", panel).before(styled("div", "row", button(say("Apply this rule"), apply, true)));
}

function rulesRow(): HTMLElement {
  const save = Object.assign(link(addressOf("rules.json"), "button", say("Save the rules")), {
    download: "rules.json",
  });
  const undo = button(say("Undo the last rule"), () => tell("remove-rule").then(refreshState));
  return styled("div", "row rules", say("Your rules: {0}", state().rules), save, undo);
}

/** Until the 3D view has been drawn or has failed. */
function viewSettles(): Promise<unknown> {
  const viewer = document.querySelector<HTMLElement>("#viewer:not([data-state])");
  return new Promise((resolve) =>
    viewer ? new MutationObserver(resolve).observe(viewer, { attributeFilter: ["data-state"] }) : resolve(null),
  );
}

async function addUses(actions: HTMLElement): Promise<void> {
  // The answer needs a list of the whole game, which would hold the picture up.
  await viewSettles();
  const { id, entry, files } = await ask<Uses>("uses", {
    page: decodeURIComponent(location.pathname.slice(new URL(ROOT).pathname.length)),
  });
  actions.prepend(
    ...(document.querySelector("#maps") || id.startsWith("karts/")
      ? [button(say("Drive"), () => tell("drive", { id }), true)]
      : []),
    ...(["export", "edit", "check"] as const).map((kind) => button(titleOf(kind), () => startJob(kind, [id]))),
    ...(entry ? [link(screenOfEntry(entry), "button", say("Show its file"))] : []),
  );
  const paths = new Map(files.map(({ name, path }) => [name, path]));
  for (const cell of findAll("td[data-texture]")) {
    const name = cell.dataset.texture ?? "";
    const path = name && paths.get(name);
    if (path) cell.lastChild?.replaceWith(link(screenOfEntry(path), "", name));
  }
  const links = [...new Set(files.map((file) => file.path))].map((path) =>
    link(screenOfEntry(path), "button", nameOf(path)),
  );
  if (links.length > 0)
    find("main").append(
      make("h2", say("Files that it uses")),
      Object.assign(styled("div", "row", ...links), { translate: false }),
    );
}

/** Adds to one of the report's pages what only the workbench can do. */
export function extendScenePage(): void {
  const actions = Object.assign(styled("div", "row actions"), { translate: false });
  find("main > header").after(actions);
  findAll("#face").forEach(offerToApplyRules);
  void attempt(actions, () => addUses(actions));
  onState((before) => {
    if (!before && state().rules > 0) actions.after(rulesRow());
    if (before && before.game !== state().game) location.href = ROOT;
    else if (before && before.revision !== state().revision) reload();
  });
}
