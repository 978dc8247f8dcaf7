/** Finding the first mistake in JSON. Browsers word theirs differently, and some give no place. */

import { words } from "./words.js";

/** A reason why something was not sent, in words for the person who tried. */
export class Mistake extends Error {
  /** @param {string} message @param {number} [offset] Where it is in the JSON. */
  constructor(message, offset) {
    super(message);
    this.offset = offset;
  }
}

const STRING = /"(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/y;
const LITERAL = /(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)(?![\w.])/y;
const SPACE = /[ \t\r\n]*/y;
const text = words.mistakes;

/** As `JSON.parse`, but throws a Mistake. @param {string} source */
export function parse(source) {
  try {
    return JSON.parse(source);
  } catch (error) {
    throwFirstMistake(source);
    throw error;
  }
}

/** @param {string} source */
function throwFirstMistake(source) {
  let at = 0;

  /** Moves past this, and any space after it, if it is next. @param {RegExp | string} wanted */
  function take(wanted) {
    const pattern = typeof wanted === "string" ? new RegExp(`[\\${wanted}]`, "y") : wanted;
    pattern.lastIndex = at;
    if (!pattern.test(source)) return false;
    SPACE.lastIndex = pattern.lastIndex;
    SPACE.test(source);
    at = SPACE.lastIndex;
    return true;
  }

  /** @param {string} why */
  function fail(why) {
    const lines = source.slice(0, at).split("\n");
    throw new Mistake(text.at(lines.length, (lines.at(-1)?.length ?? 0) + 1) + why, at);
  }

  /** @param {string} wanted */
  function expected(wanted) {
    const rest = source.slice(at);
    if (/^['‘’“”`]/.test(rest)) fail(text.quotes);
    if (/^(\/[/*]|#)/.test(rest)) fail(text.comment);
    const found = rest.match(/^(?:"[^"\n]{0,20}"|[\w.+-]{1,20}|.)/su)?.[0] ?? "";
    fail(text.expected(wanted, /^\s/.test(found) ? "an unusual space" : found));
  }

  const string = () => take(STRING) || (source[at] === '"' && fail(text.string));

  function field() {
    if (!string()) expected(text.name);
    if (!take(":")) expected(text.colon);
    value();
  }

  /** @param {() => void} item @param {string} closer */
  function items(item, closer) {
    if (take(closer)) return;
    item();
    while (take(",")) {
      if (source[at] === closer) {
        at = source.lastIndexOf(",", at);
        fail(text.lastComma);
      }
      item();
    }
    if (!take(closer)) expected(text.commaOr(closer));
  }

  function value() {
    if (take("{")) items(field, "}");
    else if (take("[")) items(value, "]");
    else if (!string() && !take(LITERAL)) expected(text.value);
  }

  take(SPACE);
  value();
  if (at < source.length) expected(text.end);
}
