/** Small values that outlive a reload, even in a browser that denies storage. */

const KEY = "tripeaks";

/** @returns {Record<string, string>} */
function everything() {
  try {
    return { ...history.state, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    return { ...history.state };
  }
}

/** @param {string} name */
export function recall(name) {
  return everything()[name] || undefined;
}

/** @param {Record<string, string>} values An empty value forgets. */
export function remember(values) {
  const all = { ...everything(), ...values };
  try {
    localStorage.setItem(KEY, JSON.stringify(all));
  } catch {
    // The tab's history entry is not storage, so it is never denied.
    history.replaceState(all, "");
  }
}
