/** A series' running table, and its champion. */

import { h, redraw } from "../ui/dom.js";
import { dotted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { colourIndex, scoreTable } from "../ui/people.js";
import { resultWords } from "../words/results.js";
import { roomWords } from "../words/room.js";
import { podiumOf } from "./podium.js";

/** @import {Room, Series} from "../../js/src/protocol.js" */
/** @import {Connection} from "../sdk.js" */

const text = roomWords.series;

/** @param {Room} room @param {Series} series */
function rowsOf(room, { table, champion }) {
  const merit = room.settings.series.kind === "points" ? "points" : "wins";
  return table.map((row) => ({
    ...row,
    index: colourIndex(room, row.player),
    place: 1 + table.findIndex((other) => other[merit] === row[merit]),
    note: row.player === champion ? text.champion : "",
    cells: [row.wins, row.points],
  }));
}

/**
 * Why a series goes on past its length. Empty unless it does.
 * @param {Room} room
 * @param {Series} series
 */
function playOff(room, series) {
  const rules = room.settings.series;
  const leaders = rowsOf(room, series).filter(({ place }) => place === 1);
  if (leaders.length < 2) return "";
  const isDue =
    rules.kind === "first_to"
      ? leaders[0].wins >= rules.wins
      : rules.kind === "points" && series.races >= rules.races;
  return isDue ? resultWords.series.playOff(leaders.map(({ name }) => name)) : "";
}

/** The top three of a series, once it has a champion. @param {Room} room */
export function seriesPodium(room) {
  if (!room.series?.champion) return null;
  const { kind } = room.settings.series;
  return podiumOf(rowsOf(room, room.series), (row) => [resultWords.series.merit(row, kind)]);
}

/** @param {Connection} connection @param {number} [mostRows] */
export function seriesPanel(connection, mostRows) {
  const element = h("section", {
    class: "panel stack series",
    "aria-label": text.title,
    hidden: true,
  });

  function update() {
    const { room, you } = connection;
    const { series, settings } = room;
    element.hidden = !series;
    if (!series) return;
    const rows = rowsOf(room, series).slice(0, mostRows);
    const unseen = series.table.length - rows.length;
    const tie = playOff(room, series);
    const caption = dotted(text.name(settings.series), text.after(series.races));
    redraw(element, [rows, caption, unseen, tie], () => [
      h("header", {}, h("h2", {}, text.title), h("small", {}, caption)),
      tie && h("p", { class: "play-off" }, tie),
      scoreTable(text.columns, rows, you),
      unseen > 0 && h("p", { class: "quiet centred" }, resultWords.series.more(unseen)),
    ]);
  }
  return { element, update };
}

/**
 * A banner, if the latest race has decided a series.
 * @param {Connection} connection
 */
export function crowning({ room: { series }, you }) {
  const champion = series?.table.find(({ player }) => player === series.champion);
  if (!champion) return null;
  const title = h("h2", {}, text.crowned(champion.name, champion.player === you));
  return h("div", { class: "crowning" }, icon("trophy"), title);
}
