/** Keeping a page in step with its room: one view for each phase of each race. */

import { loadGame } from "../games/game.js";
import { navigate } from "../router.js";
import { forgetToken, keepDuring } from "../session.js";
import { troubleView } from "../shell/trouble.js";
import { h } from "../ui/dom.js";
import { words } from "../words/common.js";
import { roomWords } from "../words/room.js";

/** @import {ChatLine} from "../../js/src/protocol.js" */
/** @import {Game} from "../games/game.js" */
/** @import {Visit} from "../router.js" */
/** @import {Connection} from "../sdk.js" */

/**
 * @typedef {{element: HTMLElement, update: () => void, overhear?: (line: ChatLine) => void}} View
 * @typedef {[name: string, create: (game: Game, signal: AbortSignal) => View]} Scene
 */

/** @type {Record<number, string>} */
const TROUBLE_BY_CLOSE_CODE = {
  4501: "unauthorized",
  4503: "removed",
  4504: "room_not_found",
  4505: "room_full",
};
const [LEFT, SIGNED_OUT] = [4500, 4501];

/**
 * @param {Visit} visit
 * @param {Connection} connection
 * @param {() => Scene | string} currentScene Or an address to go to instead.
 * @returns {() => void} Asks for the scene to be chosen again.
 */
export function follow({ show, signal }, connection, currentScene) {
  keepDuring(connection, signal);
  const notice = h("p", { class: "reconnecting", role: "status" });
  let [name, ending] = ["", new AbortController()];
  /** @type {View | undefined} */
  let view;
  let frame = 0;

  async function render() {
    frame = 0;
    notice.textContent = connection.connected ? "" : words.reconnecting;
    const { room } = connection;
    const game = await loadGame(room.race?.settings ?? room.settings);
    // The room may have moved on to another game while this one loaded.
    if (signal.aborted || room.race?.id !== connection.room.race?.id) return;
    const scene = currentScene();
    if (typeof scene === "string") return navigate(scene, true);
    const [wanted, create] = scene;
    if (wanted !== name) {
      ending.abort();
      [name, ending] = [wanted, new AbortController()];
      view = create(game, ending.signal);
      view.element.append(notice);
      show(view.element, roomWords.lobby.room(room.code));
    }
    view?.update();
  }
  const renderSoon = () => {
    frame ||= requestAnimationFrame(() => render().catch((error) => show(troubleView(error))));
  };

  signal.addEventListener("abort", () => ending.abort());
  connection.on("change", renderSoon);
  connection.on("message", (message) => message.type === "chat" && view?.overhear?.(message.line));
  connection.on("ended", (error) => {
    if (signal.aborted) return;
    cancelAnimationFrame(frame);
    frame = -1;
    ending.abort();
    const closeCode = "closeCode" in error ? Number(error.closeCode) : 0;
    if (closeCode === SIGNED_OUT) forgetToken();
    if (closeCode === LEFT) navigate("/");
    else show(troubleView("code" in error ? error : { code: TROUBLE_BY_CLOSE_CODE[closeCode] }));
  });
  renderSoon();
  return renderSoon;
}
