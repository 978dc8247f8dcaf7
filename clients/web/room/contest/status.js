/** A player's own status in a contest: their generated name, their team, and whether they are still in. */

import { h, redraw, set, write } from "../../ui/dom.js";
import { named, percent, sentences, t } from "../../words.js";
import { knockoutStatus, liveStanding, roundOf } from "./contest_state.js";
import { teamChip } from "./teams.js";

/** @import {Connection} from "../../sdk.js" */
/** @import {Standing} from "../../../js/src/rules/standings.js" */

/**
 * Who would go out of a knockout.
 * @param {{dropping: number, racing: number}} round Of those who are still in.
 * @param {number} going How many would go out now. A tie makes that more or fewer than `dropping`.
 * @param {boolean} isAllLevel As it is at the start.
 */
function stakesOf({ dropping, racing }, going, isAllLevel) {
  if (!racing) return t("knockout.stakes.allMissing");
  if (!dropping) return t("knockout.stakes.nobodyOut");
  if (racing === 2) return t("knockout.stakes.final");
  const count = isAllLevel ? dropping : going;
  if (!count) return t("knockout.stakes.tiedNobodyOut");
  const kind = isAllLevel ? "unlessTied" : going === dropping ? "planned" : "tied";
  if (count === 1) return t(`knockout.stakes.lastOne.${kind}`, { racing });
  return t(`knockout.stakes.lastFew.${kind}`, { count, racing });
}

/** For the lobby and the results. @param {Connection} connection */
export function ownStatus(connection) {
  const element = h("p", { class: "own-status", role: "status", hidden: true });

  function update() {
    const { room, you } = connection;
    const seat = room.players.find(({ id }) => id === you);
    const races = seat && !seat.sitting_out;
    const status = races && knockoutStatus(room, you);
    const told = sentences(
      seat &&
        room.settings.generated_names &&
        t("generatedNames.yours", { name: named(seat.name) }),
      races && seat.team && t(`teams.yours.${seat.team}`),
      status && t(`knockout.betweenRaces.${status}`),
    );
    write(element, told);
    set(element, { hidden: !told, "data-standing": status });
  }
  return { element, update };
}

/** For a race that is on: the teams' scores, and a racer's own part. @param {Connection} connection */
export function liveStatus(connection) {
  const scores = h("ul", { class: "team-chips", "aria-label": t("teams.scores") });
  const [who, stakes] = [h("span", { class: "identity" }), h("span", { class: "stakes" })];
  const fate = h("strong", { role: "status" });
  const element = h(
    "div",
    { class: "live-status centred", hidden: true },
    scores,
    h("p", {}, who, fate, stakes),
  );

  /** @param {Standing[]} placed @param {string[]} endangered */
  function show(placed, endangered) {
    const { room, you } = connection;
    const racer = placed.find((each) => each.racer.id === you)?.racer;
    const round = room.race?.settings.knockout ? roundOf(room) : null;
    // Teams stay in a fixed order, so that a racer can find their own at a glance.
    const results = [...connection.standings.teams].sort((a, b) => a.team - b.team);
    redraw(scores, [results, racer?.team], () =>
      results.map(({ team, score }) => teamChip(team, percent(score), team === racer?.team)),
    );
    const standing = round && racer && liveStanding(room, racer, endangered);
    const isFinalist = round?.isFinal && !racer?.unranked;
    const name =
      racer &&
      room.settings.generated_names &&
      t("generatedNames.yours", { name: named(racer.name) });
    write(who, sentences(name, racer?.team && t(`teams.yours.${racer.team}`)));
    write(
      fate,
      !standing ? "" : isFinalist ? t("knockout.inFinal") : t(`knockout.inRace.${standing}`),
    );
    const isAllLevel = placed.every((each) => each.racer.unranked || each.place === 1);
    write(stakes, round ? stakesOf(round, endangered.length, isAllLevel) : "");
    scores.hidden = !results.length;
    const isSilent = scores.hidden && !round && !who.textContent;
    set(element, { hidden: isSilent, "data-standing": standing });
  }
  return { element, show };
}
