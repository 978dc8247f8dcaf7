/** Some racers' boards, live and side by side. */

import { h, write } from "../../ui/dom.js";
import { ordinal } from "../../words.js";
import { boardPanel, endingOf } from "./board_panel.js";

/** @import {Race} from "../../../js/src/protocol.js" */

/** A held arrow key runs down the ranking faster than the server takes commands. */
const PAUSE_MS = 300;

/**
 * @param {import("../../sdk.js").Connection} connection
 * @param {import("../../games/game.js").Game} game
 * @param {AbortSignal} signal
 */
export function liveBoards(connection, game, signal) {
  const element = h("div", { class: "live-boards", hidden: true });
  /** By racer and name, since a racer can be renamed. @type {Map<string, ReturnType<typeof boardPanel>>} */
  let panels = new Map();
  /** @type {string[]} */
  let rivals = [];
  let [asked, pause] = ["", 0];

  /** Tells the server whom to send. After a refusal, it asks again. */
  function ask() {
    if (!connection.canWatch) asked = "";
    if (!connection.canWatch || signal.aborted || pause || asked === String(rivals)) return;
    asked = String(rivals);
    connection.watch(...rivals).catch(() => {
      asked = "";
    });
    pause = setTimeout(() => {
      pause = 0;
      ask();
    }, PAUSE_MS);
  }

  /** @param {Race} race @param {string[]} players In the order in which they are shown. */
  function show({ racers, settings }, players) {
    rivals = players.filter((id) => id !== connection.you);
    ask();
    const before = panels;
    panels = new Map();
    for (const id of players) {
      const index = racers.findIndex((racer) => racer.id === id);
      const key = `${id} ${racers[index].name}`;
      const panel = before.get(key) ?? boardPanel(game, settings, racers[index], index);
      const { place, racer } = connection.standings.racers.filter((s) => s.racer.id === id)[0];
      const board = id === connection.you ? connection.board : connection.rivalBoards.get(id);
      write(panel.rank, racer.unranked ? "" : ordinal(place));
      // Until a board comes, its cards lie face down.
      if (board) panel.show(board, endingOf(board));
      else if (!before.has(key)) panel.show(game.deal(settings), false);
      panels.set(key, panel);
    }
    element.hidden = !panels.size;
    if (String([...panels.keys()]) === String([...before.keys()])) return;
    element.replaceChildren(...[...panels.values()].map((panel) => panel.element));
  }
  return { element, show };
}
