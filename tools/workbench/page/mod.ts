import { pictureOfScene } from "./cards";
import { chooseModFolder, upload } from "./changing";
import { startJob, titleOf } from "./jobs";
import {
  acceptDrops,
  attempt,
  button,
  type Content,
  errorBox,
  link,
  linesBox,
  make,
  nameOf,
  pickFile,
  screenOfEntry,
  styled,
} from "./parts";
import { preview } from "./preview";
import { ask, tell } from "./server";
import { refreshState, state } from "./state";
import { say } from "./words";

interface Change {
  path: string;
  change: "added" | "removed" | "changed";
  differences: string[];
  more: number;
  /** The mod's file that it comes from, if it has one of its own. */
  file: string;
  scene?: string;
}

interface Changes {
  items: Change[];
  files: string[];
  shared: string[];
  failures: string[];
  remarks: string[];
}

const undoButton = (file: string): HTMLElement => button(say("Undo"), () => tell("undo", { file }).then(refreshState));

/** It is filled when it comes into sight, as a mod may have thousands. */
function sideOf(change: Change, side: "before" | "after"): HTMLElement {
  const box = make("div", make("b", side === "before" ? say("Before") : say("After")));
  const fill = async (): Promise<Content> => {
    if (change.change === (side === "before" ? "added" : "removed")) return styled("p", "dim", say("It is not there."));
    if (change.scene) return Object.assign(pictureOfScene({ id: change.scene, side }), { className: "view" });
    return preview({ path: change.path, side }, true).catch(errorBox);
  };
  const observer = new IntersectionObserver(async (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    box.append(await fill());
  });
  observer.observe(box);
  return box;
}

function changeBox(change: Change): HTMLElement {
  const lines = [...change.differences, ...(change.more > 0 ? [say("And {0} more", change.more)] : [])];
  const kinds = { added: say("added"), removed: say("removed"), changed: say("changed") };
  return styled(
    "section",
    "change",
    make(
      "header",
      make("h2", link(screenOfEntry(change.path), "link", change.path)),
      make("p", kinds[change.change]),
      change.file
        ? undoButton(change.file)
        : make("small", say("It comes with another file or with another's mod, and is undone with that.")),
    ),
    make("ul", ...lines.map((line) => make("li", line))),
    styled("div", "pair", sideOf(change, "before"), sideOf(change, "after")),
  );
}

function fileList(heading: string, files: string[], labelOf: (file: string) => string): Content[] {
  const rows = files.map((file) => make("li", styled("span", "plain", labelOf(file)), undoButton(file)));
  return files.length > 0 ? [make("h2", heading), styled("ul", "list panel", ...rows)] : [];
}

function actions(changes: Changes | undefined): HTMLElement {
  const addShared = (file: File | undefined) => file && upload("add-shared", file).then(refreshState);
  const scenes = changes?.items.flatMap((change) => change.scene ?? []) ?? [];
  const needChanges = [
    button(titleOf("repack"), () => startJob("repack"), true),
    button(titleOf("share"), () => startJob("share")),
    button(titleOf("check"), () => startJob("check", scenes)),
    button(say("Drive"), () => tell("drive", { id: scenes.find((id) => !id.endsWith(".sky")) ?? "" })),
  ];
  for (const each of needChanges) each.disabled = !changes?.items.length;
  const row = styled(
    "div",
    "row",
    ...needChanges,
    button(say("Apply a friend's .pdkmod…"), async () => addShared(await pickFile(".pdkmod"))),
  );
  acceptDrops(row, (file) => attempt(row, () => addShared(file)));
  return row;
}

export async function modScreen(): Promise<Content[]> {
  const { mod } = state();
  const heading = make(
    "header",
    make("h1", say("Mod")),
    styled("p", "path", mod),
    button(mod ? say("Another folder…") : say("Choose a folder…"), chooseModFolder),
  );
  const advice = styled(
    "p",
    "dim",
    say(
      "Drop a picture, a sound, XML or a .glb on one of the game's files, and it goes into the mod. What Blender saves into the mod's folder shows here too.",
    ),
  );
  if (!mod) return [heading, advice, actions(undefined)];
  let changes: Changes;
  try {
    changes = await ask<Changes>("changes");
  } catch (error) {
    return [heading, errorBox(error)];
  }
  const used = new Set(changes.items.map((change) => change.file));
  return [
    heading,
    actions(changes),
    ...linesBox("error", say("The game cannot take all of it"), changes.failures),
    ...(changes.items.length > 0 ? changes.items.map(changeBox) : [advice]),
    ...fileList(say("Mods of others"), changes.shared, nameOf),
    ...fileList(
      say("Other files in the mod's folder"),
      changes.files.filter((file) => !used.has(file)),
      String,
    ),
    ...linesBox("notice", say("Notes"), changes.remarks),
    styled("p", "dim", say("Undo deletes nothing. It moves the file into the folder .undone, inside the mod's.")),
  ];
}
