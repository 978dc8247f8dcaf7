/** What to say when something goes wrong. */

import { counted } from "./grammar.js";

export const playerWords = {
  signedOut: {
    title: "You were signed out",
    text: "Unless you have deleted your data, your recovery code or a code from another device signs you in again. Or start afresh, as a new player with no records.",
  },
  afresh: "Start afresh",
  deleted: "Your data is deleted",
  // These two are refusals, which are given a capital and a full stop when shown.
  changed: "your player was changed in another tab, so nothing was done",
  gone: "this browser is no longer signed in",
};

export const errorPages = {
  room_not_found: {
    title: "That room isn't here",
    text: "It may have closed after standing empty. Check the code, or ask your friend for a new link.",
  },
  room_full: {
    title: "This room is full",
    text: "Every seat is taken. Ask the host to add seats, or watch until one comes free.",
  },
  room_locked: {
    title: "This room is locked",
    text: "The host isn't letting new players in, but you can watch.",
  },
  removed: { title: "You were removed", text: "The host has taken your seat in this room." },
  race_not_found: {
    title: "That replay isn't here",
    text: "The link is incomplete, or the replay has expired.",
  },
  race_not_over: {
    title: "This race is still on",
    text: "Its replay opens as soon as the race is over.",
  },
  deal_not_open: {
    title: "This replay is still secret",
    text: "It would give the deal away. A friend's challenge opens once you have cleared it or it has closed, and a daily deal once its day is over.",
  },
  challenge_not_found: {
    title: "That challenge isn't here",
    text: "The link is incomplete, or the challenge has expired. Ask your friend for a new one.",
  },
  event_not_found: {
    title: "That event isn't here",
    text: "The link is incomplete, or the event has been closed. Ask its organiser for the link.",
  },
  unauthorized: {
    title: "You were signed out",
    text: "That was done from another device. A code from there signs you in again.",
  },
  sockets_blocked: {
    title: "This network blocks live play",
    text: "Pages load, but a race needs a WebSocket, and something on the way drops it. Try mobile data or another network, or ask whoever runs the proxy to let WebSockets through.",
  },
  not_found: { title: "Nothing here", text: "There is no page at this address." },
  unreachable: {
    title: "No connection",
    text: "Can't reach the server. Check your connection and try again.",
  },
};

export const networkWords = {
  reconnecting: "Reconnecting…",
  stalled: "The server isn't answering…",
  unreachable: "Can't reach the server.",
  keepsTrying: "This page keeps trying.",
  /** @param {number} count @param {boolean} isOver */
  lostMoves: (count, isOver) =>
    isOver
      ? `The race ended before the server had confirmed your last ${counted(count, "move")}.`
      : `Your last ${counted(count, "move")} did not count: the board had changed.`,
  /** @type {Record<string, string>} What the title of a hidden tab says, by the room's phase. */
  hiddenTab: { countdown: "⏱ The race is starting!", racing: "▶ The race is on!" },
};
