import { cardPicture } from "../games/card.js";
import { loadGame } from "../games/game.js";
import { linkButton } from "../ui/buttons.js";
import { h, set } from "../ui/dom.js";
import { framed, heading } from "../ui/frame.js";
import { icon } from "../ui/icons.js";
import { words } from "../words/common.js";
import { lessonWords as text } from "../words/lessons.js";

// The pictures need its styles.
await loadGame({ game: "triple_scorpion" });

/** @typedef {keyof typeof words.games} GameName */

/**
 * ">" is an arrow, "_" an empty pile, and commas join a pile. A card may name its highlight.
 * @type {Record<string, [kind: string, cards: string]>}
 */
const PICTURES = {
  play: ["", "6S 8D > 7H"],
  wrap: ["", "KC 2D > AS"],
  uncover: ["peak", "?? 9C TH"],
  draw: ["", "?? > 4D"],
  shift: ["sample", "JC,7H:picked,2S:carried > 4D,QS,8H:target"],
  king: ["sample", "??,KS:picked,5D:carried > _"],
  run: ["sample", "KD,QD,JD … 3D,2D,AD"],
  look: ["sample", "4C,TS:higher,6H 9S:picked,KH,3D AH,8S:lower,QC"],
};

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

/** @param {GameName} game @param {"h3" | "h4"} level */
function lessonsOf(game, level) {
  const steps = Object.entries(text[game].lessons).map(([name, [title, body]]) => {
    const [kind, parts] = PICTURES[name];
    const picture = { class: `picture felt ${kind}`, "aria-hidden": "true" };
    return h(
      "li",
      {},
      h("div", picture, ...parts.split(" ").map(draw)),
      h(level, {}, title),
      h("p", { class: "quiet" }, body),
    );
  });
  const keys = [...text[game].keys, ...text.keys].flatMap(([key, does]) => [
    h("dt", {}, h("kbd", {}, key)),
    h("dd", {}, does),
  ]);
  return [
    h("p", {}, text[game].goal),
    h("ol", { class: "lessons" }, ...steps),
    h(level, {}, text.keyboard),
    h("dl", { class: "keys" }, ...keys),
  ];
}

/** Every game, or only the one being raced. @param {"h2" | "h3"} level */
export function lessons(level) {
  const playing = document.querySelector(".race")?.getAttribute("data-game");
  const games = /** @type {GameName[]} */ (playing ? [playing] : Object.keys(words.games));
  const sections = games.map((game) =>
    h(
      "section",
      { class: "stack rules" },
      h(level, {}, words.games[game]),
      ...lessonsOf(game, level === "h2" ? "h3" : "h4"),
    ),
  );
  return h("div", { class: "stack" }, ...sections);
}

/** @param {import("../router.js").Visit} visit */
export function page({ show }) {
  const play = linkButton(words.startYourOwn, "/", { class: "primary" });
  show(
    framed(
      "how-to",
      h("section", { class: "panel stack" }, heading(words.howToPlay.title), lessons("h2"), play),
    ),
    words.howToPlay.title,
  );
}
