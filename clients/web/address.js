/**
 * Where the app is: at the root of its origin, or under a path such as /cards. Other modules write
 * paths as if it were at the root, and `h` and `navigate` put the prefix in front.
 */

const { prefix = "", depth } = globalThis.document?.documentElement.dataset ?? {};

/** The server's address as this browser reaches it, with no last slash. */
export const SERVER = globalThis.location?.origin + prefix;

/** One of the app's paths, as the browser must ask for it. @param {string} path */
export const prefixed = (path) => prefix + path;

/** Whether an address is one of this server's. @param {{origin: string, pathname: string}} at */
export const isOurs = ({ origin, pathname }) => (origin + pathname).startsWith(`${SERVER}/`);

/** The app's path for the page that is showing, or for a link. @param {{pathname: string}} [at] */
export function pathOf({ pathname } = location) {
  return `${pathname}/`.startsWith(`${prefix}/`) ? pathname.slice(prefix.length) || "/" : pathname;
}

/** Two servers under one origin each keep their own values. @param {string} name */
export const storageKey = (name) => name + prefix;

/**
 * Whether a proxy took a path off the address, of which the server was not told. If this script
 * runs all the same, it came from another server at the origin's root, which it must leave alone.
 */
export const isMisplaced = () => pathOf().split("/").filter(Boolean).length > Number(depth);
