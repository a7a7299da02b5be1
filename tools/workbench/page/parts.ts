import { make } from "../../../exporters/paddock/report/site/dom";
import { type Fields, ROOT } from "./server";

export { find, findAll, make } from "../../../exporters/paddock/report/site/dom";

export type Content = Node | string;

/** As make(), with classes. */
export function styled<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Content[]
): HTMLElementTagNameMap[Tag] {
  return Object.assign(make(tag, ...children), { className });
}

export function link(href: string, className: string, ...children: Content[]): HTMLAnchorElement {
  return Object.assign(styled("a", className, ...children), { href });
}

/** Of one of the workbench's screens. */
export const screenAt = (fields: Fields): string => `${ROOT}#${new URLSearchParams(fields)}`;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
export const screenOfEntry = (path: string): string => screenAt({ view: "files", folder: folderOf(path), entry: path });

export function errorBox(error: unknown): HTMLElement {
  const box = styled("p", "error", error instanceof Error ? error.message : String(error));
  box.setAttribute("role", "alert");
  return box;
}

/** Nothing if there are no lines. A few are shown at once. */
export function linesBox(className: string, heading: string, lines: string[]): HTMLElement[] {
  const list = make("ul", ...lines.map((line) => make("li", line)));
  const box = Object.assign(styled("details", className, make("summary", `${heading} (${lines.length})`), list), {
    open: lines.length <= 3,
  });
  return lines.length > 0 ? [box] : [];
}

/** Runs it, and shows its error at the end of `place`, instead of the last one. */
export async function attempt(place: Element, action: () => unknown): Promise<void> {
  place.querySelector(":scope > p.error")?.remove();
  try {
    await action();
  } catch (error) {
    place.append(errorBox(error));
  }
}

/** Its error appears beside it. It cannot be pressed again while it works. */
export function button(label: string, action: () => unknown, isMain = false): HTMLButtonElement {
  const element = Object.assign(styled("button", isMain ? "button main" : "button", label), { type: "button" });
  element.addEventListener("click", async () => {
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    await attempt(element.parentElement ?? document.body, action);
    element.removeAttribute("aria-busy");
  });
  return element;
}

/** Nothing if the user gives up. */
export function pickFile(accept = ""): Promise<File | undefined> {
  return new Promise((resolve) => {
    const input = Object.assign(make("input"), { type: "file", accept });
    for (const type of ["change", "cancel"]) input.addEventListener(type, () => resolve(input.files?.[0]));
    input.click();
  });
}

export function acceptDrops(target: HTMLElement, take: (file: File) => void): void {
  target.addEventListener("dragover", () => target.classList.add("target"));
  target.addEventListener("dragleave", () => target.classList.remove("target"));
  target.addEventListener("drop", (event) => {
    target.classList.remove("target");
    const file = event.dataTransfer?.files[0];
    if (file) take(file);
  });
}

export function sizeText(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${["B", "kB", "MB", "GB"][power]}`;
}
