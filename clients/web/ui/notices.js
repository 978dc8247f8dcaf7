/** Telling the player things: a toast for the eye, an announcement for the ear. */

import { hasMessage, isolated, listed, moment, sentences, t } from "../words.js";
import { h } from "./dom.js";
import { shortCard } from "./format.js";

const toasts = h("div", { class: "toasts", role: "status" });
const announcements = h("div", { class: "unseen", role: "log" });
export const liveRegions = [toasts, announcements];

/** @param {string} text */
export function toast(text, shownMs = 3500) {
  const note = h("p", { class: "toast" }, text);
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), shownMs);
}

/** @param {string} text */
export function announce(text) {
  announcements.append(h("p", {}, text));
  if (announcements.children.length > 5) announcements.firstChild?.remove();
}

/** @type {Record<string, string>} The param that a reason's message counts, for its plural. */
const COUNTED = {
  allowance_used: "wait_s",
  code_wrong_length: "length",
  event_full: "most",
  seed_length: "length",
  start_too_far: "days",
  text_too_long: "length",
  time_limit_too_short: "head_start_s",
  too_few_seats: "seated",
  too_many_bots: "most",
  too_many_removed: "most",
  too_much_chat: "seconds",
  wrong_number_of_cards: "cards",
};
const MOST_CARDS_LISTED = 12;

/** @param {string} codes Such as "AS TD". */
function cardList(codes) {
  const cards = codes.split(" ").map(shortCard);
  if (cards.length > MOST_CARDS_LISTED) cards.splice(MOST_CARDS_LISTED, Infinity, "…");
  return listed(cards);
}

/** @param {Record<string, any>} params */
function explainDeck({ cards, expected, missing, surplus }) {
  return sentences(
    cards !== expected && t("refusals.wrong_number_of_cards", { count: cards, expected }),
    missing && t("refusals.wrong_cards.missing", { missing: cardList(missing) }),
    surplus && t("refusals.wrong_cards.surplus", { surplus: cardList(surplus) }),
  );
}

/** A reason's own message, if it has one. @param {string} reason @param {Record<string, any>} params */
function explainReason(reason, params) {
  if (reason === "wrong_cards") return explainDeck(params);
  const values = {
    ...params,
    count: params[COUNTED[reason]],
    card: params.card && isolated(params.card),
    until: params.until && moment(params.until),
    opens_at: params.opens_at && moment(params.opens_at),
  };
  // `holder` and `field` are English, so they choose a message and are never shown in one.
  const subjects = [params.holder ?? params.field?.replace("settings.", ""), "any"];
  const subject = subjects.find((each) => hasMessage(`refusals.${reason}.${each}`));
  if (subject) return t(`refusals.${reason}.${subject}`, values);
  return hasMessage(`refusals.${reason}`) && t(`refusals.${reason}`, values);
}

/**
 * What went wrong, in the player's language. The server's `message` is English, and is never shown.
 * @param {unknown} error
 */
export function explain(error) {
  const {
    name,
    code,
    reason,
    params = {},
    message = "",
  } = /** @type {Partial<import("../sdk.js").Refused>} */ (error);
  if (!code) return t(name === "Closed" ? "failures.closed" : "errors.unreachable.text");
  // Input that the app itself could not read, which it has already put in the player's words.
  if (code === "invalid_message" && !reason) return message;
  // The SDK's own refusals have only a code.
  const cause = reason || code;
  const own = explainReason(cause, params);
  if (own) return own;
  if (hasMessage(`refusalCodes.${code}`)) return t(`refusalCodes.${code}`);
  return t("failures.unknown", { reason: cause });
}

/**
 * Runs what a click asked for, and says so if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(explain(error));
  }
}
