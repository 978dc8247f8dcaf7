/**
 * The player's language. Every message is a whole sentence in `locales/`, in i18next's JSON format.
 * Plurals, numbers, lists and dates are the browser's own.
 */

/**
 * @typedef {object} Catalog As the server sends it, with English wherever a message is missing.
 * @property {string} language
 * @property {Record<string, string>} languages Each one's name for itself.
 * @property {Record<string, string>} messages
 * @typedef {Record<string, string | number | string[]>} Values
 */

/** boot/early.js asked for it, so that it comes beside the app and not after. @type {Catalog} */
export const { language, languages, messages } = await Reflect.get(globalThis, "catalog");

// Clocks, codes and cards have Latin digits, so the numbers beside them do too.
const locale = new Intl.Locale(language, { numberingSystem: "latn" }).toString();
const plurals = new Intl.PluralRules(language);
const ordinals = new Intl.PluralRules(language, { type: "ordinal" });
const numbers = new Intl.NumberFormat(locale);
const lists = new Intl.ListFormat(locale);

/**
 * A message, with its `{{placeholders}}` filled. `count` chooses its plural form.
 * @param {string} key
 * @param {Values} [values] A list becomes "a, b and c".
 */
export function t(key, values = {}) {
  const form = typeof values.count === "number" && `${key}_${plurals.select(values.count)}`;
  const message = (form && (messages[form] ?? messages[`${key}_other`])) || messages[key];
  if (message === undefined) throw new Error(`there is no message "${key}"`);
  return message.replace(/{{(\w+)}}/g, (_, name) => {
    const value = values[name];
    if (value === undefined) throw new Error(`the message "${key}" needs "${name}"`);
    if (Array.isArray(value)) return lists.format(value);
    return typeof value === "number" ? numbers.format(value) : value;
  });
}

/** @param {string} key */
export const hasMessage = (key) => key in messages || `${key}_other` in messages;

/**
 * The messages of a group by their last names, as a menu or a question needs them.
 * @param {string} group
 * @param {Values} [values]
 * @returns {any}
 */
export function messagesIn(group, values) {
  const keys = Object.keys(messages).filter((key) => key.startsWith(`${group}.`));
  const stems = keys.map((key) => key.replace(/_(zero|one|two|few|many|other)$/, ""));
  return Object.fromEntries(stems.map((key) => [key.slice(group.length + 1), t(key, values)]));
}

/** @param {number} value @param {Intl.NumberFormatOptions} [options] */
export const number = (value, options) =>
  options ? value.toLocaleString(locale, options) : numbers.format(value);

/** @param {number} place */
export const ordinal = (place) =>
  t(`ordinal.${ordinals.select(place).replace(/zero|many/, "other")}`, { place });

/** "a, b, c", with the language's own commas. @param {string[]} items */
export const listed = (items) => new Intl.ListFormat(locale, { style: "narrow" }).format(items);

/** With the space that goes before the next. A full-width stop has its own. @param {unknown} sentence */
export const spaced = (sentence) => `${sentence} `.replace(/([。！？：]) $/, "$1");

/** @param {unknown[]} all The empty ones are left out. */
export const sentences = (...all) => all.filter(Boolean).map(spaced).join("").trimEnd();

/** "a, b or c" @param {string[]} items */
export const anyOf = (items) => new Intl.ListFormat(locale, { type: "disjunction" }).format(items);

/** @param {number} ms @param {Intl.DateTimeFormatOptions} [options] */
export const moment = (ms, options = { dateStyle: "medium", timeStyle: "short" }) =>
  new Date(ms).toLocaleString(locale, options);

/**
 * @param {number} value
 * @param {"day" | "hour" | "minute" | "second" | "millisecond"} unit
 * @param {Intl.NumberFormatOptions} [options] The default is short, as in "5 sec".
 */
export const measure = (value, unit, options) =>
  number(value, { style: "unit", unit, ...options }).replaceAll(" ", "\u00a0");

/**
 * Such as "5 minutes". Put it where its case need not bend, as after a colon.
 * @param {number} seconds
 */
export const duration = (seconds) =>
  seconds % 60 || !seconds
    ? measure(seconds, "second", { unitDisplay: "long" })
    : measure(seconds / 60, "minute", { unitDisplay: "long" });

/** @param {number} value From 0 to 100. */
export const percent = (value) => number(value / 100, { style: "percent" });

/** The server keeps these for its own players, and refuses them to anybody else. */
const RESERVED_NAMES = /^(?:(Casual|Skilled|Expert) Bot|Former player)(?= \(\d+\)$|$)/;

/** A name that somebody typed stays as typed. @param {string} name */
export const shownName = (name) =>
  name.replace(RESERVED_NAMES, (_, bot) => t(`names.${bot?.toLowerCase() ?? "former"}`));

/** Somebody's text for a sentence, which it can't reorder if it runs the other way. @param {string} text */
export const isolated = (text) => `\u2068${text}\u2069`;

/** A player's name, for a sentence. @param {string} name */
export const named = (name) => isolated(shownName(name));
