/** A proxy's password, given in an address as in `https://user:password@host/`. */

// People don't escape their passwords, so one may hold "@", "/" or "#". It ends at the last "@"
// before any query. Digits and then a slash are a port, as in `host:8000/`.
const LOGIN = /(^|:\/\/)([^\s:/[]+:(?!\d*\/)(?:(?!\?\w+=)\S)*)@/;

/**
 * Splits an address into one that is safe to show or share, and its `user:password`, if any.
 * @param {string} text
 */
export function splitLogin(text) {
  const typed = LOGIN.exec(text.trim())?.[2];
  const login = typed?.replace(
    /(%[\da-f]{2})+/gi,
    (run) => new URLSearchParams(`=${run}`).get("") ?? "",
  );
  return { address: text.trim().replace(LOGIN, "$1"), login };
}

/** @type {(login?: string) => Record<string, string>} */
export function loginHeader(login) {
  if (!login) return {};
  const bytes = String.fromCharCode(...new TextEncoder().encode(login));
  return { Authorization: `Basic ${btoa(bytes)}` };
}

/**
 * A browser's socket takes a password only in its address, and Node's only in a header.
 * @type {(Socket: new (url: string, options?: any) => any, url: string, login?: string) => WebSocket}
 */
export function openSocket(Socket, url, login) {
  if (!login) return new Socket(url);
  if ("process" in globalThis) return new Socket(url, { headers: loginHeader(login) });
  const escaped = encodeURIComponent(login).replace("%3A", ":");
  return new Socket(url.replace("://", `://${escaped}@`));
}
