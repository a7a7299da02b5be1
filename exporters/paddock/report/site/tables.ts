import { find, findAll } from "./dom";

const collator = new Intl.Collator(undefined, { numeric: true });

/** Numbers come before text. */
function compare(first: HTMLTableCellElement, second: HTMLTableCellElement): number {
  const [a, b] = [first, second].map((cell) => cell.dataset.value ?? cell.textContent.trim());
  const [x, y] = [a, b].map((text) => (text ? Number(text) : NaN));
  return Number(isNaN(x)) - Number(isNaN(y)) || (isNaN(x) ? collator.compare(a, b) : x - y);
}

/** Counts start with the largest and text with A. A second click turns the order round. */
function sortBy(table: HTMLTableElement, heading: HTMLTableCellElement): void {
  const earlier = heading.getAttribute("aria-sort");
  const descending = earlier ? earlier === "ascending" : heading.classList.contains("number");
  for (const other of findAll("th", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const column = heading.cellIndex;
  const rows = [...table.tBodies[0].rows].sort(
    (a, b) => (descending ? -1 : 1) * compare(a.cells[column], b.cells[column]),
  );
  for (const row of rows) table.tBodies[0].append(row);
}

/** Tab stops at the controls of one row only, and the arrow keys go from row to row. */
function shareTabStop(body: HTMLTableSectionElement): void {
  let current: Element = body.rows[0];
  const setStop = (row: Element, index: number): void =>
    findAll("a, button", row).forEach((control) => (control.tabIndex = index));
  for (const row of body.rows) setStop(row, row === current ? 0 : -1);
  body.addEventListener("focusin", () => {
    setStop(current, -1);
    current = document.activeElement?.closest("tr") ?? current;
    setStop(current, 0);
  });
  body.addEventListener("keydown", (event) => {
    const row = document.activeElement?.closest("tr");
    const rows: Element[] = [...body.rows].filter((each) => !each.hidden);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = row && step ? rows[rows.indexOf(row) + step] : undefined;
    if (!row || !next) return;
    event.preventDefault();
    findAll("a, button", next)[
      findAll("a, button", row).findIndex((control) => control === document.activeElement)
    ]?.focus();
  });
}

/** Each choice is a selector for the rows that stay. */
export function enableFilter(section: HTMLElement): void {
  const choice = find<HTMLSelectElement>("select", section);
  const apply = (): void => {
    const shown = findAll("tbody tr", section).filter(
      (row) => !row.toggleAttribute("hidden", !row.matches(choice.value)),
    );
    find(".no-rows", section).hidden = shown.length > 0;
    if (shown.length > 0) findAll("a, button", shown[0]).forEach((control) => (control.tabIndex = 0));
  };
  find(".tools", section).hidden = false;
  choice.addEventListener("change", apply);
  apply();
}

export function enableTable(table: HTMLTableElement): void {
  for (const heading of findAll<HTMLTableCellElement>("th", table))
    heading.addEventListener("click", () => sortBy(table, heading));
  shareTabStop(table.tBodies[0]);
}
