/** The words of challenges and of a player's own pages, which load only when they are needed. */

import { TRANSFER_MS } from "../constants.js";
import { counted, duration, named } from "./grammar.js";

export const pageWords = {
  pager: {
    previous: "Previous",
    next: "Next",
    /** @param {number} first @param {number} last @param {number} total */
    range: (first, last, total) => `${first}–${last} of ${total.toLocaleString()}`,
  },
  challenge: {
    /** @param {string} name @param {string} game */
    from: (name, game) => `${named(name)} challenges you to ${game}`,
    /** @param {string} name @param {string} game */
    by: (name, game) => `${named(name)}'s ${game} challenge`,
    yours: (/** @type {string} */ game) => `Your ${game} challenge`,
    daily: (/** @type {string} */ game) => `The daily ${game} deal`,
    closes: (/** @type {string} */ when) => `Closes ${when}`,
    closed: (/** @type {string} */ when) => `Closed ${when}`,
    close: "Close it now",
    closeQuestion: {
      title: "Close this challenge?",
      text: "Nobody else can start it, and it can't be opened again. Once the attempts under way have ended, everybody can see its deal and replays.",
      yes: "Yes, close it",
      no: "Keep it open",
    },
    oneAttempt: (/** @type {number} */ seconds) =>
      `You get one attempt, of up to ${duration(seconds)}. Once you start, the clock runs even if you close this page.`,
    start: "Start",
    underWay: "Your attempt is under way, and its clock is running.",
    resume: "Resume",
    tooLate: "This challenge has closed.",
    used: "That was your one attempt.",
    today: "Today's deal",
    /** @param {string} place @param {number} total */
    placed: (place, total) => `${place} of ${total.toLocaleString()}`,
    firstIn: "The first result in",
    unranked: (/** @type {string} */ place) =>
      `It would have come ${place}, but bots and runs faster than a person can play are not listed.`,
    streak: (/** @type {number} */ days) => `🔥 ${days}-day streak`,
    watchOwn: "Watch your replay",
    ownRun: "Your run",
    standings: "Standings",
    sameNetwork: "Same network",
    sameNetworkMeans:
      "Same network: somebody had already played this deal from that address, as in a home or a school. It changes no place.",
    players: (/** @type {number} */ total) => counted(total, "player"),
    nobody: "Nobody has finished yet.",
    nobodyPlayed: "Nobody played.",
    replayOf: (/** @type {string} */ name) => `Watch the replay of ${name}`,
    secret:
      "Replays open to those who clear the board, and to everybody when the challenge closes.",
    lastAttempts: "Replays open when the attempts under way have ended.",
    dailySecret: "Replays open when the day is over.",
    send: "Send it to your friends",
    sendHow: "They play the same deal when they like, against the ghosts of the best runs so far.",
    link: "Challenge link",
    shareResult: "Share your result",
    shareResultHow: "It gives nothing away about the deal.",
    result: "Your result",
    copyResult: "Copy result",
    /** @param {string} game @param {string} day */
    shareResultTitle: (game, day) => `${game} daily, ${day}`,
  },
  underWay: {
    title: "Under way",
    solo: "Solo game",
    yours: "Your challenge",
    from: (/** @type {string} */ name) => `${named(name)}'s challenge`,
    running: "The clock is running",
    waiting: "Waiting for a race",
    results: (/** @type {number} */ total) => counted(total, "result"),
    open: "Open",
  },
  gatherings: {
    rooms: "Your rooms",
    events: "Your events",
    more: (/** @type {number} */ count) => `${count} more`,
    /** @param {string[]} names */
    present: (names) =>
      names.length > 3
        ? `${names.length} players are here now`
        : `Here now: ${names.map(named).join(", ")}`,
    racing: "A race is on",
    manage: (/** @type {string} */ room) => `Manage ${room}`,
    drop: "Drop from your list",
    dropMeans: (/** @type {string} */ code) =>
      `A room that you drop goes on without you. Its link or its code, ${code}, brings you back.`,
    delete: "Delete the room",
    /** @param {string} room */
    deleteQuestion: (room) => ({
      title: `Delete ${named(room)}?`,
      text: "It closes at once for everybody, even in a race. Its link, its table and its list of races go for good. Players keep their own histories.",
      yes: "Yes, delete it",
      no: "Keep it",
    }),
    onNow: "On now",
    over: "Over",
    cancelled: "Cancelled",
  },
  table: {
    title: (/** @type {string} */ room) => `The table of ${named(room)}`,
    periods: { tonight: "Tonight", month: "This month", all: "All time" },
    columns: ["#", "Player", "Races", "Wins", "Best time", "Rivals beaten"],
    share: (/** @type {number} */ percent) => `${percent}%`,
    how: "Players are ranked by the share of rivals that they beat, and a share counts for more with more races behind it. Tonight runs until 6 in the morning.",
    empty: "No races in this time yet",
    download: "Download CSV",
  },
  profile: {
    rename: "Save",
    renamed: "Saved",
    stranger: "Nothing here yet. Your records start with your first race.",
    play: "Play",
    records: "Records",
    noRecords: "No records yet.",
    whatCounts:
      "Only whole races on secret deals count, without hints. A best also takes a run with no undo. A challenge is won by topping its standings.",
    figures: {
      races: "Races",
      wins: "Wins",
      win_streak: "Win streak",
      best_win_streak: "Longest streak",
      best_time_ms: "Best time",
      best_score: "Best result",
      best_free_draws_score: "Best score",
      best_streak_score: "Best score, paying for draws",
    },
    history: "History",
    noHistory: "No races yet.",
    solo: "Solo",
    cutShort: "Ended early",
    challenge: "Challenge",
    heat: "Event heat",
    daily: "Daily deal",
    dailyOf: (/** @type {string} */ game) => `${game} daily`,
    /** @param {string} name @param {number} others */
    against: (name, others) =>
      `Against ${named(name)}${others > 0 ? ` and ${counted(others, "other")}` : ""}`,
    unanswered: "Nobody else has played",
    expired: "Expired",
    replay: "Replay",
    standings: "Standings",
    rivals: "Head to head",
    noRivals: "Race somebody to start a tally.",
    /** @param {import("../../js/src/protocol.js").Rival} rival */
    tally: ({ wins, losses, ties }) => `${wins} won, ${losses} lost${ties ? `, ${ties} tied` : ""}`,
    devices: "Devices and data",
    guest:
      "You have no password: this browser is your key. With a recovery code or a second device, losing it loses nothing.",
    revoke: "Sign out other devices",
    revokeQuestion: {
      title: "Sign out other devices?",
      text: "Your recovery code stops working too, unless it was made or used in this browser. If it does, you can make a new one straight away.",
      yes: "Yes, sign them out",
      no: "Keep them",
    },
    revoked: (/** @type {number} */ count) =>
      count ? `Signed out ${counted(count, "other device")}` : "No other device was signed in",
    export: "Download your data",
    delete: "Delete your data",
    deleteQuestion: {
      title: "Delete your data?",
      text: "Your records, history and standings go for good, and every device is signed out.",
      yes: "Yes, delete it",
      no: "Keep it",
    },
    deleting: {
      title: "Deleting your data",
      text: "Waiting for the server to confirm it…",
      unconfirmed: "Your data may not be deleted yet.",
    },
  },
  signIn: {
    how: (/** @type {string} */ address) =>
      `On the other device, open this link, or go to ${address} and type the code.`,
    withSeat: "Your seat in this room goes with you.",
    link: "Link for your other device",
    caution: `It works once, within ${duration(TRANSFER_MS / 1000)}. Whoever uses it becomes you, so keep it to yourself.`,
    where:
      "Type your recovery code. Or get a code from your other device: on your page there, press “Move to another device”.",
    code: "Code",
    go: "Sign in",
    /** @param {string} old @param {string} arriving */
    replace: (old, arriving) => ({
      title:
        old === arriving
          ? `Replace this ${named(old)} with another?`
          : `Replace ${named(old)} with ${named(arriving)}?`,
      text: `This browser already has a player. Unless that player has a recovery code or another device, their records are lost for good.`,
      yes: `Become ${old === arriving ? "the other " : ""}${named(arriving)}`,
      no: `Stay ${old === arriving ? "this " : ""}${named(old)}`,
    }),
    here: "In this browser now",
    arriving: "From the code",
    races: (/** @type {number} */ total) => (total ? counted(total, "race") : "No races yet"),
    lastPlayed: (/** @type {string} */ when) => `last played ${when}`,
    welcome: (/** @type {string} */ name) => `Signed in as ${named(name)}`,
  },
};
