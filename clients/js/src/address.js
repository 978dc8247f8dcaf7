import { Refused, TripeaksError } from "./errors.js";

const INVITE_PATH = /\/r\/([^/?#]*)(?:\/(?:screen|races|table)(?:\.csv)?)?\/?(?:[?#].*)?$/i;
const ID_PATHS = {
  challenge: /\/c\/([^/?#]*)\/?(?:[?#].*)?$/i,
  event: /\/e\/([^/?#]*)(?:\/screen)?\/?(?:[?#].*)?$/i,
};
const PAGE_PATH = /\/(?:(?:r|c|e|daily|replay|seed)\/[^/]*(?:\/screen|\/races|\/table)?|move)\/?$/i;
const OUR_PAGE = /\/(?:r|c|e|daily|replay|v1\/races|seed)\/|\/move\b/i;
// Text up to a mark that no link of ours holds. Brackets are let through round an IPv6 address.
const UNBROKEN = /(?:\[[\da-f:.]+\]|[^\s<>[\]"“”«»`|。、，！？（）「」])+/gi;
const ROOM_CODE = /\b[234679CDFGHJKMNPQRTVWXY]{6}\b/;

/**
 * The first link to one of our pages in a message, without the punctuation around it.
 * @param {string} text
 */
export function linkIn(text) {
  return text
    .match(UNBROKEN)
    ?.find((word) => OUR_PAGE.test(word))
    ?.replace(/^.*?(?=(?:http|ws)s?:\/\/)|^[('‘*_~]+/i, "")
    .replace(/[.,;:!?…)'’*_~]+$/, "")
    .replaceAll("&amp;", "&");
}

/**
 * The code in an invite link, or a code in any case, with spaces or dashes.
 * Throws `Refused` if the text holds neither.
 * @param {string} text
 */
export function roomCode(text) {
  const invite = INVITE_PATH.exec(linkIn(text) ?? "");
  const typed = invite ? new URLSearchParams(`code=${invite[1]}`).get("code") : text;
  const code = (typed ?? "").normalize("NFKC").replace(/[^\p{L}\p{N}]/gu, "");
  if (!code || (!invite && text.includes("://"))) {
    throw new Refused("room_not_found", `"${text}" is no room code or invite link`);
  }
  // A sentence may name the room, as in "Room K7M2QX."
  return (!invite && ROOM_CODE.exec(text)?.[0]) || code.toUpperCase();
}

/**
 * The id in a link, or an id as pasted, fit for a path. Throws `Refused` if there is none.
 * @type {(kind: keyof typeof ID_PATHS, text: string) => string}
 */
function idOf(kind, text) {
  const id = ID_PATHS[kind].exec(linkIn(text) ?? "")?.[1] ?? text.trim();
  if (!/^[\w-]+$/.test(id)) {
    throw new Refused(`${kind}_not_found`, `"${text}" is no ${kind} id or link`);
  }
  return id;
}

/** @param {string} text */
export const challengeId = (text) => idOf("challenge", text);

/** @param {string} text */
export const eventId = (text) => idOf("event", text);

/**
 * A server's address with no final slash, from an address as typed or a link to share.
 * @param {string} text
 */
export function serverUrl(text) {
  const typed = linkIn(text) ?? text.trim();
  const full = typed.includes("://") ? typed.replace(/^ws/i, "http") : `http://${typed}`;
  try {
    const { protocol, origin, pathname } = new URL(full);
    if (/^https?:$/.test(protocol)) {
      return origin + pathname.replace(PAGE_PATH, "").replace(/\/+$/, "");
    }
  } catch {
    // Reported below, like a wrong scheme.
  }
  throw new TripeaksError(`"${text}" is not a server's address, such as http://127.0.0.1:8000`);
}
