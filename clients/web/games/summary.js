/** A race's rules in a few sentences. */

import { duration, sentences, t } from "../words.js";
import { GAMES } from "./catalog.js";

/** @import {Settings} from "../../js/src/protocol.js" */

/** How many wins or races it lasts. @param {Settings["series"]} series */
function lengthOf(series) {
  if (series.kind === "first_to") return { count: series.wins };
  return { count: series.kind === "points" ? series.races : 1 };
}

/** @param {Settings["series"]} series */
export const seriesName = (series) => t(`series.name.${series.kind}`, lengthOf(series));

/** A knockout is a series of its own kind. @param {Settings} settings */
export const contestName = ({ series, knockout }) =>
  knockout ? t("knockout.title") : seriesName(series);

/** @param {Settings} settings */
export function summary(settings) {
  const { game, scoring, time_limit_s, undo, undo_penalty_s, deal, series } = settings;
  const about = GAMES[game];
  const isCredited = scoring === "time" && settings.lag_credit && settings.max_players !== 1;
  const byTime = t(isCredited ? "rules.quickestWins" : "rules.firstWins");
  return sentences(
    ...about.variant(settings),
    scoring === "time" ? byTime : about.goal(settings),
    t("rules.timeLimit", { duration: duration(time_limit_s) }),
    isCredited && t("rules.lagCredit"),
    about.prices(settings),
    undo &&
      (undo_penalty_s
        ? t("rules.undoPenalty", { duration: duration(undo_penalty_s) })
        : t("rules.freeUndo")),
    deal.kind === "winnable" && t("rules.winnable"),
    ["seed", "deck"].includes(deal.kind) && t("rules.hostsDeal"),
    series.kind !== "none" && t(`rules.series.${series.kind}`, lengthOf(series)),
    settings.knockout && t("rules.knockout"),
    settings.teams && t("rules.teams", { count: settings.teams }),
    settings.open_boards === "everyone" && t("rules.openBoards"),
    settings.generated_names && t("rules.generatedNames"),
  );
}
