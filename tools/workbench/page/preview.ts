import { type Content, errorBox, make, sizeText, styled } from "./parts";
import { addressOf, ask, type Fields } from "./server";
import { state } from "./state";
import { say } from "./words";

interface Entry {
  size: number;
  source: string;
  bytes: number[];
  format?: string;
  facts?: Record<string, string | number>;
  is_picture?: boolean;
  is_sound?: boolean;
  text?: string;
  is_text_cut?: boolean;
  error?: string;
}

function hexDump(bytes: number[]): string {
  const lines = [];
  for (let at = 0; at < bytes.length; at += 16) {
    const row = bytes.slice(at, at + 16);
    const letters = row.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : ".")).join("");
    const digits = row.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
    lines.push(`${at.toString(16).padStart(4, "0")}  ${digits.padEnd(47)}  ${letters}`);
  }
  return lines.join("\n");
}

function pictureAt(address: string, name: string, hasSwitch: boolean): Content[] {
  const picture = Object.assign(styled("img", "picture"), { src: address, alt: name });
  const onlyAlpha = Object.assign(make("input"), { type: "checkbox", name: "alpha" });
  onlyAlpha.addEventListener("change", () => picture.classList.toggle("alpha", onlyAlpha.checked));
  return [
    styled("div", "backdrop", picture),
    ...(hasSwitch ? [make("label", onlyAlpha, " ", say("Show only its alpha"))] : []),
  ];
}

/** `fields` has its path, and may ask for the side "before". A brief one leaves out the controls and the bytes. */
export async function preview(fields: Fields, isBrief = false): Promise<HTMLElement> {
  const entry = await ask<Entry>("entry", fields);
  const address = (kind: string): string => addressOf(kind, { ...fields, revision: state().revision });
  const { width, height, ...facts } = entry.facts ?? {};
  const figures = [
    entry.format && say(entry.format),
    width && `${width} × ${height}`,
    ...Object.entries(facts).map(([name, value]) => `${say(name)} ${name === "alpha" ? say(String(value)) : value}`),
    sizeText(entry.size),
  ];
  const box = styled("div", "preview", styled("small", "path", figures.filter(Boolean).join(" · ")));
  if (entry.error) box.append(errorBox(entry.error));
  if (entry.is_picture) box.append(...pictureAt(address("picture"), fields.path, !isBrief));
  if (entry.is_sound) {
    const sound = Object.assign(make("audio"), { controls: true, src: address("sound") });
    sound.addEventListener("error", () => sound.replaceWith(errorBox(say("This browser cannot play it."))));
    box.append(sound);
  }
  if (entry.text !== undefined)
    box.append(Object.assign(make("pre", entry.text, entry.is_text_cut ? "…" : ""), { tabIndex: 0 }));
  if (isBrief) return box;
  const bytes = make(
    "details",
    make("summary", say("Its first bytes")),
    Object.assign(make("pre", hexDump(entry.bytes)), { tabIndex: 0 }),
  );
  bytes.open = !entry.is_picture && !entry.is_sound && entry.text === undefined;
  box.append(bytes, styled("small", "path", entry.source));
  return box;
}
