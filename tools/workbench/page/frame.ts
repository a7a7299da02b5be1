import { jobPanel } from "./jobs";
import { button, errorBox, find, link, make, screenAt, styled } from "./parts";
import { selectionPanel } from "./selection";
import { ROOT, tell } from "./server";
import { followState, onState, state } from "./state";
import { language, LANGUAGES, say } from "./words";

const TYPING_PAUSE = 150;

function languageSwitch(): HTMLElement {
  const choice = make(
    "select",
    ...Object.entries(LANGUAGES).map(([code, { name }]) => new Option(name, code, false, code === language)),
  );
  Object.assign(choice, { name: "language", ariaLabel: say("Language") });
  choice.addEventListener("change", () => tell("language", { code: choice.value }).then(() => location.reload()));
  return choice;
}

/** On a scene's page it waits for Enter, since a search leaves that page. */
function searchForm(isLive: boolean): HTMLElement {
  const field = Object.assign(styled("input", "field"), { id: "find", type: "search", autocomplete: "off" });
  field.placeholder = field.ariaLabel = say("Search scenes and files");
  const search = (): void => {
    const address = screenAt(field.value.trim() ? { view: "search", q: field.value.trim() } : { view: "scenes" });
    location[location.hash.includes("view=search") ? "replace" : "assign"](address);
  };
  let timer = 0;
  field.addEventListener("input", () => {
    clearTimeout(timer);
    if (isLive) timer = window.setTimeout(search, TYPING_PAUSE);
  });
  window.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    field.select();
  });
  const form = Object.assign(make("form", field), { role: "search" });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  return form;
}

async function quit(): Promise<void> {
  await tell("quit");
  document.body.replaceChildren(
    make("main", styled("div", "welcome", make("h1", say("Paddock has stopped. You can close this page.")))),
  );
}

/** What every screen has around it, and a scene's page too. */
export function addFrame(isScenePage: boolean): void {
  document.documentElement.lang = LANGUAGES[language].tag;
  const tab = (view: string, label: string): HTMLElement => {
    const element = link(screenAt({ view }), "", label);
    element.dataset.view = view;
    return element;
  };
  const [count, game] = [styled("span", "count"), tab("open", "")];
  const needGame = [
    tab("scenes", say("Scenes")),
    tab("files", say("Files")),
    tab("mod", say("Mod")),
    searchForm(!isScenePage),
  ];
  needGame[2].append(count);
  const bar = Object.assign(find("nav"), { className: "bar", translate: false });
  bar.replaceChildren(
    link(ROOT, "", make("b", "Paddock")),
    ...needGame,
    game,
    languageSwitch(),
    button(say("Quit"), quit),
  );
  onState(() => {
    for (const part of needGame) part.hidden = !state().game;
    game.textContent = state().game ? say("Game: {0}", state().name) : "";
    game.title = state().game;
    Object.assign(count, { textContent: String(state().mod_files), hidden: state().mod_files === 0 });
  });

  const trouble = make("div");
  find("footer").before(
    Object.assign(styled("div", "dock", trouble, jobPanel(), selectionPanel), { translate: false }),
  );
  if (language !== "en")
    find("footer").append(
      " ",
      say("A language model made this translation, and it may have mistakes. Errors and findings are in English."),
    );
  // A file that misses its mark would otherwise replace the page.
  for (const type of ["dragover", "drop"]) window.addEventListener(type, (event) => event.preventDefault());
  void followState((error) => {
    if (Boolean(error) !== trouble.hasChildNodes()) trouble.replaceChildren(...(error ? [errorBox(error)] : []));
  });
}
