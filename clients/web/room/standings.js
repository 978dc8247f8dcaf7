/** The live ranking. Rows keep their elements, so that bars grow and places swap smoothly. */

import { figureOf } from "../games/catalog.js";
import { h, set, write } from "../ui/dom.js";
import { dotted } from "../ui/format.js";
import { flyFrom } from "../ui/motion.js";
import { avatar, hue, nameTag, racerNote, standInLabel } from "../ui/people.js";
import { words } from "../words/common.js";
import { raceWords } from "../words/race.js";
import { roomWords } from "../words/room.js";
import { countedMs } from "./lag_credit.js";
import { isMutedPlayer } from "./muting.js";

/** @import {ChatLine, Race, Racer} from "../../js/src/protocol.js" */
/** @import {Game} from "../games/game.js" */
/** @import {Connection} from "../sdk.js" */

/** @typedef {ReturnType<typeof createRow>} Row */

const CROWD = 12;
const CROWD_CALM_MS = 1500;

/** @param {Racer} racer @param {number} index @param {boolean} isYou */
function createRow(racer, index, isYou) {
  const [place, ping, figure, bubble] = ["place", "ping", "figure", "bubble"].map((name) =>
    h("span", { class: name }),
  );
  const element = h(
    "li",
    { class: isYou ? "you" : racer.ghost ? "ghost" : racer.bot ? "bot" : "", "--hue": hue(index) },
    place,
    avatar(racer.name, index),
    h("span", { class: "who" }, nameTag(racer.name), ping, bubble),
    figure,
    h("span", { class: "track" }),
  );
  return {
    id: racer.id,
    label: standInLabel(racer),
    element,
    place,
    ping,
    figure,
    bubble,
    merit: { score: -Infinity, ms: 0 },
  };
}

/**
 * The order of the results: 0 shares a place.
 * @type {(a: Row, b: Row) => number}
 */
const byMerit = ({ merit: a }, { merit: b }) => b.score - a.score || a.ms - b.ms;

/**
 * @param {Connection} connection
 * @param {Game} game
 */
export function standings(connection, game) {
  const element = h("ol", { class: "standings", "aria-label": raceWords.race.standings });
  /** @type {Row[]} */
  let rows = [];
  let [calm, isStale] = [0, false];

  /** @param {Race} race */
  function update({ racers, settings }) {
    if (
      rows.length !== racers.length ||
      racers.some(({ id }) => !rows.some((row) => row.id === id))
    ) {
      rows = racers.map((racer, index) => createRow(racer, index, racer.id === connection.you));
      element.replaceChildren(...rows.map((row) => row.element));
    }
    const dealt = game.deal(settings);
    for (const row of rows) {
      const progress = connection.progress.get(row.id) ?? dealt;
      const seat = connection.room.players.find(({ id }) => id === row.id);
      const isAway = progress.status === "playing" && seat?.connected === false;
      row.merit = { score: progress.score, ms: countedMs(progress) };
      set(row.element, { "--done": game.done(progress, settings), "data-status": progress.status });
      if (isMutedPlayer(row.id)) row.bubble.replaceChildren();
      write(row.figure, figureOf(progress, settings));
      const note = isAway
        ? roomWords.seats.away
        : words.statuses[progress.status] || (!row.label && racerNote(seat));
      write(row.ping, dotted(row.label, note));
    }
    reorderCalmly();
  }

  /** A crowd that swapped places with every move could not be read. */
  function reorderCalmly() {
    if (rows.length <= CROWD) return reorder();
    isStale = Boolean(calm);
    if (calm) return;
    reorder();
    calm = setTimeout(() => {
      calm = 0;
      if (isStale) reorderCalmly();
    }, CROWD_CALM_MS);
  }

  function reorder() {
    const ranked = [...rows].sort(byMerit);
    for (const row of ranked)
      write(row.place, 1 + ranked.findIndex((other) => byMerit(row, other) === 0));
    if (ranked.every((row, index) => row === rows[index])) return;
    const before = ranked.map((row) => row.element.getBoundingClientRect());
    rows = ranked;
    element.append(...rows.map((row) => row.element));
    for (const [index, row] of rows.entries()) {
      if (rows.length <= CROWD) flyFrom(row.element, before[index], { duration: 350 });
    }
  }

  /** @param {ChatLine} line */
  function overhear(line) {
    if (isMutedPlayer(line.player)) return;
    const text = h("bdi", {}, line.text);
    rows.find(({ id }) => id === line.player)?.bubble.replaceChildren(text);
    setTimeout(() => text.remove(), 4000);
  }

  return { element, update, overhear };
}
