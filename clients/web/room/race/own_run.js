/** What this browser knows of its own run, which is all there is to show while a deal is secret. */

import { recall, remember } from "../../storage.js";
import { measure, t } from "../../words.js";

/** @import {Board, Move} from "../../../js/src/protocol.js" */
/** @import {Connection} from "../../sdk.js" */
/** @typedef {{boards: Map<number, Board>, moves: Map<number, Move>}} OwnRun Both are by `n`. */

/** The share of the time limit after which the server counts a racer as idle. */
const IDLE_SHARE = 1 / 5;

/** By race. @type {Map<string, OwnRun>} */
const runs = new Map();

/** As much of a run as this tab has seen. @param {string} race */
export function ownRunIn(race) {
  const run = runs.get(race) ?? { boards: new Map(), moves: new Map() };
  runs.set(race, run);
  return run;
}

/** Keeps the boards and moves of a room's only race, from now on. @param {Connection} connection */
export function recordOwnRun(connection) {
  function note() {
    const { board, pending } = connection;
    if (!board) return;
    const run = ownRunIn(board.race);
    run.boards.set(board.n, board);
    for (const { n, move } of pending) run.moves.set(n, move);
  }
  connection.on("change", note);
  note();
}

/**
 * Resigns, and remembers doing so: a result looks the same if the server resigned an idle racer.
 * @param {Connection} connection
 */
export function resignByChoice(connection) {
  const { quick, race } = connection.room;
  if (quick && race) remember({ resignedFrom: [race.id, ...resignedFrom()].slice(0, 5).join(" ") });
  return connection.resign();
}

const resignedFrom = () => recall("resignedFrom")?.split(" ") ?? [];

/** What to tell a racer whom the server has resigned, and null for any other. @param {Connection} connection */
export function givenUpOn({ room: { quick, race }, board, you }) {
  if (!quick || !race || board?.status !== "resigned") return null;
  const couldHoldUp = race.racers.some(({ id, bot, ghost }) => id !== you && !bot && !ghost);
  if (!couldHoldUp || resignedFrom().includes(race.id)) return null;
  const time = measure(race.settings.time_limit_s * IDLE_SHARE, "second");
  return { title: t("quick.givenUpOn.title"), text: t("quick.givenUpOn.text", { time }) };
}
