import { say } from "./words";

/** The workbench's own address. A scene's page lies one folder below it. */
export const ROOT = new URL(".", (document.currentScript as HTMLScriptElement).src).href;

export type Fields = Record<string, string>;

export interface Scene {
  id: string;
  page: string;
  is_sky: boolean;
  title?: string;
  theme?: string;
  mode?: string;
}

export interface Job {
  number: number;
  kind: string;
  is_running: boolean;
  was_cancelled?: boolean;
  done: number;
  total: number;
  failures: string[];
  warnings: string[];
  result?: { path?: string; count: number; findings?: string[] } | null;
}

export interface State {
  /** Empty if none is open, as is the next. */
  game: string;
  mod: string;
  name: string;
  mod_files: number;
  rules: number;
  revision: string;
  recent: { path: string; name: string }[];
  home: string;
  /** A folder for the mod and the output. */
  suggestion: string;
  job: Job | null;
}

export const addressOf = (path: string, fields: Fields = {}): string => `${ROOT}${path}?${new URLSearchParams(fields)}`;

/** Throws with the cause, in words for the user. */
export async function request(path: string, fields: Fields = {}, options: RequestInit = {}): Promise<Response> {
  const response = await fetch(addressOf(path, fields), options).catch(() => {
    throw new Error(say("Paddock is no longer running. Start it again."));
  });
  if (response.ok) return response;
  const answer = (await response.json().catch(() => ({}))) as { error?: string };
  throw new Error(answer.error ?? response.statusText);
}

export async function ask<Answer>(path: string, fields: Fields = {}): Promise<Answer> {
  return (await (await request(path, fields)).json()) as Answer;
}

export async function tell<Answer>(path: string, fields: Fields = {}, body: Blob | string = ""): Promise<Answer> {
  const options = { method: "POST", body, headers: { "Content-Type": "application/octet-stream" } };
  return (await (await request(path, fields, options)).json()) as Answer;
}
