import { find, findAll } from "./dom";

interface Term {
  kind: string;
  text: string;
  folded: string;
}

/** A Mac's Korean is decomposed, and a game's is not. */
const fold = (text: string): string => text.normalize("NFC").toLowerCase();

function termsOf(card: HTMLElement): Term[] {
  const lists = JSON.parse(card.dataset.terms ?? "{}") as Record<string, string[]>;
  return Object.entries(lists).flatMap(([kind, texts]) => texts.map((text) => ({ kind, text, folded: fold(text) })));
}

/** A game names its textures without the extensions that their files have. */
function match(terms: Term[], word: string): Term | undefined {
  const stem = word.replace(/\.(png|dds|jpe?g|tga|bmp|gif|pcx)$/, "");
  return (
    terms.find((term) => term.folded.includes(word)) ??
    terms.find((term) => stem !== word && term.kind === "texture" && term.folded.replace(/\.\w+$/, "").endsWith(stem))
  );
}

/** Shows the cards that have every word of the query, which is kept in the address. */
export function enableSearch(search: HTMLInputElement): void {
  const cards = findAll(".card");
  let terms: Term[][] | undefined;
  const filter = (): void => {
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    if (words.length === 0 && !terms) return;
    const known = (terms ??= cards.map(termsOf));
    const shown = cards.filter((card, index) => {
      const matches = words.map((word) => match(known[index], word));
      const reasons = matches.flatMap((term) =>
        term && term.kind !== "id" && term.kind !== "title" ? [`${term.kind} ${term.text}`] : [],
      );
      find(".match", card).textContent = [...new Set(reasons)].join(", ");
      return !card.toggleAttribute("hidden", matches.includes(undefined));
    });
    const total = cards.length === 1 ? "1 scene" : `${cards.length} scenes`;
    find("#count").textContent = shown.length === cards.length ? total : `${shown.length} of ${total}`;
  };
  const readAddress = (): void => {
    search.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
    filter();
  };
  search.addEventListener("input", () => {
    history.replaceState(null, "", search.value ? `#${new URLSearchParams({ q: search.value })}` : location.pathname);
    filter();
  });
  window.addEventListener("hashchange", readAddress);
  window.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  // The browser would look for the old place before the search has taken cards away.
  find(".gallery").addEventListener("click", () => history.replaceState({ scrolled: scrollY }, ""));
  readAddress();
  const { scrolled } = (history.state ?? {}) as { scrolled?: number };
  if (scrolled !== undefined) window.addEventListener("pageshow", () => scrollTo(0, scrolled), { once: true });
}
