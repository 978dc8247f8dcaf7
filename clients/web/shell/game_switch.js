import { GAME_NAMES, GAMES } from "../games/catalog.js";
import { h, set } from "../ui/dom.js";

/** @import {GameName} from "../games/catalog.js" */

/** @param {(game: GameName) => void} onChoose */
export function gameSwitch(onChoose) {
  const buttons = GAME_NAMES.map((game) =>
    h("button", { type: "button", onclick: () => onChoose(game) }, GAMES[game].title),
  );
  /** @param {GameName} chosen */
  function show(chosen) {
    for (const [index, game] of GAME_NAMES.entries()) {
      set(buttons[index], { "aria-pressed": String(game === chosen) });
    }
  }
  return { element: h("div", { class: "segments" }, ...buttons), show };
}
