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
  /** In pixels. */
  drag(x: number, y: number): void;
  /** Above 1 for fingers that part. */
  pinch(factor: number, middleX: number, middleY: number): void;
}

/** Follows a mouse or fingers that went down on an element. */
export function followPointers(element: HTMLElement, gesture: Gesture): void {
  const down = new Map<number, PointerEvent>();
  element.addEventListener("pointerdown", (event) => down.set(event.pointerId, event));
  for (const end of ["pointerup", "pointercancel"] as const)
    window.addEventListener(end, (event) => down.delete(event.pointerId));
  window.addEventListener("pointermove", (event) => {
    const before = down.get(event.pointerId);
    if (!before) return;
    down.set(event.pointerId, event);
    const other = [...down.values()].find((pointer) => pointer !== event);
    if (!other) return gesture.drag(event.clientX - before.clientX, event.clientY - before.clientY);
    const gap = (from: PointerEvent) =>
      Math.max(Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY), 1);
    gesture.pinch(gap(event) / gap(before), (event.clientX + other.clientX) / 2, (event.clientY + other.clientY) / 2);
  });
}
