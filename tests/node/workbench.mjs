// Starts `paddock open` for the scripts that use it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/**
 * @param {string} program
 * @param {string} home Stands for the user's home folder.
 * @param {string[]} [more] Further arguments.
 */
export async function startWorkbench(program, home, more = []) {
  const server = spawn(program, ["open", "--no-browser", ...more], {
    env: { ...process.env, HOME: home, XDG_DATA_HOME: "" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");
  return { server, address: String(address) };
}
