import { scenesScreen } from "./cards";
import { filesScreen, searchScreen } from "./files";
import { modScreen } from "./mod";
import { type Content, errorBox, find, findAll } from "./parts";
import { Selection } from "./selection";
import type { Fields } from "./server";
import { onState, state } from "./state";
import { welcomeScreen } from "./welcome";

const SCREENS = new Map<string, (fields: Fields) => Content[] | Promise<Content[]>>([
  ["open", welcomeScreen],
  ["scenes", scenesScreen],
  ["files", filesScreen],
  ["search", searchScreen],
  ["mod", modScreen],
]);

let latest = 0;
let shownPlace = "";

/** Drawing the same list again keeps its scroll and the keyboard's place in it. */
function show(content: Content[], place: string): void {
  const main = find("main");
  const hadFocus = main.contains(document.activeElement);
  const scrolled = main.querySelector(".files")?.scrollTop ?? 0;
  main.replaceChildren(...content);
  const chosen = main.querySelector<HTMLElement>(".files [aria-current]");
  if (place === shownPlace) main.querySelector(".files")?.scrollTo(0, scrolled);
  else scrollTo(0, 0);
  if (place !== shownPlace) chosen?.scrollIntoView({ block: "nearest" });
  // In a narrow window the file is shown above the list.
  if (chosen) main.querySelector(".side h2")?.scrollIntoView({ block: "nearest" });
  if (hadFocus) (chosen ?? main).focus({ preventScroll: true });
  shownPlace = place;
}

async function draw(): Promise<void> {
  const fields = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = !state().game ? "open" : SCREENS.has(fields.view) ? fields.view : "scenes";
  for (const tab of findAll("nav [data-view]")) tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  const search = find<HTMLInputElement>("#find");
  if (document.activeElement !== search) search.value = fields.q ?? "";
  const number = ++latest;
  find("main").ariaBusy = "true";
  const content = await Promise.resolve(SCREENS.get(view)?.(fields) ?? []).catch((error: unknown) => [errorBox(error)]);
  if (number !== latest) return;
  find("main").ariaBusy = null;
  show(content, JSON.stringify([view, fields.folder, fields.q]));
}

/** The address says which screen is shown, so Back and bookmarks work. */
export function showScreens(): void {
  window.addEventListener("hashchange", draw);
  onState((before) => {
    if (before && before.game !== state().game) Selection.clearAll();
    if (before?.revision !== state().revision || before.mod !== state().mod) void draw();
  });
}
