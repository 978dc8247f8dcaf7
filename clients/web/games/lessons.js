/** How to play, in words and pictures. */

import { h, set } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../words.js";
import { cardPicture } from "./card.js";
import { GAME_NAMES, GAMES } from "./catalog.js";
import { summary } from "./summary.js";

/** @import {Settings} from "../../js/src/protocol.js" */

/**
 * A picture is a row of cards, as in "6S > 7H". ">" is an arrow, "_" an empty pile, commas join
 * cards into a pile, and "7H:picked" highlights a card.
 * @typedef {{title: string, text: string, picture: string, kind?: string}} Lesson
 * @typedef {object} Course
 * @property {string} goal
 * @property {Lesson[]} lessons
 * @property {string[][]} keys
 * @property {(settings: Settings) => Partial<Course>} variant What differs in one race.
 */

const SHARED_KEYS = [
  ["U", t("keyboard.undo")],
  ["H", t("keyboard.hint")],
  ["R", t("keyboard.read")],
];

/** @param {string} text */
function markedCard(text) {
  const [card, mark] = text.split(":");
  return set(cardPicture(card), { "data-mark": mark });
}

/** @param {string} part */
function draw(part) {
  if (part === ">") return icon("send");
  if (part === "…") return icon("more");
  if (part === "_") return h("span", { class: "space" });
  return part.includes(",") ? h("div", {}, ...part.split(",").map(markedCard)) : cardPicture(part);
}

/** @param {Lesson} lesson */
const pictureOf = ({ picture, kind = "" }) =>
  h(
    "div",
    { class: `picture felt ${kind}`, "aria-hidden": "true" },
    ...picture.split(" ").map(draw),
  );

/** The picture of a game's main rule. @param {Settings["game"]} game */
export async function firstPicture(game) {
  const { course } = await GAMES[game].lessons();
  return pictureOf(course.lessons[0]);
}

/** @param {Course} course @param {"h3" | "h4"} level */
function lessonsOf(course, level) {
  const steps = course.lessons.map((lesson) =>
    h(
      "li",
      {},
      pictureOf(lesson),
      h(level, {}, lesson.title),
      h("p", { class: "quiet" }, lesson.text),
    ),
  );
  const keys = [...course.keys, ...SHARED_KEYS].flatMap(([key, does]) => [
    h("dt", {}, h("kbd", {}, key)),
    h("dd", {}, does),
  ]);
  return [
    h("p", {}, course.goal),
    h("ol", { class: "lessons" }, ...steps),
    h(level, {}, t("lessons.keyboard")),
    h("dl", { class: "keys" }, ...keys),
  ];
}

/**
 * @param {"h2" | "h3"} level
 * @param {Settings} [settings] With them, only that game, as it is being raced.
 */
export async function lessons(level, settings) {
  const games = settings ? [settings.game] : GAME_NAMES;
  const sections = games.map(async (game) => {
    const { course } = await GAMES[game].lessons();
    return h(
      "section",
      { class: "stack course" },
      h(level, {}, GAMES[game].title),
      settings && h("p", {}, h("strong", {}, summary(settings))),
      ...lessonsOf(
        { ...course, ...(settings && course.variant(settings)) },
        level === "h2" ? "h3" : "h4",
      ),
    );
  });
  return h("div", { class: "stack" }, ...(await Promise.all(sections)));
}
