import { chooseFolder } from "./folder_dialog";
import { attempt, button, type Content, folderOf, make, screenAt, styled } from "./parts";
import { type Fields, tell } from "./server";
import { refreshState, state } from "./state";
import { say } from "./words";

async function open(action: string, fields: Fields = {}): Promise<void> {
  await tell(action, fields);
  await refreshState();
  location.href = screenAt({ view: "scenes" });
}

function recentRow({ path, name }: { path: string; name: string }): HTMLElement {
  const control = styled("button", "plain", name, make("small", path));
  const row = make("li", control);
  control.addEventListener("click", () => attempt(row, () => open("open", { path })));
  return row;
}

export function welcomeScreen(): Content[] {
  const { recent, home } = state();
  const choose = () =>
    chooseFolder({
      heading: say("Open a game"),
      advice: say("Choose the game's folder. For KartRider, that is Data or the folder that holds it."),
      start: recent.length > 0 ? folderOf(recent[0].path) || home : home,
      verb: say("Open"),
      use: (path) => open("open", { path }),
    });
  return [
    styled(
      "div",
      "welcome",
      make("h1", say("Open your own copy of a game")),
      styled(
        "p",
        "dim",
        say(
          "Look through its tracks, pictures and sounds, take them out, and make a mod. Paddock only reads the game, and nothing leaves this computer.",
        ),
      ),
      styled(
        "div",
        "row",
        button(say("Choose a folder…"), choose, true),
        button(say("Try the demo game"), () => open("open-demo")),
      ),
      ...(recent.length > 0
        ? [make("h2", say("Recent")), styled("ul", "list panel", ...recent.slice(0, 8).map(recentRow))]
        : []),
    ),
  ];
}
