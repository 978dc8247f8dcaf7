/** The headline and podium of a race that is over, as Results and the big screen show them. */

import { h } from "../ui/dom.js";
import { raceWords } from "../words/race.js";
import { resultWords } from "../words/results.js";
import { feat, finishersIn, podium, remarksOn } from "./podium.js";
import { seriesPodium } from "./series.js";

const text = resultWords.results;

/**
 * @param {import("../sdk.js").Connection} connection
 * @param {import("../../js/src/protocol.js").Race} race
 */
export function outcome(connection, { settings, called_off }) {
  const finishers = finishersIn(connection);
  const firsts = finishers.filter(({ place }) => place === 1);
  const isMine = firsts.some(({ player }) => player === connection.you);
  const alone = finishers.length === 1 ? finishers[0] : null;
  const isSoloLoss = Boolean(alone && alone.status !== "won");
  const hasWinner = !called_off && !isSoloLoss;

  function verdict() {
    if (called_off) return text.calledOff;
    if (alone && isMine) return raceWords.race.verdicts[alone.status];
    if (alone) return text.alone(alone.name, hasWinner);
    if (firsts.length === 1 && firsts[0].ghost) return text.ghostWins(firsts[0].name);
    return text.winners(
      firsts.map(({ name }) => name),
      isMine,
    );
  }

  // The last race of a series may not be the champion's, so the podium is then the series' own.
  const finalPodium = hasWinner && seriesPodium(connection.room);
  return {
    finishers,
    hasWinner,
    isSoloLoss,
    title: finalPodium ? resultWords.series.final : verdict(),
    lastRace: finalPodium && resultWords.series.lastRace(verdict()),
    remarks: finalPodium ? [] : remarksOn(finishers, settings, connection.you),
    stand:
      finalPodium ||
      (hasWinner && podium(finishers, settings)) ||
      (alone && h("p", { class: "reached" }, feat(alone, settings))),
  };
}
