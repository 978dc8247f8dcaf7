import { cardPicture } from "../games/card.js";
import { linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { framed, heading } from "../ui/frame.js";
import { icon } from "../ui/icons.js";
import { words } from "../words.js";

const text = words.howToPlay;

/** @type {Record<string, [kind: string, cards: string]>} ">" is an arrow. */
const PICTURES = {
  play: ["", "6S 8D > 7H"],
  wrap: ["", "KC 2D > AS"],
  uncover: ["peak", "?? 9C TH"],
  draw: ["", "?? > 4D"],
};

/** @param {"h2" | "h3"} level */
export function lessons(level) {
  const steps = Object.entries(PICTURES).map(([name, [kind, cards]]) => {
    const picture = cards
      .split(" ")
      .map((card) => (card === ">" ? icon("send") : cardPicture(card)));
    const [title, body] = text.lessons[name];
    return h(
      "li",
      {},
      h("div", { class: `picture felt ${kind}` }, ...picture),
      h(level, {}, title),
      h("p", { class: "quiet" }, body),
    );
  });
  const keys = text.keys.flatMap(([key, does]) => [
    h("dt", {}, h("kbd", {}, key)),
    h("dd", {}, does),
  ]);
  return h(
    "div",
    { class: "stack" },
    h("p", {}, text.goal),
    h("ol", { class: "lessons" }, ...steps),
    h(level, {}, text.keyboard),
    h("dl", { class: "keys" }, ...keys),
  );
}

/** @param {import("../router.js").Visit} visit */
export function page({ show }) {
  const play = linkButton(words.startYourOwn, "/", { class: "primary" });
  show(
    framed(
      "how-to",
      h("section", { class: "panel stack" }, heading(text.title), lessons("h2"), play),
    ),
    text.title,
  );
}
