/** The words of an event: planning it, its page and its big screen. */

import { counted, duration, named } from "./grammar.js";

export const eventWords = {
  plan: {
    heading: "Plan an event",
    how: "Everybody races the same deals at a set time. You needn't be there.",
    title: "Title",
    untitled: "Solitaire showdown",
    start: "Starts, in your time zone",
    noStart: "choose a date and a time",
    rounds: "Rounds",
    more: "More options",
    limit: "Each round lasts",
    pause: "Break between rounds",
    deal: "Deals",
    forBots: "For bots, not people",
    lasts: (/** @type {number} */ minutes) => `It takes about ${counted(minutes, "minute")}.`,
    create: "Create the event",
  },
  /** @param {string} game @param {number} rounds @param {number} seconds */
  format: (game, rounds, seconds) => `${game}: ${counted(rounds, "round")} of ${duration(seconds)}`,
  organisedBy: (/** @type {string} */ name) => `Organised by ${named(name)}`,
  scoring: "In each round you score 2 for everybody whom you beat, and 1 for each tie.",
  /** @param {number} round @param {number} rounds */
  startsIn: (round, rounds) => (round > 1 ? `Round ${round} of ${rounds} starts in` : "Starts in"),
  /** @param {number} round @param {number} rounds */
  endsIn: (round, rounds) => `Round ${round} of ${rounds} ends in`,
  /** @param {number} hours @param {number} minutes */
  longWait: (hours, minutes) =>
    hours < 48 ? `${hours} h ${minutes} min` : counted(Math.round(hours / 24), "day"),
  addingUp: "Adding up the scores…",
  over: "This event is over.",
  empty: "This event is over, and nobody raced.",
  cancelled: "The organiser has cancelled this event.",
  cutShort: "The organiser has cancelled the remaining rounds.",
  forBots: "This event is for declared bots, which enter through the API. You can follow it here.",
  dropped: "You are no longer entered: you withdrew elsewhere, or the organiser removed you.",
  enter: "Enter the event",
  entered: "You're in. Have this page open, and it takes you to each round.",
  missing: "This round began without you.",
  alone: "Points come from beating others, and nobody else has entered.",
  withdraw: "Withdraw",
  calendar: "Add to calendar",
  screen: "Big screen",
  again: "Run it again",
  invite: "Invite people",
  /** @param {string} place @param {number} points */
  placed: (place, points) => `You are ${place}, with ${counted(points, "point")}`,
  /** @param {number} by */
  moved: (by) => `${by > 0 ? "Up" : "Down"} ${counted(Math.abs(by), "place")}`,
  near: "Near you",
  heat: (/** @type {number} */ round) => `Your heat in round ${round}`,
  coming: "Who is coming",
  standings: "Standings",
  entrants: (/** @type {number} */ count) => counted(count, "entrant"),
  nobody: "Nobody has entered.",
  columns: ["#", "Player", "Points"],
  cleared: (/** @type {number} */ count) => `${count} cleared`,
  points: (/** @type {number} */ points) => counted(points, "point"),
  /** @param {number} round @param {number | undefined} points */
  inRound: (round, points) => `Round ${round}: ${points ?? "missed"}`,
  replays: "A round's score opens its replay, once that round's time is up.",
  csv: "Download as CSV",
  organiser: {
    title: "For the organiser",
    move: "Move the start",
    moved: "The start is moved",
    cancel: "Cancel the event",
    cancelQuestion: {
      title: "Cancel the event?",
      text: "A round that has begun is played out, the rest are dropped, and the standings are final.",
      yes: "Yes, cancel it",
      no: "Keep it",
    },
    remove: (/** @type {string} */ name) => `Remove ${named(name)}`,
    removeQuestion: (/** @type {string} */ name) => ({
      title: `Remove ${named(name)}?`,
      text: "They can't enter again, and the rounds so far are scored without them.",
      yes: "Yes, remove them",
      no: "Keep them",
    }),
  },
};
