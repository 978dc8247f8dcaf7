/** Making and reading `/seed/GAME?seed=TEXT&OPTION=VALUE`, the link that opens a room on a seed. */

import { MAX_SEED_LENGTH } from "../constants.js";
import { linkIn, Refused } from "../sdk.js";
import { anyOf, t } from "../words.js";
import { GAME_NAMES, GAMES } from "./catalog.js";

/** @import {SettingsChange} from "../../js/src/protocol.js" */

const SWITCH = /^(?:(1|true|yes|on)|0|false|no|off)$/i;

/** @param {string} message */
export const unreadable = (message) => new Refused("invalid_message", message);

/** @param {string} name @param {import("./catalog.js").Option} option @param {string} typed */
function readOption(name, { choices }, typed) {
  if (choices && Object.hasOwn(choices, typed)) return Number(typed);
  const flip = !choices && SWITCH.exec(typed);
  if (flip) return Boolean(flip[1]);
  const values = anyOf(choices ? Object.keys(choices) : ["1", "0"]);
  throw unreadable(t("seed.faults.option", { name, values }));
}

/**
 * Throws a refusal that says what is wrong with the link.
 * @param {string} gameName
 * @param {string} search
 */
export function readSeedLink(gameName, search) {
  const game = GAME_NAMES.find((name) => name === gameName.toLowerCase());
  const titles = anyOf(GAME_NAMES.map((name) => GAMES[name].title));
  if (!game) throw unreadable(t("seed.faults.game", { titles }));
  const query = new URLSearchParams(search);
  const seed = query.get("seed") ?? "";
  // Only what the server trims too: any other space is part of the seed.
  const { length } = [...seed.replace(/^[\t-\r ]+|[\t-\r ]+$/g, "").normalize()];
  if (!length) throw unreadable(t("seed.faults.noSeed"));
  if (length > MAX_SEED_LENGTH)
    throw unreadable(t("seed.faults.longSeed", { count: length, most: MAX_SEED_LENGTH }));
  const chosen = Object.entries(GAMES[game].options)
    .filter(([name]) => query.has(name))
    .map(([name, option]) => [name, readOption(name, option, query.get(name) ?? "")]);
  const options = /** @type {SettingsChange["options"]} */ (Object.fromEntries(chosen));
  return { game, options, deal: { kind: /** @type {const} */ ("seed"), seed } };
}

/**
 * The settings of a seed's link that is anywhere in a pasted message.
 * @param {string} text
 */
export function findSeedLink(text) {
  const found = /\/seed\/([^/?#]*)\/?(?:\?([^#]*)|#|$)/i.exec(linkIn(text) ?? "");
  return found && readSeedLink(found[1], found[2] ?? "");
}

/** Also escapes the marks that a chat app would drop from a link's end. @param {string} text */
const escaped = (text) =>
  encodeURIComponent(text).replace(
    /[!'()*]|[._~]$/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );

/**
 * @param {string} origin
 * @param {Pick<import("../../js/src/protocol.js").Settings, "game" | "options">} settings
 * @param {string} seed
 */
export function seedLink(origin, { game, options }, seed) {
  // A game's first preset has its default options.
  const usual = GAMES[game].presets[0].settings.options ?? {};
  const chosen = Object.entries(options)
    .filter(([name, value]) => value !== Reflect.get(usual, name))
    .map(([name, value]) => `&${name}=${Number(value)}`);
  return `${origin}/seed/${game}?seed=${escaped(seed)}${chosen.join("")}`;
}
