/** The words of a room between races. */

import { MAX_PLAYERS } from "../constants.js";
import { counted, named } from "./grammar.js";

/** @import {Settings} from "../../js/src/protocol.js" */

/** @param {Settings["series"]} series */
function seriesName(series) {
  if (series.kind === "first_to") return `First to ${counted(series.wins, "win")}`;
  return series.kind === "points" ? `Points over ${counted(series.races, "race")}` : "Single races";
}

/**
 * As many whole items as fit in `room` characters, and at least one.
 * @param {string[]} items @param {number} room @param {string} separator
 */
function firstFew(items, room, separator) {
  const shown = items.filter(
    (_, at) => !at || items.slice(0, at + 1).join(separator).length <= room,
  );
  const more = items.length - shown.length;
  return shown.join(separator) + (more ? `${separator}+${more}\u00a0more` : "");
}

export const roomWords = {
  invitation: {
    /** @param {string | undefined} host @param {string} game */
    title: (host, game) => (host ? `${named(host)} challenges you to ${game}` : `Race at ${game}`),
    join: "Join the race",
    watch: "Just watch",
  },
  lobby: {
    title: "Lobby",
    room: (/** @type {string} */ code, title = "") => title || `Room ${code}`,
    bigScreen: "Big screen",
    races: "Past races",
    table: "Club table",
    leave: "Leave",
    closed: {
      title: "This room has closed",
      text: "Its creator has deleted it, or the server has closed it. The races that you finished are still on your page.",
    },
  },
  naming: {
    name: "Name this room",
    rename: "Rename the room",
    why: "Do you meet often? The name shows on the invite and the big screen, and on the home page of everybody who joins.",
    label: "Room name",
    example: "Friday club",
    save: "Save",
  },
  seats: {
    title: "Players",
    /** @param {number} taken @param {number} most @param {boolean} locked */
    count: (taken, most, locked) =>
      (most < MAX_PLAYERS ? `${taken} of ${counted(most, "seat")}` : counted(taken, "player")) +
      (locked ? " · locked" : ""),
    you: "You",
    host: "Host",
    ready: "Ready",
    waiting: "Not ready",
    away: "Away",
    sittingOut: "Not racing",
    manage: (/** @type {string} */ name) => `Manage ${name}`,
    ownMenu: "Your seat",
    headStart: "Head start",
    ahead: (/** @type {number} */ seconds) => `${seconds}\u00a0s head start`,
    ghost: "Ghost",
    makeHost: "Make host",
    remove: "Remove from the room",
    free: "Free the seat",
    /** @param {string} name */
    removeQuestion: (name) => ({
      title: `Remove ${named(name)}?`,
      text: "Their chat goes with them, and they can't come back unless you let them.",
      yes: "Yes, remove them",
      no: "Let them stay",
    }),
    formerPlayers: "Not in the room",
    hasLeft: "Has left",
    removed: "Removed",
    removeNamed: (/** @type {string} */ name) => `Remove ${name}`,
    removeShort: "Remove",
    letBack: "Let back in",
    letBackNamed: (/** @type {string} */ name) => `Let ${name} back in`,
    full: "The room is full.",
    addSeats: "Add seats",
    bot: "Bot",
    addBot: "Add a bot:",
    addBotNamed: (/** @type {string} */ strength) => `Add a bot: ${strength}`,
  },
  settings: {
    title: "Rules",
    more: "All settings",
    deal: "Deals",
    game: "Game",
    prices: "Points",
    /** @param {Settings["deal"]} deal */
    hostsOwn: ({ kind, choice = 0, once }) =>
      `The host's ${kind}${choice > 1 ? ` (choice ${choice})` : ""}${once ? ", for one race" : ""}`,
    yesOrNo: (/** @type {boolean} */ on) => (on ? "Yes" : "No"),
    scoring: "The winner has",
    time_limit_s: "Time limit",
    finish_window_s: "Time left after a win",
    undo: "Allow undo",
    undo_penalty_s: "Penalty for an undo",
    lag_credit: "Give back time lost to lag",
    countdown_s: "Countdown",
    max_players: "Seats",
    seats: (/** @type {number} */ most) => (most < MAX_PLAYERS ? `${most}` : `Up to ${most}`),
    open_boards: "Who can watch boards",
    watchers: {
      finishers: "Those who are done",
      everyone: "Everyone (sets no record)",
      nobody: "Nobody",
    },
    auto_start: "Start when all are ready",
    chat: "Chat and emotes",
    locked: "Lock the room",
    sitOut: "Host without racing",
    youStart: "The race now waits for you to press Start.",
    /** @param {number} races */
    wipeQuestion: (races) => ({
      title: "End this series?",
      text: `Changing the series wipes its table, after ${counted(races, "race")}.`,
      yes: "Yes, wipe the table",
      no: "Keep the series",
    }),
    /** @param {string} game */
    dropDeckQuestion: (game) => ({
      title: `Switch to ${game}?`,
      text: "Your deck is for this game, so the room would go back to fresh deals.",
      yes: "Yes, drop the deck",
      no: "Keep the deck",
    }),
  },
  changes: {
    mark: "Changed",
    /** @param {string} label @param {string} value */
    setting: (label, value) => `${label}: ${value}`,
    /** @param {string} name @param {number} seconds */
    headStart: (name, seconds) =>
      `${named(name)} ${seconds ? `starts ${seconds}\u00a0s ahead` : "no longer starts ahead"}`,
    botAdded: (/** @type {{name: string}} */ { name }) => `${named(name)} joins`,
    botGone: (/** @type {{name: string}} */ { name }) => `${named(name)} is out`,
  },
  summary: {
    more: "Details",
    sameCards: "Every race has the same cards",
    cardsOnce: "The next race has the host's cards",
    groups: {
      ready: "Ready",
      waiting: "Not ready",
      away: "Away",
      left: "Left",
      sittingOut: "Not racing",
      bots: "Bots",
      headStarts: "Head starts",
    },
    /** @param {string} label @param {string[]} names @param {number} room */
    group: (label, names, room) => `${label}: ${firstFew(names, room, ", ")}`,
    /** @param {string} name @param {number} seconds */
    ahead: (name, seconds) => `${named(name)} (${seconds}\u00a0s)`,
    /** @param {string[]} changes */
    changed: (changes, room = Infinity) => `Changed · ${firstFew(changes, room, " · ")}`,
  },
  series: {
    title: "Series",
    name: seriesName,
    /** A knockout is a series of its own kind. @param {Settings} settings */
    contest: ({ series, knockout }) => (knockout ? "Knockout" : seriesName(series)),
    columns: ["#", "Player", "Wins", "Points"],
    after: (/** @type {number} */ races) => `after ${counted(races, "race")}`,
    champion: "Champion",
    /** @param {string} name @param {boolean} isYou */
    crowned: (name, isYou) => (isYou ? "You are the champion!" : `${named(name)} is the champion!`),
    showAll: (/** @type {number} */ players) => `Show all ${players}`,
    showFewer: "Show fewer",
    goOn: "Next race",
    again: "New series",
  },
  next: {
    title: "Next race",
    ready: "I'm ready",
    notReady: "Wait, not yet",
    rematch: "Rematch",
    start: "Start now",
    newDeal: "New deal",
    sameDeal: "Race this deal again",
    freshDeals: "Use fresh deals",
    takeSeat: "Take a seat",
    joinIn: "Race too",
    /** @param {string[]} names @param {boolean} isKnockout */
    withoutQuestion: (names, isKnockout) => ({
      title: `Start without ${firstFew(names.map(named), 40, ", ")}?`,
      text: `Anybody who is away misses this race, and ${isKnockout ? "is out of the knockout" : "gets nothing for it in the series"}.`,
      yes: "Start anyway",
      no: "Wait for them",
    }),
    /** @param {{ready: string[], waiting: string[], away: string[], bots: string[]}} names @param {Settings} settings @param {boolean} isRematch */
    status({ ready: { length: ready }, waiting, away, bots }, settings, isRematch) {
      const racers = ready + waiting.length;
      const absent = away.length > 1 ? "the others" : away[0];
      const comeBack = absent && `Waiting for ${absent} to come back`;
      if (racers + bots.length < 2)
        return isRematch || settings.max_players === 1
          ? ""
          : comeBack || "Waiting for a friend to join";
      if (!waiting.length && settings.auto_start && comeBack) return comeBack;
      if (!waiting.length) return "Waiting for the host to start";
      const standsAlone = settings.series.kind === "none" && !settings.knockout;
      return isRematch && !ready
        ? ""
        : `${ready} of ${racers} ready${isRematch && standsAlone ? " for a rematch" : ""}`;
    },
  },
  muting: {
    title: "Mute players",
    how: "You won't see what they say, or have said, in any room. They are not told.",
    mark: "Muted",
    count: (/** @type {number} */ players) => `${players} muted`,
  },
  chat: {
    title: "Chat",
    prompt: "Say something",
    send: "Send",
    empty: "Nothing said yet.",
    emotesOnly: "Emotes",
    /** @type {Record<string, string>} What a screen reader calls each. */
    emotes: {
      "👋": "Wave",
      "👍": "Thumbs up",
      "😂": "Laugh",
      "😱": "Gasp",
      "🔥": "On fire",
      "👏": "Applaud",
    },
  },
};
