// No answer can arrive between two lines that await nothing, so these tests need no slow network.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TURNING } from "../../js/src/rules/cards.js";
import { triPeaks } from "../../js/src/rules/tri_peaks.js";
import { DRAW, during, play, raceAlone, stage } from "../../js/test/stage.js";
import { MoveQueue } from "../room/race/move_queue.js";

const UNDO = { kind: "undo" };

function queueOn(seat) {
  const refusals = [];
  const feedback = { moved() {}, refused: (_move, why) => refusals.push(why) };
  const queue = new MoveQueue(seat, triPeaks, feedback);
  seat.on("change", () => queue.playWhatWaits());
  const intend = (...moves) => {
    for (const move of moves) queue.add(move);
  };
  const settled = (n) => seat.waitUntil(() => seat.board.n === n && !seat.pending.length);
  return { intend, refusals, settled };
}

async function raceWithUndo(t) {
  const { client, seat } = await raceAlone(t);
  await seat.resign();
  await seat.waitForResults();
  await seat.configure({ undo: true });
  await seat.start();
  await seat.waitUntil(() => seat.board?.status === "playing");
  return { client, seat };
}

test("plays show at once, and only the card that they uncover waits for the server", async (t) => {
  const { seat } = await raceAlone(t);
  const { intend, settled } = queueOn(seat);
  intend(play(27), play(26));
  assert.equal(seat.board.n, 0);
  assert.equal(seat.predictedBoard.waste, stage.ladder[26]);
  assert.equal(seat.predictedBoard.slots[17], TURNING);
  await settled(2);
  assert.equal(seat.predictedBoard.slots[17], stage.ladder[17]);
});

test("a second tap on a card does nothing, and a wrong one is refused unsent", async (t) => {
  const { seat } = await raceAlone(t);
  const { intend, refusals } = queueOn(seat);
  intend(play(27), play(27), play(20), play(0), UNDO);
  assert.deepEqual(seat.pending, [{ n: 1, move: play(27) }]);
  await seat.waitUntil(() => refusals.length === 3);
  assert.deepEqual(refusals, ["not_neighbours", "covered", "nothing_to_undo"]);
});

test("taps made before a drawn card is known wait for it, and keep their order", async (t) => {
  const { seat } = await raceAlone(t);
  const { intend, refusals, settled } = queueOn(seat);
  // The first card of the stock is an Ace. Slot 27 holds a 2, and slot 26 a 3.
  intend(DRAW, play(26), play(27), play(26));
  assert.deepEqual([seat.pending.length, refusals], [1, []]);
  await settled(3);
  assert.deepEqual([seat.predictedBoard.waste, refusals], [stage.ladder[26], ["not_neighbours"]]);
});

test("a draw is refused while the last is unseen, and is not kept for later", async (t) => {
  const { seat } = await raceAlone(t);
  const { intend, refusals, settled } = queueOn(seat);
  intend(DRAW, DRAW, play(27), DRAW);
  assert.deepEqual(refusals, ["unseen", "unseen"]);
  await settled(2);
  assert.equal(seat.predictedBoard.stock, 22);
  intend(DRAW);
  await settled(3);
});

test("an undo shows at once, whether or not the move was answered", async (t) => {
  const { seat } = await raceWithUndo(t);
  await seat.move(play(27));
  const { intend, settled } = queueOn(seat);
  intend(play(26), UNDO);
  assert.equal(seat.predictedBoard.waste, stage.ladder[27]);
  intend(UNDO, play(27), play(26));
  assert.deepEqual([seat.board.n, seat.predictedBoard.n], [1, 6]);
  await settled(6);
  assert.deepEqual(
    [seat.predictedBoard.waste, seat.predictedBoard.cards_left],
    [stage.ladder[26], 26],
  );
});

test("an undo of another tab's move holds up the taps behind it", async (t) => {
  const { client, seat } = await raceWithUndo(t);
  const otherTab = await during(t, client.join(seat.room.code));
  await otherTab.move(play(27));
  const { intend, settled } = queueOn(seat);
  await settled(1);
  intend(UNDO, play(27));
  assert.deepEqual([seat.pending.length, seat.checkMove(DRAW)], [1, "wait"]);
  await settled(3);
});

test("a tap on a card that is still turning is dropped without a word", async (t) => {
  const { seat } = await raceAlone(t);
  const { intend, refusals, settled } = queueOn(seat);
  intend(play(27), play(26), play(17));
  await settled(2);
  assert.deepEqual(refusals, []);
});

test("a play that the server refuses is taken back, with those that relied on it", async (t) => {
  const { seat, tap } = await raceAlone(t);
  const { intend, settled } = queueOn(seat);
  tap.withholds = ({ type }) => type === "move";
  intend(play(27), play(26));
  assert.equal(seat.predictedBoard.cards_left, 26);
  const [{ id }] = tap.sent("move");
  tap.hear({ type: "error", id, code: "illegal_move", message: "no", board: seat.board });
  assert.equal(seat.predictedBoard.cards_left, 28);

  tap.withholds = () => false;
  await settled(0);
  intend(play(27));
  await settled(1);
});

test("taps behind a draw that is held up are refused, and not played when it arrives", async (t) => {
  const { seat, tap } = await raceAlone(t);
  const { intend, refusals, settled } = queueOn(seat);
  tap.withholds = ({ type }) => type === "move";
  intend(DRAW, play(27), play(26));
  await seat.waitUntil(() => seat.stalled);
  intend(play(27));
  assert.deepEqual(refusals, ["held_up", "held_up"]);
  tap.withholds = () => false;
  const [draw] = tap.sent("move");
  tap.hear({ type: "error", id: draw.id, code: "unavailable", message: "later", retry: true });
  await settled(1);
  assert.equal(seat.predictedBoard.cards_left, 28);
});
