import { find, findAll, markPlace, pointOut } from "./dom";
import { enableSearch } from "./gallery";
import { enableMaps } from "./maps";
import { enableFilter, enableTable } from "./tables";

const search = document.getElementById("search");
if (search instanceof HTMLInputElement) enableSearch(search);
if (document.getElementById("maps")) enableMaps();
findAll<HTMLTableElement>("table").forEach(enableTable);
findAll("#census").forEach(enableFilter);

// Links within the page leave the address to the 3D view.
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest(".pin, .jumps a") : null;
  if (!link) return;
  event.preventDefault();
  markPlace();
  const target = find(link.getAttribute("href") ?? "");
  if (link.matches(".pin")) pointOut(target, "tr");
  else target.scrollIntoView();
  target.querySelector<HTMLElement>("a, button")?.focus({ preventScroll: true });
});
