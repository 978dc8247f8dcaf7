/** How a player is drawn. An index gives their colour: in a room, `colourIndex`. */

import { measure, shownName, t } from "../words.js";
import { h } from "./dom.js";

const HUES = [38, 205, 340, 140, 270, 12, 178, 75];

/** @param {number} index */
export const hue = (index) => HUES[index % HUES.length] + 11 * Math.floor(index / HUES.length);

/**
 * A player's colour on every screen of a room. Racers come first and in the race's order, as in its
 * replay, so no colour of theirs changes when somebody comes or goes.
 * @param {import("../../js/src/protocol.js").Room} room
 * @param {string} player
 */
export function colourIndex({ race, players, series }, player) {
  const seated = [...(race?.racers ?? []), ...players.filter((s) => !s.sitting_out), ...players];
  const ids = [...seated.map(({ id }) => id), ...(series?.table ?? []).map((row) => row.player)];
  return [...new Set([...ids, player])].indexOf(player);
}

/** @param {import("../sdk.js").Connection} connection */
export const ownSeat = ({ room, you }) => room.players.find(({ id }) => id === you);

/** @param {number} team */
export const teamMark = (team) =>
  h("span", { class: "avatar", "data-team": team, "aria-hidden": "true" });

/**
 * @param {string} name
 * @param {number} index
 * @param {number | null} [team] A team's players all wear its mark.
 */
export function avatar(name, index, team) {
  if (team) return teamMark(team);
  const [first = ""] = shownName(name);
  return h(
    "span",
    { class: "avatar", "--hue": hue(index), "aria-hidden": "true" },
    first.toUpperCase(),
  );
}

/**
 * Isolated, so that a right-to-left name can't reorder the text around it.
 * @param {string} name
 */
export function nameTag(name) {
  const shown = shownName(name);
  return h("bdi", { class: "name", "--letters": shown.length }, shown);
}

/**
 * The label of a racer who is not a person playing now, and "" for one who is.
 * @param {{bot?: boolean, ghost?: boolean} | undefined} racer
 */
export function standInLabel(racer) {
  if (racer?.ghost) return t("seats.ghost");
  return racer?.bot ? t("seats.bot") : "";
}

/**
 * What sets a racer apart: being a ghost or a bot, or else their ping.
 * @param {{bot?: boolean, ghost?: boolean, ping_ms?: number | null} | undefined} racer
 */
export function racerNote(racer) {
  const ping = racer?.ping_ms == null ? "" : measure(racer.ping_ms, "millisecond");
  return standInLabel(racer) || ping;
}

/**
 * @param {string} name
 * @param {string} note
 */
export const whoTag = (name, note) =>
  h("span", { class: "who" }, nameTag(name), h("small", {}, note));

/**
 * @typedef {{player: string, name: string, index: number, note: string, team?: number | null}} Person
 * @param {import("./dom.js").Child[]} columns
 * @param {(Person & {place: number | string, footnote?: import("./dom.js").Child, cells: import("./dom.js").Child[]})[]} rows
 * @param {string | null} [you]
 */
export function scoreTable(columns, rows, you) {
  const head = columns.map((name) => h("th", { scope: "col" }, name));
  const body = rows.flatMap(({ player, name, index, team, note, place, footnote, cells }) => [
    h(
      "tr",
      { class: player === you ? "you" : "" },
      h("td", {}, place),
      h("th", { scope: "row" }, h("div", {}, avatar(name, index, team), whoTag(name, note))),
      ...cells.map((cell) => h("td", {}, cell)),
    ),
    footnote && h("tr", { class: "footnote" }, h("td", { colspan: columns.length }, footnote)),
  ]);
  return h(
    "table",
    { class: "scores" },
    h("thead", {}, h("tr", {}, ...head)),
    h("tbody", {}, ...body),
  );
}

/**
 * The first three of a race or a series.
 * @template {{name: string, index: number, place: number, team?: number | null, bot?: boolean, ghost?: boolean}} P
 * @param {P[]} ranked
 * @param {(person: P) => import("./dom.js").Child[]} merit What is written on their step.
 */
export function podiumOf(ranked, merit) {
  const steps = ranked
    .slice(0, 3)
    .map((person) =>
      h(
        "li",
        { "data-place": person.place },
        avatar(person.name, person.index, person.team),
        nameTag(person.name),
        standInLabel(person) && h("small", { class: "stand-in" }, standInLabel(person)),
        h("div", { class: "step" }, h("strong", {}, person.place), ...merit(person)),
      ),
    );
  return h("ol", { class: "podium", "aria-label": t("app.podium") }, ...steps);
}
