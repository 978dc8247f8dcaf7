import { duration, messagesIn, t } from "../../words.js";
import { relaxed, strict } from "../presets.js";

const PLAIN = { extra_row: false, alternate_colors: false };

/** @type {import("../catalog.js").About} */
export const about = {
  title: t("games.tri_peaks.title"),
  code: () => import("./index.js"),
  lessons: () => import("./lessons.js"),
  presets: [
    { title: t("presets.classic"), detail: duration(5 * 60), settings: strict(PLAIN, 5) },
    {
      title: t("presets.relaxed"),
      detail: t("presets.details.minutesWithUndo", { count: 25 }),
      settings: relaxed(PLAIN, 25),
    },
    {
      title: t("presets.hard"),
      detail: t("presets.details.extraRow"),
      settings: strict({ ...PLAIN, extra_row: true }, 5),
    },
  ],
  options: {
    extra_row: {
      label: t("games.tri_peaks.extraRow.label"),
      short: () => t("games.tri_peaks.extraRow.short"),
    },
    alternate_colors: {
      label: t("games.tri_peaks.alternateColours.label"),
      short: () => t("games.tri_peaks.alternateColours.short"),
    },
  },
  deals: messagesIn("difficulties"),
  scorings: { time: t("scorings.time"), cards: t("scorings.cards"), streak: t("scorings.streak") },
  bots: messagesIn("botStrengths"),
  mainRule: t("games.tri_peaks.mainRule"),
  findsSlips: true,
  plot: t("plots.cardsLeft"),
  variant: ({ options }) => [
    t(
      Reflect.get(options, "extra_row") ? "games.tri_peaks.extraRow.rule" : "games.tri_peaks.plain",
    ),
    Reflect.get(options, "alternate_colors") && t("games.tri_peaks.alternateColours.rule"),
  ],
  goal: ({ scoring }) => t(scoring === "streak" ? "goals.streak" : "goals.cards"),
  prices: ({ scoring, free_draws }) =>
    scoring === "streak" &&
    t(free_draws ? "games.tri_peaks.freeDraws" : "games.tri_peaks.paidDraws"),
  figure: (counts, scoring) =>
    scoring === "streak"
      ? t("figures.points", { count: counts.score })
      : t("figures.cardsLeft", { count: counts.cards_left }),
};
