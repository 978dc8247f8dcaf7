/** Home's list of what this player has under way. */

import { GAMES } from "../../games/catalog.js";
import { quickAddress } from "../../room/quick_race.js";
import { Refused } from "../../sdk.js";
import { asViewer, client, myId, visitor } from "../../session.js";
import { linkBox, sharedOrigin } from "../../shell/sharing.js";
import { bookmarks, dropBookmark } from "../../shell/under_way.js";
import { linkButton } from "../../ui/buttons.js";
import { h, keepFresh, redraw } from "../../ui/dom.js";
import { dotted } from "../../ui/format.js";
import { moment, named, t } from "../../words.js";

/** @import {Challenge, Room} from "../../../js/src/protocol.js" */
/** @import {Bookmark} from "../../shell/under_way.js" */
/** @typedef {{title: string, note: string, path: string, isRunning: boolean, link?: string}} Entry */

const REFRESH_MS = 30_000;

/** @param {Room} room @returns {Entry | null} */
function roomEntry({ code, phase, players, settings, race, quick }) {
  if (!players.some(({ id }) => id === myId())) return null;
  const isRunning = phase !== "lobby" && phase !== "results";
  const isSolo = settings.max_players === 1;
  // Between races, a room among friends is in the list of the player's rooms instead.
  if (!isRunning && (phase === "results" || !(quick || isSolo))) return null;
  const { game } = isRunning && race ? race.settings : settings;
  return {
    title: quick
      ? t("quick.race")
      : isSolo
        ? t("underWay.solo")
        : settings.title || t("lobby.room", { code }),
    note: dotted(GAMES[game].title, t(isRunning ? "underWay.running" : "underWay.waiting")),
    path: quick ? quickAddress({ code, settings }) : `/r/${code}`,
    isRunning,
  };
}

/** @param {Challenge} challenge @param {string} origin @returns {Entry | null} */
function challengeEntry({ id, creator, settings, attempt, closed, closes_at, total }, origin) {
  const isRunning = attempt?.state === "racing";
  const isMine = creator?.id === myId();
  if (!isRunning && (closed || !isMine)) return null;
  const state = isRunning
    ? [t("underWay.running")]
    : [t("underWay.results", { count: total }), t("challenge.closes", { when: moment(closes_at) })];
  return {
    title: isMine
      ? t("underWay.yours")
      : creator
        ? t("underWay.from", { name: named(creator.name) })
        : t("profile.daily"),
    note: dotted(GAMES[settings.game].title, ...state),
    path: isRunning ? `/r/${attempt.room}` : `/c/${id}`,
    isRunning,
    link: isMine && !closed ? `${origin}/c/${id}` : undefined,
  };
}

/** Null if it is over or gone. @param {Bookmark} bookmark @param {string} origin */
async function lookUp({ kind, id }, origin) {
  try {
    if (kind === "room") return roomEntry(await visitor.getRoom(id));
    return challengeEntry(await asViewer(() => client.getChallenge(id, { limit: 1 })), origin);
  } catch (error) {
    if (error instanceof Refused && error.code.endsWith("_not_found")) return null;
    throw error;
  }
}

/** @param {Entry} entry */
function row({ title, note, path, isRunning, link }) {
  const props = { class: isRunning ? "small primary" : "small", "data-key": path };
  return h(
    "li",
    {},
    h("span", { class: "who" }, h("strong", {}, title), h("small", {}, note)),
    linkButton(t(isRunning ? "challenge.resume" : "underWay.open"), path, props),
    link && linkBox(t("challenge.link"), link),
  );
}

/**
 * Fills the panel, and keeps it true for as long as the visit lasts.
 * @param {HTMLElement} panel
 * @param {AbortSignal} signal
 */
export async function showUnderWay(panel, signal) {
  /** @type {Map<string, Entry | null>} */
  const known = new Map();

  /** @param {Bookmark} bookmark @param {string} origin */
  async function check(bookmark, origin) {
    const entry = await lookUp(bookmark, origin);
    if (signal.aborted) return;
    known.set(bookmark.id, entry);
    if (!entry) dropBookmark(bookmark);
  }

  async function refresh() {
    const { origin } = await sharedOrigin();
    // An entry whose request fails stays as it was.
    await Promise.allSettled(bookmarks().map((bookmark) => check(bookmark, origin)));
    const entries = bookmarks().flatMap(({ id }) => known.get(id) ?? []);
    entries.sort((one, other) => Number(other.isRunning) - Number(one.isRunning));
    panel.hidden = !entries.length;
    redraw(panel, entries, () => [
      h("h2", {}, t("underWay.title")),
      h("ul", { class: "people ruled" }, ...entries.map(row)),
    ]);
  }
  panel.setAttribute("aria-label", t("underWay.title"));
  await keepFresh(refresh, signal, REFRESH_MS)();
}
