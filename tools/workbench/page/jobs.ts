import { chooseFolder } from "./folder_dialog";
import { button, type Content, linesBox, make, styled } from "./parts";
import { type Job, ROOT, tell } from "./server";
import { onState, refreshState, state } from "./state";
import { say } from "./words";

export type JobKind = "extract" | "convert" | "export" | "edit" | "pack" | "check" | "repack" | "share";

export function titleOf(kind: string): string {
  const titles: Record<JobKind, string> = {
    extract: say("Extract"),
    convert: say("Extract and convert"),
    export: say("Export as glTF"),
    edit: say("Export for Blender"),
    pack: say("Write a pack"),
    check: say("Check"),
    repack: say("Write the repacked archives"),
    share: say("Write a .pdkmod"),
  };
  return titles[kind as JobKind];
}

/** Asks where to write. With nothing chosen, it is for the whole game. */
export async function startJob(kind: JobKind, chosen: string[] = []): Promise<void> {
  const title = Object.assign(styled("input", "field"), {
    value: kind === "share" ? say("My mod") : state().name,
    name: "title",
  });
  const start = (folder: string) =>
    tell("start", {}, JSON.stringify({ kind, chosen, folder, title: title.value })).then(refreshState);
  if (kind === "check") return start("");
  const remembered = `folder ${state().game} ${kind}`;
  await chooseFolder({
    heading: titleOf(kind),
    advice: say("Choose the folder to write to. It is made if it is not there."),
    start: sessionStorage.getItem(remembered) ?? `${state().suggestion}/${kind}`,
    verb: say("Write"),
    extra: kind === "share" || kind === "pack" ? styled("label", "row", say("Name"), title) : undefined,
    use: (folder) => start(folder).then(() => sessionStorage.setItem(remembered, folder)),
  });
}

function outcomeOf({ result, was_cancelled, kind }: Job): string {
  if (was_cancelled) return say("Cancelled. What was finished is kept.");
  if (!result) return say("Nothing was written.");
  if (kind === "check") return say("Scenes checked: {0}. Findings: {1}.", result.count, result.findings?.length ?? 0);
  return say("Written to {0}. Items: {1}.", result.path ?? "", result.count);
}

function endOf(job: Job, close: () => void): Content[] {
  const advice = say(
    "To use them, copy them over those of a spare copy of the game. No repacked file has been tried in a game itself.",
  );
  return [
    styled(
      "div",
      "row",
      make("b", titleOf(job.kind)),
      styled("span", "path outcome", outcomeOf(job)),
      button(say("Close"), close),
    ),
    ...(job.kind === "repack" && job.result ? [styled("p", "dim", advice)] : []),
    ...linesBox("error", say("Errors"), job.failures),
    ...linesBox("notice", say("Findings"), job.result?.findings ?? []),
    ...linesBox("notice", say("Warnings"), job.warnings),
  ];
}

/** Shows the job that is running, and then its result until that is closed. */
export function jobPanel(): HTMLElement {
  const panel = Object.assign(make("div"), { id: "job", role: "status" });
  const progress = make("progress");
  let shown = "";
  onState(() => {
    const { job } = state();
    if (!job || sessionStorage.getItem("closed job") === `${ROOT} ${job.number}`) return;
    if (job.total > 0) Object.assign(progress, { max: job.total, value: job.done });
    else progress.removeAttribute("value");
    if (shown === (shown = `${job.number} ${job.is_running}`)) return;
    const close = (): void => {
      sessionStorage.setItem("closed job", `${ROOT} ${job.number}`);
      panel.replaceChildren();
    };
    const cancel = button(say("Cancel"), () => tell("cancel"));
    panel.replaceChildren(
      ...(job.is_running ? [styled("div", "row", make("b", titleOf(job.kind)), progress, cancel)] : endOf(job, close)),
    );
  });
  return panel;
}
