import { words } from "../words/common.js";
import { h, set } from "./dom.js";

/** @typedef {import("../../js/src/protocol.js").Settings["game"]} GameName */

/** @param {(game: GameName) => void} onChoose */
export function gameSwitch(onChoose) {
  const games = /** @type {GameName[]} */ (Object.keys(words.games));
  const buttons = games.map((game) =>
    h("button", { type: "button", onclick: () => onChoose(game) }, words.games[game]),
  );
  /** @param {GameName} chosen */
  function show(chosen) {
    for (const [index, game] of games.entries()) {
      set(buttons[index], { "aria-pressed": String(game === chosen) });
    }
  }
  return { element: h("div", { class: "segments" }, ...buttons), show };
}
