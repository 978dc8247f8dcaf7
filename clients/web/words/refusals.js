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
  undo_needs_time: () => "Undo is only for races that the best time wins.",
  player_not_seated: () => "That player has left the room.",
  not_room_creator: () => "Only the player who made this room can delete it.",
  too_many_sockets: ({ holder, most }) =>
    `Too many open tabs for one ${holder}: the most is ${most}. Close one and try again.`,
  invalid_token: signedOut,
  token_needed: signedOut,
  token_revoked: signedOut,
};
