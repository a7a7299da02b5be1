import { chooseFolder } from "./folder_dialog";
import { type Fields, tell } from "./server";
import { refreshState, state } from "./state";
import { say } from "./words";

const MOST_MEBIBYTES = 256;

export function chooseModFolder(): Promise<boolean> {
  return chooseFolder({
    heading: say("Choose a folder for the mod"),
    advice: say(
      "Your changes are kept there, and the game is never written to. Take a new folder, or a mod that you have begun.",
    ),
    start: state().mod || `${state().suggestion}/mod`,
    verb: say("Use this folder"),
    use: (path) => tell("choose-mod", { path }).then(refreshState),
  });
}

/** Puts it into the mod, which is begun if there is none. Gives what Paddock has to say of it, or nothing if the user gives up. */
export async function upload(
  action: "replace" | "add-shared",
  file: File,
  fields: Fields = {},
): Promise<string[] | undefined> {
  if (file.size > MOST_MEBIBYTES << 20)
    throw new Error(say("{0} is past the limit of {1} MiB.", file.name, MOST_MEBIBYTES));
  if (!state().mod && !(await chooseModFolder())) return undefined;
  return (await tell<{ remarks: string[] }>(action, { ...fields, name: file.name }, file)).remarks;
}
