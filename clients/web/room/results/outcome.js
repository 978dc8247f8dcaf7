/** The headline, podium and knockout news of a finished race, for the results and the big screen. */

import { h } from "../../ui/dom.js";
import { confetti } from "../../ui/motion.js";
import { podiumOf } from "../../ui/people.js";
import { sounds } from "../../ui/sound.js";
import { named, percent, shownName, spaced, t } from "../../words.js";
import { asRun, isVoid, justOut, stillIn } from "../contest/contest_state.js";
import { seriesPodium } from "../contest/series.js";
import { asEntrant, teamName } from "../contest/teams.js";
import { achievement, finishersIn } from "./finishers.js";
import { aloneVerdict, creditRemark, headStartRemark, podium } from "./podium.js";

/** @import {Race, Room, SeriesRow} from "../../../js/src/protocol.js" */

const MOST_NAMED = 12;

let celebrated = "";

/** Cheers a race once, however often its results are drawn. @param {Race} race */
export function celebrate({ id }, withSound = false) {
  if (celebrated === id) return;
  celebrated = id;
  if (withSound) sounds.win();
  confetti();
}

/** @param {SeriesRow[]} rows */
function dropped(rows) {
  if (!rows.length) return h("h2", {}, t("knockout.nobodyDropped"));
  const unseen = rows.length - MOST_NAMED;
  const names = rows
    .slice(0, MOST_NAMED)
    .map(({ name }, index) => h("li", { "--turn": index }, h("bdi", {}, shownName(name))));
  return h(
    "div",
    { class: "dropped", "--count": names.length },
    h("h2", {}, t("knockout.dropped")),
    h(
      "ul",
      { "aria-label": t("knockout.dropped") },
      ...names,
      unseen > 0 && h("li", { "--turn": MOST_NAMED }, t("series.more", { count: unseen })),
    ),
  );
}

/** @param {SeriesRow[]} finalists */
const nextFinal = ([one, other]) =>
  h(
    "div",
    { class: "finalists" },
    h("h2", {}, t("knockout.nextIsFinal")),
    h(
      "p",
      {},
      h("bdi", {}, shownName(one.name)),
      h("small", {}, ` ${t("knockout.versus")} `),
      h("bdi", {}, shownName(other.name)),
    ),
  );

/**
 * Null unless the race was a round of a knockout that has no champion.
 * @param {Room} room
 * @param {Race} race
 */
function knockoutNews(room, race) {
  const { series } = asRun(room);
  if (!race.settings.knockout || race.called_off || series?.champion) return null;
  if (!series)
    return h(
      "p",
      { class: "remark" },
      isVoid(race.racers) && spaced(t("knockout.whyVoid")),
      room.settings.knockout && t("knockout.afresh"),
    );
  const left = stillIn(series);
  return h(
    "div",
    { class: "knockout-news centred" },
    dropped(justOut(series)),
    room.series &&
      (left.length === 2
        ? nextFinal(left)
        : h("p", {}, t("knockout.stillIn", { count: left.length }))),
  );
}

/**
 * @param {import("../../sdk.js").Connection} connection
 * @param {Race} race
 */
export function outcome(connection, race) {
  const { settings, called_off, team_results: teams } = race;
  const finishers = finishersIn(connection);
  const firsts = finishers.filter(({ place }) => place === 1);
  const isMine = firsts.some(({ player }) => player === connection.you);
  const alone = finishers.length === 1 ? finishers[0] : null;
  const isSoloLoss = Boolean(alone && alone.status !== "won");
  const hasWinner = !called_off && !isSoloLoss && !isVoid(finishers);

  function verdict() {
    if (called_off) return t("results.calledOff");
    if (isVoid(finishers)) return t("knockout.void");
    if (teams.length) {
      const best = teams.filter(({ place }) => place === 1).map(({ team }) => team);
      const own = finishers.find(({ player }) => player === connection.you);
      if (best.length > 1) return t("teams.tie", { teams: best.map(teamName) });
      return best[0] === own?.team ? t("teams.yoursWins") : t(`teams.winners.${best[0]}`);
    }
    if (alone && isMine) return t(`race.verdicts.${alone.status}`);
    if (alone) return aloneVerdict(alone);
    if (firsts.length !== 1)
      return t(isMine ? "results.winners.youTie" : "results.winners.othersTie");
    const name = named(firsts[0].name);
    if (firsts[0].ghost) return t("results.ghostWins", { name });
    return t(isMine ? "results.winners.you" : "results.winners.other", { name });
  }

  // The last race of a series may not be the champion's, so the podium is then the series' own.
  const finalPodium = hasWinner && seriesPodium(asRun(connection.room));
  const teamPodium =
    teams.length > 0 && podiumOf(teams.map(asEntrant), ({ score }) => [percent(score)]);
  const aboutTeams =
    settings.teams > 0 &&
    !called_off &&
    h("p", { class: "remark" }, t(teams.length ? "teams.scoring" : "teams.unopposed"));
  return {
    finishers,
    news: knockoutNews(connection.room, race),
    hasWinner,
    isSoloLoss,
    title: finalPodium ? t("series.final") : verdict(),
    lastRace: finalPodium && t("series.lastRace", { verdict: verdict() }),
    remarks: finalPodium
      ? []
      : [headStartRemark(finishers), aboutTeams, creditRemark(finishers, connection.you)].filter(
          Boolean,
        ),
    stand:
      finalPodium ||
      (hasWinner && (teamPodium || podium(finishers, settings))) ||
      (alone && h("p", { class: "reached quiet" }, achievement(alone, settings))),
  };
}
