import { ask, type State } from "./server";

const POLL_MILLISECONDS = 700;

const listeners: ((before: State | undefined) => void)[] = [];
let latest: State | undefined;
let asked = 0;

/** As it was last heard. Nothing runs before the first answer. */
export function state(): State {
  if (!latest) throw new Error("the workbench has not answered yet");
  return latest;
}

export function onState(listener: (before: State | undefined) => void): void {
  listeners.push(listener);
}

export async function refreshState(): Promise<void> {
  const number = ++asked;
  const answer = await ask<State>("state");
  // An answer that has been overtaken would turn the page back.
  if (number !== asked && latest) return;
  const before = latest;
  latest = answer;
  for (const listener of listeners) listener(before);
}

/** That is how a job's progress arrives, and a file that Blender has saved. */
export async function followState(onTrouble: (error: unknown) => void): Promise<never> {
  for (;;) {
    if (!document.hidden || !latest) await refreshState().then(() => onTrouble(undefined), onTrouble);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}
