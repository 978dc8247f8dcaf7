/** Telling everybody in a room what has just changed, on whichever of its screens they have. */

import { h } from "../ui/dom.js";
import { newsWords as text } from "../words/news.js";
import { settingRows } from "./lobby/settings_in_words.js";

/** @import {Room, Seat} from "../../js/src/protocol.js" */

/** Changes are gathered for a moment, and for longer while there is news to read already. */
const [GATHER_MS, CALM_MS] = [300, 2000];
export const NEWS_SHOWN_MS = 6000;

/** @param {Room} before @param {Room} after */
function changedRules(before, after) {
  // Open boards have a line of their own, and a deal for one race runs out with nobody's doing.
  const isUsedUp = before.settings.deal.once && after.finished_races > before.finished_races;
  const { deal } = (isUsedUp ? after : before).settings;
  const settings = { ...before.settings, deal, open_boards: after.settings.open_boards };
  /** @param {Room} room */
  const rules = (room) => settingRows(room).map(([label, value]) => `${label}: ${value}`);
  const known = rules({ ...before, settings });
  return rules(after).filter((rule) => !known.includes(rule));
}

/**
 * The lines of news by topic, the most important first. A topic has one line however many people
 * it is about, and a topic with no news has a false value.
 * @param {Room | null} earlier Null for somebody who has just come in.
 * @param {Room} after
 * @param {string | null} you
 */
export function newsBetween(earlier, after, you) {
  const before = earlier ?? after;
  const [was, is] = [before, after].map(({ players }) => new Map(players.map((s) => [s.id, s])));
  /** @param {Seat[]} seats @param {(names: string[]) => string} line */
  const about = (seats, line) => seats.length > 0 && line(seats.map(({ name }) => name));
  // The room's own record of a name wins: its player may have been deleted since.
  const gone = before.players
    .filter(({ id }) => !is.has(id) && id !== you)
    .filter(() => before.settings.generated_names === after.settings.generated_names)
    .map((seat) => ({ ...seat, ...after.race?.racers.find(({ id }) => id === seat.id) }));
  const [removed, freed] = [after.removed, after.freed].map((ids) =>
    gone.filter(({ id }) => ids.includes(id)),
  );
  const left = gone.filter((seat) => !removed.includes(seat) && !freed.includes(seat));
  const joined = after.players.filter(({ id }) => !was.has(id));
  const host = after.host !== before.host && is.get(after.host ?? "");
  const isOwnDoing = you && before.host === you && after.host === you;
  const rules = isOwnDoing ? [] : changedRules(before, after);
  const headStarts = after.players
    .filter(({ id, head_start_s }) => head_start_s !== (was.get(id)?.head_start_s ?? 0))
    .map((seat) => ({ ...seat, isYou: seat.id === you }));
  const boards = after.settings.open_boards;
  const isFreshStart = !earlier || before.race?.id !== after.race?.id;
  const tellsBoards =
    boards !== before.settings.open_boards || (boards === "everyone" && isFreshStart);
  return {
    host: host && (host.id === you ? text.youAreHost : text.host(host.name)),
    boards: tellsBoards && text.boards[boards],
    rules: rules.length > 0 && text.rules(rules),
    headStarts: !isOwnDoing && headStarts.length > 0 && text.headStarts(headStarts),
    // A player may have been removed for their name, which a big screen must not repeat.
    removed: about(removed, you ? text.removed : text.removedUnnamed),
    freed: about(freed, text.freed),
    left: about(left, text.left),
    joined: about(joined, text.joined),
  };
}

/**
 * The element that shows a room's news, and reads it to a screen reader.
 * @param {import("../sdk.js").Connection} connection
 * @param {AbortSignal} signal
 */
export function newsTicker(connection, signal) {
  const element = h("div", { class: "room-news stack", "aria-live": "polite" });
  /** @type {Room | null} */
  let told = null;
  let timer = 0;

  function tell() {
    timer = 0;
    // Whoever is in another tab is told of it all when they come back.
    if (signal.aborted || (told && document.hidden)) return;
    const { room, you } = connection;
    const lines = Object.entries(newsBetween(told, room, you));
    told = room;
    for (const [order, [topic, words]] of lines.entries()) {
      if (!words) continue;
      const line = h("p", { "data-topic": topic, "--order": order }, words);
      element.querySelector(`[data-topic="${topic}"]`)?.remove();
      element.append(line);
      setTimeout(() => line.remove(), NEWS_SHOWN_MS);
    }
  }

  function tellSoon() {
    const { room } = connection;
    if (room === told) return;
    // The lines on show would give away the names behind the generated ones.
    if (room.settings.generated_names && !told?.settings.generated_names) element.replaceChildren();
    if (!timer) timer = setTimeout(tell, element.firstChild ? CALM_MS : GATHER_MS);
  }

  connection.on("change", tellSoon);
  document.addEventListener("visibilitychange", tellSoon, { signal });
  signal.addEventListener("abort", () => element.remove());
  tell();
  return element;
}
