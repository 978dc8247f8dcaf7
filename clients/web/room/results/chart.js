/** The chart of a race: progress over time, a line for each racer. */

import { GAMES } from "../../games/catalog.js";
import { playOut } from "../../games/game.js";
import { axis, plot } from "../../ui/chart.js";
import { h, svg } from "../../ui/dom.js";
import { clock } from "../../ui/format.js";
import { hue, nameTag } from "../../ui/people.js";

/** The legend names this many leaders, and you. A full room's names would fill a screen. */
const MOST_NAMED = 8;

/**
 * @param {import("../../../js/src/protocol.js").Replay} replay
 * @param {import("../../games/game.js").Game} game
 * @param {string | null} [you]
 */
export function chart(replay, game, you) {
  const cards = game.deal(replay.settings).cards_left;
  const title = GAMES[replay.settings.game].plot;
  const duration = Math.max(2000, ...replay.runs.map(({ moves }) => moves.at(-1)?.at_ms ?? 0));
  const lines = replay.runs.map((run, index) => {
    const boards = playOut(
      game,
      replay,
      run.moves.map(({ move }) => move),
    );
    const ys = boards.map((board) => 100 - (game.level(board) / cards) * 100);
    const steps = run.moves.map(({ at_ms }, n) => `H${(at_ms / duration) * 100}V${ys[n + 1]}`);
    const end = Math.min(100, (run.ended_ms / duration) * 100);
    return svg("path", {
      d: `M0 ${ys[0]}${steps.join("")}H${end}`,
      "--hue": hue(index),
      class: run.player === you ? "you" : "",
    });
  });
  const named = [you, ...replay.results.slice(0, MOST_NAMED).map(({ player }) => player)];
  const legend = replay.runs.map(
    (run, index) =>
      named.includes(run.player) && h("span", { "--hue": hue(index) }, nameTag(run.name)),
  );
  return h(
    "figure",
    { class: "chart" },
    axis("y", [cards, Math.round(cards / 2), 0]),
    plot(title, ...lines),
    axis("x", [0, duration / 2, duration].map(clock)),
    h("figcaption", {}, h("strong", {}, title), ...legend),
  );
}
