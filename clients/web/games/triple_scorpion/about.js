import { CARDS } from "../../../js/src/rules/triple_scorpion.js";
import { duration, messagesIn, t } from "../../words.js";
import { relaxed, strict } from "../presets.js";

const PLAIN = { piles: /** @type {const} */ (14) };

/** @param {number} count */
const piles = (count) => t("games.triple_scorpion.piles.short", { count });

/** @type {import("../catalog.js").About} */
export const about = {
  title: t("games.triple_scorpion.title"),
  code: () => import("./index.js"),
  lessons: () => import("./lessons.js"),
  presets: [
    { title: t("presets.classic"), detail: duration(30 * 60), settings: strict(PLAIN, 30) },
    {
      title: t("presets.relaxed"),
      detail: t("presets.details.hourWithUndo"),
      settings: relaxed(PLAIN, 60),
    },
    {
      title: t("presets.sprint"),
      detail: t("presets.details.furthest", { count: 5 }),
      settings: { options: PLAIN, scoring: "cards", undo: false, time_limit_s: 300 },
    },
  ],
  options: {
    piles: {
      label: t("games.triple_scorpion.piles.label"),
      choices: { 13: piles(13), 14: piles(14) },
      short: piles,
    },
  },
  deals: messagesIn("difficulties"),
  scorings: { time: t("scorings.time"), cards: t("scorings.links") },
  bots: { skilled: t("botStrengths.skilled") },
  mainRule: t("games.triple_scorpion.mainRule"),
  findsSlips: false,
  plot: t("plots.links"),
  variant: ({ options }) => [
    t(
      Reflect.get(options, "piles") === 13
        ? "games.triple_scorpion.piles.rule"
        : "games.triple_scorpion.plain",
    ),
  ],
  goal: () => t("goals.links"),
  prices: () => false,
  figure: (counts) => t("figures.links", { count: counts.score + CARDS }),
};
