/** A series' running table, and its champion. */

import { contestName } from "../../games/summary.js";
import { button } from "../../ui/buttons.js";
import { h, redraw } from "../../ui/dom.js";
import { dotted } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { colourIndex, podiumOf, scoreTable } from "../../ui/people.js";
import { named, t } from "../../words.js";
import { asRun, isDecided, stillIn } from "./contest_state.js";
import { asEntrant, teamName } from "./teams.js";

/** @import {Room, Series} from "../../../js/src/protocol.js" */
/** @import {Connection} from "../../sdk.js" */

/** On a player's page, a table longer than this folds down to its leaders and their own row. */
const MOST_UNFOLDED = 8;
const LEADERS = 3;

/** @param {string} entrant The heading of the names. */
const tallyColumns = (entrant) => [
  t("series.columns.place"),
  entrant,
  t("series.columns.wins"),
  t("series.columns.points"),
];

/**
 * @template {{wins: number, points: number}} Row
 * @param {Room} room
 * @param {Row[]} table
 */
function placed(room, table) {
  const merit = room.settings.series.kind === "points" ? "points" : "wins";
  return table.map((row) => ({
    ...row,
    place: 1 + table.findIndex((other) => other[merit] === row[merit]),
    cells: /** @type {(number | string)[]} */ ([row.wins, row.points]),
  }));
}

/** Those who went out together share a place. @param {Series} series */
const placedInKnockout = ({ table, champion }) =>
  table.map((row) => {
    const place = 1 + table.findIndex((other) => other.out_in === row.out_in);
    const title = champion && [t("series.champion"), t("knockout.finalist")][place - 1];
    const status = row.out_in ? t("knockout.outIn", { race: row.out_in }) : t("knockout.marks.in");
    return { ...row, place, cells: [title || status] };
  });

/** @param {Room} room @param {Series} series */
function rowsOf(room, series) {
  const isKnockout = room.settings.knockout;
  const title = series.champion_team ? t("teams.best") : t("series.champion");
  return (isKnockout ? placedInKnockout(series) : placed(room, series.table)).map((row) => ({
    ...row,
    index: colourIndex(room, row.player),
    note: dotted(teamName(row.team), !isKnockout && row.player === series.champion && title),
  }));
}

/** @param {Room} room @param {Series} series */
const teamRowsOf = (room, series) =>
  placed(room, series.teams).map((row) => ({
    ...asEntrant(row),
    note: row.team === series.champion_team ? t("series.champion") : "",
  }));

/** The rows that decide a series: the teams' if there are any. @param {Room} room @param {Series} series */
const contenders = (room, series) =>
  series.teams.length ? teamRowsOf(room, series) : rowsOf(room, series);

/**
 * Why a series goes on past its length. Empty unless it does.
 * @param {Room} room
 * @param {Series} series
 */
function playOff(room, series) {
  const rules = room.settings.series;
  const leaders = contenders(room, series).filter(({ place }) => place === 1);
  if (leaders.length < 2 || room.ended_series) return "";
  const isDue =
    rules.kind === "first_to"
      ? leaders[0].wins >= rules.wins
      : rules.kind === "points" && series.races >= rules.races;
  if (!isDue) return "";
  const names = leaders.map(({ name }) => name);
  if (series.teams.length) return t("teams.playOff", { teams: names });
  if (names.length > 2) return t("series.playOff.crowd", { count: names.length });
  return t("series.playOff.pair", { names: names.map(named) });
}

/** The top three of a series, once it has a champion. @param {Room} room */
export function seriesPodium(room) {
  if (!room.series || !isDecided(room.series)) return null;
  const { knockout, series } = room.settings;
  const merit = series.kind === "points" ? "points" : "wins";
  return podiumOf([...contenders(room, room.series)], (row) =>
    knockout ? row.cells : [t(`series.merit.${merit}`, { count: row[merit] })],
  );
}

/**
 * @param {Connection} connection
 * @param {number} [mostRows] For the big screen, where nobody can unfold a table.
 * @param {boolean} [isAsRun] Beside a race's results, it stays when the host ends the series.
 */
export function seriesPanel(connection, mostRows, isAsRun = false) {
  const element = h("section", {
    class: "panel stack series",
    "aria-label": t("series.title"),
    hidden: true,
  });
  let isFolded = true;

  /** @param {number} players */
  function foldButton(players) {
    const toggle = () => {
      isFolded = !isFolded;
      update();
    };
    const props = { class: "small", "aria-expanded": String(!isFolded), "data-key": "fold" };
    return button(
      isFolded ? t("series.showAll", { count: players }) : t("series.showFewer"),
      toggle,
      props,
    );
  }

  function update() {
    const { you } = connection;
    const room = isAsRun ? asRun(connection.room) : connection.room;
    const { series, settings } = room;
    element.hidden = !series;
    if (!series) return;
    const teamRows = teamRowsOf(room, series);
    // Those who are still in a knockout have no places yet.
    const isOpen = settings.knockout && !series.champion;
    const folds = !mostRows && series.table.length > MOST_UNFOLDED;
    const rows = rowsOf(room, series)
      .filter(({ player }, index) => !(folds && isFolded) || index < LEADERS || player === you)
      .slice(0, mostRows)
      .map((row) => (isOpen && !row.out_in ? { ...row, place: "–" } : row));
    const unseen = series.table.length - rows.length;
    const tie = playOff(room, series);
    const caption = dotted(
      contestName(settings),
      t("series.after", { count: series.races }),
      isOpen && t("knockout.stillIn", { count: stillIn(series).length }),
    );
    const columns = settings.knockout
      ? [t("knockout.columns.place"), t("knockout.columns.player"), t("knockout.columns.status")]
      : tallyColumns(t("series.columns.player"));
    redraw(element, [rows, teamRows, caption, unseen, tie, folds], () => [
      h("header", {}, h("h2", {}, t("series.title")), h("small", {}, caption)),
      tie && h("p", { class: "play-off" }, tie),
      teamRows.length > 0 && scoreTable(tallyColumns(t("teams.columns.team")), teamRows),
      scoreTable(columns, rows, you),
      folds
        ? foldButton(series.table.length)
        : unseen > 0 && h("p", { class: "quiet centred" }, t("series.more", { count: unseen })),
    ]);
  }
  return { element, update };
}

/**
 * A banner, if the latest race has decided a series.
 * @param {Connection} connection
 */
export function championBanner({ room, you }) {
  const { series } = asRun(room);
  const champion = series?.table.find(({ player }) => player === series.champion);
  const title = series?.champion_team
    ? t(`teams.crowned.${series.champion_team}`)
    : champion &&
      t(champion.player === you ? "series.crowned.you" : "series.crowned.other", {
        name: named(champion.name),
      });
  return title ? h("div", { class: "champion-banner" }, icon("trophy"), h("h2", {}, title)) : null;
}
