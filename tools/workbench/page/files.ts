import { gallery, titleOfScene } from "./cards";
import { upload } from "./changing";
import { startJob, titleOf } from "./jobs";
import {
  acceptDrops,
  attempt,
  button,
  type Content,
  errorBox,
  folderOf,
  link,
  linesBox,
  make,
  nameOf,
  pickFile,
  screenAt,
  sizeText,
  styled,
} from "./parts";
import { preview } from "./preview";
import { chosenFiles } from "./selection";
import { ask, type Fields, ROOT, type Scene } from "./server";
import { refreshState, state } from "./state";
import { say } from "./words";

interface Row {
  path: string;
  size: number;
  /** 0 for a file. */
  files: number;
}

interface Listing {
  rows: Row[];
  total: number;
  failures: string[];
}

const SCENES_IN_A_SEARCH = 10;

/** What came of the last replacement. It outlives the screen, which is drawn anew when the mod changes. */
let outcome: { path: string; boxes: HTMLElement[] } | undefined;

async function replace(path: string, file: File | undefined, screen: Fields): Promise<void> {
  try {
    const remarks = file && (await upload("replace", file, { path }));
    if (!remarks) return;
    const done = styled(
      "p",
      "notice",
      say("It is replaced in the mod."),
      " ",
      link(screenAt({ view: "mod" }), "link", say("Show the changes")),
    );
    outcome = { path, boxes: [done, ...linesBox("notice", say("Notes"), remarks)] };
  } catch (error) {
    outcome = { path, boxes: [errorBox(error)] };
  }
  await refreshState();
  location.href = screenAt({ ...screen, entry: path });
  window.dispatchEvent(new HashChangeEvent("hashchange"));
}

async function listUsers(path: string, place: HTMLElement): Promise<void> {
  for (let isFirst = true; isFirst || place.isConnected; isFirst = false) {
    const { scenes, done, total } = await ask<{ scenes: Scene[]; done: number; total: number }>("users", { path });
    const note =
      done < total ? say("Looking: {0} of {1}", done, total) : scenes.length > 0 ? "" : say("No scene uses it.");
    const links = scenes.map((scene) =>
      link(ROOT + scene.page, "button", titleOfScene(scene), " ", make("small", nameOf(scene.id))),
    );
    place.replaceChildren(...links, make("small", note));
    if (done === total) return;
  }
}

async function entryPanel(screen: Fields): Promise<HTMLElement> {
  const path = screen.entry;
  if (!path)
    return styled(
      "div",
      "side idle dim",
      say("Choose a file to see it. Drop a file of your own on it to replace it in your mod."),
    );
  const users = styled("div", "row users");
  const panel = styled(
    "section",
    "side",
    make("h2", nameOf(path)),
    link(screenAt({ view: "files", folder: folderOf(path), entry: path }), "link path", folderOf(path)),
    styled(
      "div",
      "row",
      button(say("Replace…"), async () => replace(path, await pickFile(), screen), true),
      ...(["extract", "convert"] as const).map((kind) => button(titleOf(kind), () => startJob(kind, [path]))),
    ),
    ...(outcome?.path === path ? outcome.boxes : []),
    await preview({ path }).catch(errorBox),
    make("h3", say("Scenes that use it")),
    users,
  );
  acceptDrops(panel, (file) => replace(path, file, screen));
  void attempt(users, () => listUsers(path, users));
  return panel;
}

function rowOf({ path, size, files }: Row, screen: Fields): HTMLElement {
  const isFolder = files > 0;
  const name = link(
    screenAt(isFolder ? { view: "files", folder: path } : { ...screen, entry: path }),
    isFolder ? "folder" : "",
    nameOf(path),
  );
  if (screen.q) name.append(make("small", folderOf(path)));
  if (path === screen.entry) name.ariaCurrent = "true";
  const figures = isFolder ? `${files.toLocaleString()} · ${sizeText(size)}` : sizeText(size);
  const row = make(
    "li",
    chosenFiles.checkbox(isFolder ? `${path}/` : path, nameOf(path)),
    name,
    make("small", figures),
  );
  if (!isFolder) acceptDrops(row, (file) => replace(path, file, screen));
  return row;
}

/** How many rows of which list were last shown, so that choosing a file further down keeps them. */
let extent = { list: "", rows: 0 };

async function fileList(screen: Fields): Promise<{ parts: Content[]; total: number }> {
  const fields = { path: screen.folder ?? "", q: screen.q ?? "" };
  const list = styled("ul", "list panel files");
  const loadMore = async (): Promise<Listing> => {
    const listing = await ask<Listing>("files", { ...fields, from: String(list.childElementCount) });
    list.append(...listing.rows.map((row) => rowOf(row, screen)));
    more.hidden = list.childElementCount >= listing.total;
    extent = { list: JSON.stringify(fields), rows: list.childElementCount };
    return listing;
  };
  const more = button(say("Show more"), loadMore);
  const wanted = extent.list === JSON.stringify(fields) ? extent.rows : 0;
  const { total, failures } = await loadMore();
  while (!more.hidden && list.childElementCount < wanted) await loadMore();
  const selectAll = button(say("Select all"), async () => {
    while (!more.hidden) await loadMore();
    chosenFiles.set(
      [...list.querySelectorAll("input")].map((box) => box.value),
      true,
    );
  });
  const parts =
    total > 0 ? [list, styled("div", "row", more, selectAll)] : [styled("p", "dim", say("There are none."))];
  return { parts: [...parts, ...linesBox("error", say("Damaged or unreadable"), failures)], total };
}

export async function filesScreen(screen: Fields): Promise<Content[]> {
  const parts = screen.folder ? screen.folder.split("/") : [];
  const crumbs = [state().name, ...parts].flatMap((name, depth) => [
    depth > 0 ? " / " : "",
    link(screenAt({ view: "files", folder: parts.slice(0, depth).join("/") }), "", name),
  ]);
  const [files, panel] = await Promise.all([fileList(screen), entryPanel(screen)]);
  return [styled("h1", "crumbs", ...crumbs), styled("div", "split", make("div", ...files.parts), panel)];
}

export async function searchScreen(screen: Fields): Promise<Content[]> {
  const [{ scenes }, files, panel] = await Promise.all([
    ask<{ scenes: Scene[] }>("scenes", { q: screen.q }),
    fileList(screen),
    entryPanel(screen),
  ]);
  return [
    make("h2", say("Scenes found: {0}", scenes.length)),
    ...gallery(scenes, SCENES_IN_A_SEARCH),
    make("h2", say("Files found: {0}", files.total)),
    styled("div", "split", make("div", ...files.parts), panel),
  ];
}
