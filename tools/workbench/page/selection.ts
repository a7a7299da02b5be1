import { type JobKind, startJob, titleOf } from "./jobs";
import { button, findAll, make, styled } from "./parts";
import { say } from "./words";

export const selectionPanel = Object.assign(make("div"), { id: "selection" });

/** What is ticked, on whichever screen. */
export class Selection {
  private static readonly all: Selection[] = [];
  private readonly chosen = new Set<string>();

  constructor(
    private readonly name: string,
    private readonly describe: (count: number) => string,
    private readonly jobs: JobKind[],
  ) {
    Selection.all.push(this);
  }

  static clearAll(): void {
    for (const selection of Selection.all) selection.set([...selection.chosen], false);
  }

  checkbox(key: string, label: string): HTMLInputElement {
    const box = Object.assign(make("input"), {
      type: "checkbox",
      name: this.name,
      value: key,
      checked: this.chosen.has(key),
    });
    box.ariaLabel = say("Select {0}", label);
    box.addEventListener("change", () => this.set([key], box.checked));
    return box;
  }

  set(keys: string[], isChosen: boolean): void {
    for (const key of keys) this.chosen[isChosen ? "add" : "delete"](key);
    for (const box of findAll<HTMLInputElement>(`input[name=${this.name}]`)) box.checked = this.chosen.has(box.value);
    selectionPanel.replaceChildren(
      ...Selection.all.filter((each) => each.chosen.size > 0).map((each) => each.controls()),
    );
  }

  private controls(): HTMLElement {
    return styled(
      "div",
      "row",
      make("b", this.describe(this.chosen.size)),
      ...this.jobs.map((kind) => button(titleOf(kind), () => startJob(kind, [...this.chosen]))),
      button(say("Clear"), () => this.set([...this.chosen], false)),
    );
  }
}

export const chosenScenes = new Selection("scene", (count) => say("Scenes selected: {0}", count), [
  "export",
  "edit",
  "pack",
  "check",
]);
/** A folder's path ends in a slash. */
export const chosenFiles = new Selection("file", (count) => say("Files and folders selected: {0}", count), [
  "extract",
  "convert",
]);
