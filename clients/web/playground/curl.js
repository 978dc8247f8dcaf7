/** A REST request as a command for a POSIX shell. */

/** @typedef {{method: string, path: string, token?: string, body?: string}} Request */

/** @param {Request} request @returns {Record<string, string>} */
export function headersOf({ token, body }) {
  return {
    ...(token && { "Tripeaks-Token": token }),
    ...(body && { "Content-Type": "application/json" }),
  };
}

/** Within single quotes, only a single quote means anything to the shell. @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {Request} request @param {string} origin */
export function asCurl(request, origin) {
  const { href } = new URL(origin + request.path);
  // Unless told not to, curl takes brackets for a pattern, and an IPv6 address has them.
  const flags = /[[\]{}]/.test(href) ? "--globoff -X" : "-X";
  return [
    `curl ${flags} ${request.method} ${quoted(href)}`,
    ...Object.entries(headersOf(request)).map((header) => `-H ${quoted(header.join(": "))}`),
    // JSON has no line break inside a string, so this changes no value.
    ...(request.body ? [`--data-raw ${quoted(request.body.replace(/\n */g, " "))}`] : []),
  ].join(" \\\n  ");
}
