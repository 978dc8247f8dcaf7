/** The live ranking. Rows keep their elements, so that bars grow and places swap smoothly. */

import { figureOf } from "../../games/catalog.js";
import { bookmarkFocus, h, set, write } from "../../ui/dom.js";
import { dotted } from "../../ui/format.js";
import { flyFrom } from "../../ui/motion.js";
import { avatar, hue, nameTag, racerNote, standInLabel } from "../../ui/people.js";
import { named, t } from "../../words.js";
import { isMutedPlayer } from "../chat/muting.js";
import { liveStanding, roundOf } from "../contest/contest_state.js";
import { teamName } from "../contest/teams.js";
import { endingOf } from "../watching/board_panel.js";

/** @import {ChatLine, Race, Racer} from "../../../js/src/protocol.js" */
/** @import {Game} from "../../games/game.js" */
/** @import {Connection} from "../../sdk.js" */

/** @typedef {ReturnType<typeof createRow>} Row */

const CROWD = 12;
const CROWD_CALM_MS = 1500;

/** @param {Racer} racer @param {number} index @param {boolean} isYou */
function createRow(racer, index, isYou) {
  const [place, ping, figure, bubble] = ["place", "ping", "figure", "bubble"].map((name) =>
    h("span", { class: name }),
  );
  const label = isYou ? t("race.ownBoard") : t("race.watch", { name: named(racer.name) });
  const choice = h("input", { type: "radio", name: "watched", value: racer.id, hidden: true });
  const element = h(
    "li",
    { class: isYou ? "you" : racer.ghost ? "ghost" : racer.bot ? "bot" : "", "--hue": hue(index) },
    place,
    avatar(racer.name, index, racer.team),
    h("span", { class: "who" }, nameTag(racer.name), ping, bubble),
    figure,
    h("span", { class: "track" }),
    set(choice, { "aria-label": label }),
  );
  return {
    id: racer.id,
    unranked: racer.unranked,
    label: dotted(teamName(racer.team), standInLabel(racer)),
    note: "",
    standing: "",
    element,
    place,
    ping,
    figure,
    bubble,
    choice,
  };
}

/** @param {Row} row */
const showNotes = (row) => write(row.ping, dotted(row.standing, row.label, row.note));

/**
 * @param {Connection} connection
 * @param {Game} game
 * @param {(placed: import("../../../js/src/rules/standings.js").Standing[], endangered: string[]) => void} onPlaces
 */
export function standings(connection, game, onPlaces) {
  const element = h("ol", { class: "standings", "aria-label": t("race.standings") });
  /** @type {Row[]} */
  let rows = [];
  let [calm, isStale, lineUp, raceId] = [0, false, "", ""];

  /**
   * @param {Race} race
   * @param {string} [watched] Whose board is shown. With it, each row is a radio button.
   */
  function update({ id, racers, settings }, watched) {
    raceId = id;
    const listed = racers.filter((racer) => !connection.room.removed.includes(racer.id));
    const entered = JSON.stringify(listed.map((r) => [r.id, r.name, r.team, r.unranked]));
    if (entered !== lineUp) {
      lineUp = entered;
      rows = listed.map((r) => createRow(r, racers.indexOf(r), r.id === connection.you));
      element.replaceChildren(...rows.map((row) => row.element));
    }
    const dealt = game.deal(settings);
    for (const row of rows) {
      const progress = connection.progress.get(row.id) ?? dealt;
      const seat = connection.room.players.find(({ id }) => id === row.id);
      const isAway = progress.status === "playing" && seat?.connected === false;
      set(row.element, { "--done": game.done(progress, settings), "data-status": progress.status });
      Object.assign(row.choice, { hidden: !watched, checked: row.id === watched });
      if (isMutedPlayer(row.id)) row.bubble.replaceChildren();
      write(row.figure, figureOf(progress, settings));
      // A team or a standing is worth more of the row than a ping is.
      const ping = row.label || settings.knockout ? "" : racerNote(seat);
      row.note = isAway ? t("seats.away") : endingOf(progress) || ping;
      showNotes(row);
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

  /**
   * Marks who is in danger and who is unranked, and draws the line.
   * @param {Row[]} ranked
   * @param {string[]} inDanger
   */
  function markKnockout(ranked, inDanger) {
    const { room } = connection;
    const { racing, isFinal } = roundOf(room);
    const endangered = isFinal ? [] : inDanger;
    const line = endangered.length ? racing - endangered.length : -1;
    for (const [index, row] of ranked.entries()) {
      const standing = liveStanding(room, row, endangered);
      row.standing = standing === "in" ? "" : t(`knockout.marks.${standing}`);
      const label = index === line && t("knockout.line");
      set(row.element, { "data-standing": standing, "data-line": label });
      showNotes(row);
    }
    return endangered;
  }

  function reorder() {
    const { room, standings } = connection;
    // A crowd is reordered by a timer, and the next race may have begun by then.
    if (room.race?.id !== raceId) return;
    const ranked = standings.racers.flatMap(({ racer: { id, unranked }, place }) => {
      const row = rows.find((each) => each.id === id);
      if (row) write(row.place, unranked ? "–" : place);
      return row ?? [];
    });
    const inDanger = standings.racers.flatMap((each) => (each.inDanger ? each.racer.id : []));
    const endangered = room.race.settings.knockout ? markKnockout(ranked, inDanger) : [];
    onPlaces(standings.racers, endangered);
    if (ranked.every((row, index) => row === rows[index])) return;
    const before = ranked.map((row) => row.element.getBoundingClientRect());
    rows = ranked;
    const refocus = element.contains(document.activeElement) ? bookmarkFocus() : null;
    element.append(...rows.map((row) => row.element));
    refocus?.();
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
