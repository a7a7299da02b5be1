"use strict";

/**
 * Shows the cards that have every word of the query.
 * @param {HTMLInputElement} search
 */
function filterCards(search) {
  const words = search.value.toLowerCase().split(/\s+/);
  const cards = [...document.querySelectorAll(".card")];
  let shown = 0;
  for (const card of cards) {
    const keywords = (card.getAttribute("data-keywords") ?? "").toLowerCase();
    if (!card.toggleAttribute("hidden", !words.every((word) => keywords.includes(word)))) shown += 1;
  }
  const total = cards.length === 1 ? "1 scene" : `${cards.length} scenes`;
  document.getElementById("count")?.replaceChildren(shown === cards.length ? total : `${shown} of ${total}`);
}

/**
 * Numbers start with the largest and text with A. A second click turns the order round.
 * @param {HTMLTableCellElement} heading
 */
function sortBy(heading) {
  const table = heading.closest("table");
  if (!table) return;
  const isNumeric = heading.classList.contains("number");
  const earlier = heading.getAttribute("aria-sort");
  const descending = earlier ? earlier === "ascending" : isNumeric;
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const collator = new Intl.Collator(undefined, { numeric: true });
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = (descending ? [second, first] : [first, second]).map((row) => row.cells[heading.cellIndex]);
    return isNumeric
      ? Number(a.dataset.value) - Number(b.dataset.value)
      : collator.compare(a.textContent ?? "", b.textContent ?? "");
  });
  for (const row of rows) table.tBodies[0].append(row);
}

const searchBox = document.getElementById("search");
if (searchBox instanceof HTMLInputElement) {
  searchBox.addEventListener("input", () => filterCards(searchBox));
  // Going back restores the query without an input event.
  window.addEventListener("pageshow", () => filterCards(searchBox));
}
for (const heading of document.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));
