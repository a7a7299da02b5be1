import { attempt, button, make, styled } from "./parts";
import { ask } from "./server";
import { state } from "./state";
import { say } from "./words";

interface Listing {
  path: string;
  parent: string;
  folders: string[];
  files: number;
  roots: string[];
}

export interface FolderQuestion {
  heading: string;
  advice: string;
  start: string;
  verb: string;
  /** More to fill in. */
  extra?: HTMLElement;
  /** If it throws, the dialog stays open and says why. */
  use: (path: string) => Promise<unknown>;
}

/** A page cannot learn a path from the browser's own dialog, so Paddock lists the folders. Gives whether one was used. */
export function chooseFolder({ heading, advice, start, verb, extra, use }: FolderQuestion): Promise<boolean> {
  const field = Object.assign(styled("input", "field"), {
    value: start,
    name: "folder",
    spellcheck: false,
    ariaLabel: say("Folder"),
  });
  const list = styled("ul", "list panel");
  const places = styled("div", "row");
  const show = async (path: string, keepsField = false): Promise<void> => {
    const listing = await ask<Listing>("disk", { path });
    if (!keepsField) field.value = listing.path;
    const step = (label: string, to: string): HTMLElement => {
      const control = styled("button", "plain folder", label);
      control.addEventListener("click", () =>
        attempt(places, () => show(to).then(() => list.querySelector("button")?.focus())),
      );
      return make("li", control);
    };
    list.replaceChildren(...listing.folders.map((name) => step(name, `${listing.path}/${name}`)));
    if (listing.files > 0) list.append(make("li", styled("span", "plain dim", say("Files here: {0}", listing.files))));
    places.replaceChildren(
      Object.assign(
        button(say("Up"), () => show(listing.parent)),
        { disabled: !listing.parent },
      ),
      button(say("Home"), () => show(state().home)),
      ...listing.roots.map((root) => button(root, () => show(root))),
      styled("small", "path", listing.path),
    );
  };
  const accept = button(verb, () => use(field.value).then(() => dialog.close("used")), true);
  const dialog: HTMLDialogElement = make(
    "dialog",
    make("h2", heading),
    styled("p", "dim", advice),
    styled("div", "row", field),
    places,
    list,
    ...(extra ? [extra] : []),
    styled(
      "div",
      "row",
      accept,
      button(say("Cancel"), () => dialog.close()),
    ),
  );
  dialog.ariaLabel = heading;
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    accept.click();
  });
  field.addEventListener("input", () => /[/\\]$/.test(field.value) && attempt(places, () => show(field.value, true)));
  document.body.append(dialog);
  dialog.showModal();
  void attempt(places, () => show(start, true));
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "used");
    }),
  );
}
