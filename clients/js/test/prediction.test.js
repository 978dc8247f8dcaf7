import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import "../../web/test/english.js";
import { playOut } from "../../web/games/game.js";
import { FACE_DOWN, TURNING } from "../src/index.js";
import { rulesOf } from "../src/rules/index.js";
import { DRAW, during, play, player, raceAlone } from "./stage.js";

const GAMES = new URL("../../../seeds/games/", import.meta.url);
/** What the rules work out. The rest of a board is the server's to say. */
const FIELDS = ["n", "score", "cards_left", "slots", "waste", "stock", "streak", "piles", "links"];

const drawn = (board) => Object.fromEntries(FIELDS.map((field) => [field, board[field]]));
const inAnyOrder = (moves) => moves.map((move) => JSON.stringify(move)).sort();

/** A board's cards, with those that were face down before it hidden again. */
function unnamed(cards, before) {
  if (Array.isArray(cards)) return cards.map((card, index) => unnamed(card, before[index]));
  return before === FACE_DOWN && cards !== FACE_DOWN ? TURNING : cards;
}

function checkPrediction(before, move, predicted, board) {
  const expected = drawn(board);
  for (const field of ["slots", "piles"]) expected[field] = unnamed(board[field], before[field]);
  if (move.kind === "draw") expected.waste = TURNING;
  assert.deepEqual(drawn(predicted), move.kind === "undo" ? drawn(board) : expected);

  const [certain, legal] = [inAnyOrder(predicted.legal), inAnyOrder(board.legal)];
  const isAllKnown = !JSON.stringify(predicted).includes(`"${TURNING}"`);
  assert.deepEqual(certain, isAllKnown ? legal : legal.filter((each) => certain.includes(each)));
}

const files = readdirSync(GAMES);
assert.ok(files.length);
for (const name of files) {
  test(`${name} is predicted, judged and played back as the server plays it`, async (t) => {
    const { seed, settings, steps } = JSON.parse(readFileSync(new URL(name, GAMES)));
    const moves = steps.slice(1).map(({ move }) => move);
    const client = await player("Ann");
    const asked = { ...settings, deal: { kind: "seed", seed }, countdown_s: 0 };
    const seat = await during(t, client.join((await client.createRoom(asked)).code));
    await seat.start();
    await seat.waitForBoard();
    for (const move of moves) {
      assert.equal(seat.checkMove(move), "ok");
      const [before, answer] = [seat.board, seat.move(move)];
      checkPrediction(before, move, seat.predictedBoard, await answer);
    }
    if (seat.board.status === "playing") await seat.resign();
    await seat.waitForResults();

    const replay = await client.getReplay(seat.room.race.id);
    // Some steps keep only their counts.
    for (const [n, board] of playOut(rulesOf(replay.settings), replay, moves).entries()) {
      assert.deepEqual(drawn(board), drawn({ ...board, ...steps[n].board }), `move ${n}`);
    }
  });
}

test("a move is judged on the predicted board, and waits on a card that is turning", async (t) => {
  const { seat } = await raceAlone(t);
  assert.equal(seat.predictedBoard, seat.board);
  const played = seat.move(play(27));
  assert.equal(seat.predictedBoard, seat.predictedBoard);
  assert.deepEqual(
    [play(26), play(27), play(99), play(20), play(0), { kind: "shift" }, { kind: "undo" }].map(
      (move) => seat.checkMove(move),
    ),
    ["ok", "no_card", "no_card", "not_neighbours", "covered", "no_card", "nothing_to_undo"],
  );
  const drawing = seat.move(DRAW);
  assert.deepEqual([seat.checkMove(play(26)), seat.predictedBoard.legal], ["wait", [DRAW]]);
  await Promise.all([played, drawing, seat.resign()]);
  assert.equal(seat.checkMove(DRAW), "not_playing");
});
