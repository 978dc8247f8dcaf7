import { duration, messagesIn, t } from "../../words.js";
import { relaxed, strict } from "../presets.js";

/** @type {import("../catalog.js").About} */
export const about = {
  title: t("games.golf.title"),
  code: () => import("./index.js"),
  lessons: () => import("./lessons.js"),
  presets: [
    { title: t("presets.classic"), detail: duration(5 * 60), settings: strict({ wrap: false }, 5) },
    {
      title: t("presets.relaxed"),
      detail: t("presets.details.minutesWithUndo", { count: 25 }),
      settings: relaxed({ wrap: false }, 25),
    },
    {
      title: t("presets.easier"),
      detail: t("presets.details.wrap"),
      settings: strict({ wrap: true }, 5),
    },
  ],
  options: { wrap: { label: t("games.golf.wrap.label"), short: () => t("games.golf.wrap.short") } },
  deals: messagesIn("difficulties"),
  scorings: { time: t("scorings.time"), cards: t("scorings.cards") },
  bots: messagesIn("botStrengths"),
  mainRule: t("games.golf.mainRule"),
  findsSlips: true,
  plot: t("plots.cardsLeft"),
  variant: ({ options }) => [
    t("games.golf.plain"),
    Reflect.get(options, "wrap") && t("games.golf.wrap.rule"),
  ],
  goal: () => t("goals.cards"),
  prices: () => false,
  figure: (counts) => t("figures.cardsLeft", { count: counts.cards_left }),
};
