import chinese from "../languages/zh.json";
import korean from "../languages/ko.json";

declare global {
  interface Window {
    /** What the user has chosen, or nothing. */
    paddockLanguage: string;
  }
}

/** Each has its translations by the English text. */
export const LANGUAGES: Record<string, { name: string; tag: string; words: Record<string, string> }> = {
  en: { name: "English", tag: "en", words: {} },
  ko: { name: "한국어", tag: "ko", words: korean },
  zh: { name: "简体中文", tag: "zh-Hans", words: chinese },
};

export const language =
  [window.paddockLanguage, ...navigator.languages.map((tag) => tag.split("-")[0])].find((code) =>
    Object.hasOwn(LANGUAGES, code),
  ) ?? "en";

const words = new Map(Object.entries(LANGUAGES[language].words));

/** In the user's language. `{0}` and so on stand for the values. */
export function say(english: string, ...values: (string | number)[]): string {
  return (words.get(english) ?? english).replace(/\{(\d)\}/g, (_, index: string) =>
    values[Number(index)].toLocaleString(language),
  );
}

function translateText(node: Node): void {
  const english = node.nodeValue?.trim() ?? "";
  // These end in a name or a number.
  const [, start, end] = /^(of class|Gate|gate) (\S+)$/.exec(english) ?? [];
  const known = words.get(english) ?? (start && say(`${start} {0}`, end));
  if (known && known !== english && !node.parentElement?.closest("[translate]")?.matches("[translate=no]"))
    node.nodeValue = node.nodeValue?.replace(english, known) ?? "";
}

function translateLabels(element: Element): void {
  for (const name of ["aria-label", "title"]) {
    const known = words.get(element.getAttribute(name) ?? "");
    if (known && !element.closest("[translate=no]")) element.setAttribute(name, known);
  }
}

function translateBelow(top: Node): void {
  const walker = document.createTreeWalker(top, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node: Node | null = top; node; node = walker.nextNode()) {
    if (node instanceof Element) translateLabels(node);
    else translateText(node);
  }
}

/** A scene's page is the report's, which is in English. It marks the game's own names as not to be translated. */
export function translateReportPage(): void {
  if (words.size === 0) return;
  translateBelow(document.body);
  new MutationObserver((changes) => changes.forEach((change) => change.addedNodes.forEach(translateBelow))).observe(
    document.body,
    {
      childList: true,
      subtree: true,
    },
  );
}
