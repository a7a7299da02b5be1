import { find, findAll, followPointers, markPlace } from "./dom";

const MOST_ZOOM = 12;
/** As a share of the frame. */
const KEY_STEP = 0.15;

/** Both maps show the same part. Its corner is in shares of the whole. */
class Lens {
  private zoom = 1;
  private x = 0;
  private y = 0;

  constructor(private readonly section: HTMLElement) {}

  move(x: number, y: number): void {
    const within = (value: number): number => Math.min(Math.max(value, 0), 1 - 1 / this.zoom);
    this.x = within(this.x - x / this.zoom);
    this.y = within(this.y - y / this.zoom);
    for (const [name, value] of Object.entries({ zoom: this.zoom, x: this.x, y: this.y }))
      this.section.style.setProperty(`--map-${name}`, String(value));
    this.section.classList.toggle("zoomed", this.zoom > 1);
  }

  /** The point at those shares of the frame stays where it is. */
  magnify(factor: number, x = 0.5, y = 0.5): void {
    const zoom = Math.min(Math.max(this.zoom * factor, 1), MOST_ZOOM);
    this.x += x / this.zoom - x / zoom;
    this.y += y / this.zoom - y / zoom;
    this.zoom = zoom;
    this.move(0, 0);
  }

  centreOn(x: number, y: number): void {
    this.zoom = Math.max(this.zoom, 3);
    this.x = x - 0.5 / this.zoom;
    this.y = y - 0.5 / this.zoom;
    this.move(0, 0);
  }
}

function enableGestures(map: HTMLElement, lens: Lens): void {
  const magnifyAt = (factor: number, x: number, y: number): void => {
    const frame = map.getBoundingClientRect();
    lens.magnify(factor, (x - frame.left) / frame.width, (y - frame.top) / frame.height);
  };
  followPointers(map, { drag: (x, y) => lens.move(x / map.clientWidth, y / map.clientWidth), pinch: magnifyAt });
  map.addEventListener("dblclick", (event) => magnifyAt(2, event.clientX, event.clientY));
  map.addEventListener(
    "wheel",
    (event) => {
      // The wheel alone scrolls the page. A pinch on a touchpad comes with Ctrl.
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      magnifyAt(event.deltaY < 0 ? 1.25 : 0.8, event.clientX, event.clientY);
    },
    { passive: false },
  );
  map.addEventListener("keydown", (event) => {
    const moves: Record<string, [number, number]> = {
      ArrowLeft: [1, 0],
      ArrowRight: [-1, 0],
      ArrowUp: [0, 1],
      ArrowDown: [0, -1],
    };
    const factors: Record<string, number> = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in factors) lens.magnify(factors[event.key]);
    else if (event.key in moves && map.closest(".zoomed"))
      lens.move(KEY_STEP * moves[event.key][0], KEY_STEP * moves[event.key][1]);
    else return;
    event.preventDefault();
  });
}

export function enableMaps(): void {
  const section = find("#maps");
  const lens = new Lens(section);
  find(".tools", section).hidden = false;
  for (const map of findAll(".map")) enableGestures(map, lens);
  for (const button of findAll("[data-zoom]"))
    button.addEventListener("click", () => lens.magnify(Number(button.dataset.zoom)));
  for (const box of findAll<HTMLInputElement>("input", section)) {
    const apply = (): boolean => section.classList.toggle(`no-${box.name}`, !box.checked);
    box.addEventListener("change", apply);
    apply();
  }
  for (const link of findAll("[data-pin]")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      markPlace();
      const pin = find<SVGElement>(`#pin-${link.dataset.pin}`);
      const pins = find<HTMLInputElement>("[name=pins]", section);
      if (!pins.checked) pins.click();
      lens.centreOn(Number(pin.dataset.x), Number(pin.dataset.y));
      for (const other of findAll(".pin", section))
        other.classList.toggle("chosen", other.getAttribute("href") === pin.getAttribute("href"));
      pin.closest(".map")?.scrollIntoView({ block: "center" });
    });
  }
}
