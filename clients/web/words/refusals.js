/** The server's refusals in a player's words, by `reason`. Any other shows the server's `message`. */

import { duration } from "./grammar.js";

/** @type {Record<string, string>} What a player calls the field that was refused. */
const FIELDS = { name: "Your name", text: "Your message", title: "The title" };
/** @param {string} field */
const subject = (field) => FIELDS[field?.replace("settings.", "")] ?? "That";
const signedOut = () => "This device is signed out.";

/** @type {Record<string, (params: Record<string, any>) => string>} */
export const refusalWords = {
  text_too_long: ({ field, length, most }) =>
    `${subject(field)} has ${length} characters; the most is ${most}.`,
  control_character: ({ field, character }) =>
    `${subject(field)} can't hold the control character ${character}.`,
  nothing_visible: ({ field }) => `${subject(field)} needs at least one visible character.`,
  blocked_word: ({ field }) => `${subject(field)} has a word that this server does not allow.`,
  reserved_name: ({ reserved }) =>
    `Your name is too like “${reserved}”, which only the server may use.`,
  too_few_seats: ({ seated }) =>
    `${seated} players are here, so the room needs ${seated} seats or more.`,
  head_start_too_long: () => "A head start must be shorter than the time limit.",
  time_limit_too_short: ({ head_start_s }) =>
    `The time limit must be longer than the head start of ${duration(head_start_s)}. Shorten that first.`,
  start_has_passed: () => "That time has passed. Choose a later one.",
  start_too_far: ({ days }) => `An event can start at most ${days} days from now.`,
  event_has_begun: () => "The event has begun, so it is too late for that.",
  event_cancelled: () => "The organiser has cancelled this event.",
  event_not_found: () => "This event is no longer here.",
  no_round_left: () => "The last round has begun, so no more can enter.",
  event_full: ({ most }) => `This event is full: it holds ${most} entrants.`,
  event_for_bots: () => "This event is for declared bots.",
  event_for_people: () => "This event is for people, and you are a declared bot.",
  removed_from_event: () => "The organiser has removed you from this event.",
  not_organiser: () => "Only the event's organiser can do that.",
  no_such_entrant: () => "That player is no longer in the event.",
  too_many_removed: ({ most }) => `At most ${most} players can be removed from one event.`,
  undo_needs_time: () => "Undo is only for races that the best time wins.",
  player_not_seated: () => "That player has left the room.",
  not_room_creator: () => "Only the player who made this room can delete it.",
  too_many_sockets: ({ holder, most }) =>
    `Too many open tabs for one ${holder}: the most is ${most}. Close one and try again.`,
  invalid_token: signedOut,
  token_needed: signedOut,
  token_revoked: signedOut,
};
