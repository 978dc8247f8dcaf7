/** A series' running table, and its champion. */

import { h, redraw } from "../ui/dom.js";
import { dotted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { scoreTable } from "../ui/people.js";
import { roomWords } from "../words/room.js";

/** @import {Room, Series, SeriesRow} from "../../js/src/protocol.js" */
/** @import {Connection} from "../sdk.js" */

const text = roomWords.series;

/** @param {Room} room @param {Series} series */
function rowsOf({ players, settings }, { table, champion }) {
  /** @param {SeriesRow} row */
  const standing = (row) => (settings.series.kind === "points" ? row.points : row.wins);
  return table.map((row, order) => {
    const seat = players.findIndex(({ id }) => id === row.player);
    return {
      ...row,
      index: seat < 0 ? players.length + order : seat,
      place: 1 + table.findIndex((other) => standing(other) === standing(row)),
      note: row.player === champion ? text.champion : "",
      cells: [row.wins, row.points],
    };
  });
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
    const caption = dotted(text.name(settings.series), text.after(series.races));
    redraw(element, [rows, caption], () => [
      h("header", {}, h("h2", {}, text.title), h("small", {}, caption)),
      scoreTable(text.columns, rows, you),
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
