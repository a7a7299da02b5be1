/** The first element that matches, which the page's template is known to have. */
export function find<T extends Element = HTMLElement>(selector: string, within: ParentNode = document): T {
  const element = within.querySelector<T>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export function findAll<T extends Element = HTMLElement>(selector: string, within: ParentNode = document): T[] {
  return [...within.querySelectorAll<T>(selector)];
}

/** Strings become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** Scrolls to an element, and marks it as the only one of its kind. */
export function pointOut(element: Element, kind: string): void {
  for (const other of findAll(`${kind}.chosen`)) other.classList.remove("chosen");
  element.classList.add("chosen");
  element.scrollIntoView({ block: "center" });
}

export interface Gesture {
  /** The first finger or button has gone down. */
  press?(event: PointerEvent): void;
  /** In pixels. */
  drag(x: number, y: number, event: PointerEvent): void;
  /** Above 1 for fingers that part. */
  pinch(factor: number, middleX: number, middleY: number): void;
  /** Of the middle between two fingers. */
  slide?(x: number, y: number): void;
}

/** A hand moves this many pixels even in a click. */
const CLICK_SLOP = 6;

/** Follows a mouse or fingers that went down on an element. A drag ends in no click. */
export function followPointers(element: HTMLElement, gesture: Gesture): void {
  const down = new Map<number, PointerEvent>();
  let travel = 0;
  element.addEventListener("pointerdown", (event) => {
    down.set(event.pointerId, event);
    if (down.size > 1) return;
    travel = 0;
    gesture.press?.(event);
  });
  for (const end of ["pointerup", "pointercancel"] as const)
    window.addEventListener(end, (event) => down.delete(event.pointerId));
  window.addEventListener("pointermove", (event) => {
    const before = down.get(event.pointerId);
    if (!before) return;
    down.set(event.pointerId, event);
    const [x, y] = [event.clientX - before.clientX, event.clientY - before.clientY];
    travel += Math.hypot(x, y);
    const other = [...down.values()].find((pointer) => pointer !== event);
    if (!other) return gesture.drag(x, y, event);
    const gap = (from: PointerEvent) =>
      Math.max(Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY), 1);
    gesture.pinch(gap(event) / gap(before), (event.clientX + other.clientX) / 2, (event.clientY + other.clientY) / 2);
    gesture.slide?.(x / 2, y / 2);
  });
  element.addEventListener("dragstart", (event) => event.preventDefault());
  const swallowClick = (event: MouseEvent): void => {
    if (travel < CLICK_SLOP) return;
    travel = 0;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  element.addEventListener("click", swallowClick, { capture: true });
}

/** Before a jump within the page, so that Back returns from it. */
export function markPlace(): void {
  history.pushState(null, "", location.href);
}
