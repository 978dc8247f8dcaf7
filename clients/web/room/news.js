/** Telling everybody in a room what has just changed, on whichever of its screens they have. */

import { h } from "../ui/dom.js";
import { dotted } from "../ui/format.js";
import { listed, measure, named, t } from "../words.js";
import { settingRows } from "./lobby/settings_in_words.js";

/** @import {Room, Seat} from "../../js/src/protocol.js" */

/** Changes are gathered for a moment, and for longer while there is news to read already. */
const [GATHER_MS, CALM_MS] = [300, 2000];
export const NEWS_SHOWN_MS = 6000;
const MOST_LISTED = 3;

/** @param {string[]} items */
function brief(items) {
  const count = items.length - MOST_LISTED;
  return dotted(...items.slice(0, MOST_LISTED), count > 0 && t("news.moreChanges", { count }));
}

/** @param {"joined" | "left" | "removed" | "freed"} topic @param {Seat[]} seats */
function about(topic, seats) {
  const names = seats.map(({ name }) => named(name));
  if (!names.length) return "";
  if (names.length === 1) return t(`news.onePlayer.${topic}`, { name: names[0] });
  if (names.length <= MOST_LISTED) return t(`news.fewPlayers.${topic}`, { names });
  const shown = names.slice(0, MOST_LISTED - 1);
  const count = names.length - shown.length;
  return t(`news.manyPlayers.${topic}`, { names: listed(shown), count });
}

/** @param {Seat} seat @param {string | null} you */
function headStartOf({ id, name, head_start_s }, you) {
  const values = { name: named(name), seconds: measure(head_start_s, "second") };
  return id === you
    ? t(head_start_s ? "news.headStarts.yours" : "news.headStarts.yoursGone", values)
    : t(head_start_s ? "news.headStarts.theirs" : "news.headStarts.theirsGone", values);
}

/** @param {Room} before @param {Room} after */
function changedRules(before, after) {
  // Open boards have a line of their own, and a deal for one race runs out with nobody's doing.
  const isUsedUp = before.settings.deal.once && after.finished_races > before.finished_races;
  const { deal } = (isUsedUp ? after : before).settings;
  const settings = { ...before.settings, deal, open_boards: after.settings.open_boards };
  /** @param {Room} room */
  const rules = (room) =>
    settingRows(room).map(([label, value]) => t("changes.setting", { label, value }));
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
    .map((seat) => headStartOf(seat, you));
  const boards = after.settings.open_boards;
  const isFreshStart = !earlier || before.race?.id !== after.race?.id;
  const tellsBoards =
    boards !== before.settings.open_boards || (boards === "everyone" && isFreshStart);
  return {
    host: host && t(host.id === you ? "news.youAreHost" : "news.host", { name: named(host.name) }),
    boards: tellsBoards && t(`news.boards.${boards}`),
    rules:
      rules.length > 0 &&
      dotted(t(rules.length > 1 ? "news.newRules" : "news.newRule"), brief(rules)),
    headStarts: !isOwnDoing && brief(headStarts),
    // A player may have been removed for their name, which a big screen must not repeat.
    removed: you
      ? about("removed", removed)
      : removed.length > 0 && t("news.removedUnnamed", { count: removed.length }),
    freed: about("freed", freed),
    left: about("left", left),
    joined: about("joined", joined),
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
