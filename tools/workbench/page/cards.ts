import { button, type Content, errorBox, link, linesBox, make, nameOf, screenAt, styled } from "./parts";
import { chosenScenes } from "./selection";
import { ask, type Fields, request, ROOT, type Scene } from "./server";
import { say } from "./words";

const CARDS_AT_A_TIME = 60;

/** One is drawn at a time, so that the browser's few connections stay free for what the user does next. */
let drawing = Promise.resolve();

async function draw(picture: HTMLImageElement, fields: Fields): Promise<void> {
  if (!picture.isConnected) return;
  try {
    const reader = new FileReader();
    reader.onload = () => (picture.src = String(reader.result));
    reader.readAsDataURL(await (await request("card", fields)).blob());
  } catch (error) {
    picture.replaceWith(styled("span", "blank", errorBox(error).textContent));
  }
}

/** It is drawn when it comes into sight. */
export function pictureOfScene(fields: Fields): HTMLImageElement {
  const picture = Object.assign(make("img"), { alt: "", width: 480, height: 270 });
  let isInSight = false;
  const observer = new IntersectionObserver((entries) => {
    isInSight = entries[entries.length - 1].isIntersecting;
    drawing = drawing.then(() => {
      if (!isInSight) return;
      isInSight = false;
      observer.disconnect();
      return draw(picture, fields);
    });
  });
  observer.observe(picture);
  return picture;
}

export const titleOfScene = (scene: Scene): string => scene.title || nameOf(scene.id);

function cardOf(scene: Scene): HTMLElement {
  const details = [scene.theme, scene.mode && say(scene.mode)].filter(Boolean).join(" · ");
  return styled(
    "div",
    "tile",
    link(
      ROOT + scene.page,
      "card",
      pictureOfScene({ id: scene.id }),
      make("b", titleOfScene(scene)),
      make("span", scene.id),
      make("span", details),
    ),
    chosenScenes.checkbox(scene.id, scene.id),
  );
}

export function gallery(scenes: Scene[], atFirst = CARDS_AT_A_TIME): Content[] {
  const cards = styled("div", "gallery");
  const showMore = (count: number): void => {
    cards.append(...scenes.slice(cards.childElementCount, cards.childElementCount + count).map(cardOf));
    more.hidden = cards.childElementCount === scenes.length;
  };
  const more = button(say("Show more"), () => showMore(CARDS_AT_A_TIME));
  showMore(atFirst);
  const selectAll = button(say("Select all"), () =>
    chosenScenes.set(
      scenes.map((scene) => scene.id),
      true,
    ),
  );
  return scenes.length > 0 ? [cards, styled("div", "row", more, selectAll)] : [];
}

/** By the first part of their ids. Skies would only crowd the tracks. */
function groupsOf(scenes: Scene[]): Map<string, Scene[]> {
  const groups = new Map<string, Scene[]>([
    ["tracks", []],
    ["scenes", []],
    ["karts", []],
  ]);
  for (const scene of scenes) {
    const name = scene.is_sky ? "skies" : scene.id.includes("/") ? scene.id.split("/")[0] : "scenes";
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(scene);
  }
  return new Map([...groups].filter(([, members]) => members.length > 0));
}

export async function scenesScreen(fields: Fields): Promise<Content[]> {
  const { scenes, failures } = await ask<{ scenes: Scene[]; failures: string[] }>("scenes");
  const groups = groupsOf(scenes);
  const chosen = groups.has(fields.group) ? fields.group : [...groups.keys()][0];
  const tabs = [...groups].map(([name, members]) =>
    Object.assign(
      link(screenAt({ view: "scenes", group: name }), "button", say(name), " ", make("small", String(members.length))),
      {
        ariaCurrent: name === chosen ? "true" : null,
      },
    ),
  );
  return [
    make("header", make("h1", say("Scenes"))),
    ...(fields.failed ? [errorBox(fields.failed)] : []),
    ...linesBox("error", say("Damaged or unreadable"), failures),
    styled("div", "row groups", ...tabs),
    ...(scenes.length > 0
      ? gallery(groups.get(chosen) ?? [])
      : [styled("p", "dim", say("There is no scene here. Look under Files, or open another folder."))]),
  ];
}
