import assert from "node:assert/strict";
import test from "node:test";
import { Client, Closed, Refused, roomCode, TripeaksError } from "../src/index.js";
import { DRAW, during, next, outcomes, play, player, raceAlone, record, stage } from "./stage.js";

test("codes and addresses are read as people type them", () => {
  for (const text of [
    " k7m-2qx ",
    "K7M 2QX",
    "Ｋ７Ｍ２ＱＸ",
    "https://a.example/r/k7m%202qx/?x#y",
  ]) {
    assert.equal(roomCode(text), "K7M2QX");
  }
  for (const text of ["", " - ", "https://a.example/", "https://a.example/r/%"]) {
    assert.throws(() => roomCode(text), { name: "Refused", code: "room_not_found" });
  }
  assert.equal(new Client(" localhost:8000/ ").url, "http://localhost:8000");
  const client = new Client("wss://a.example/cards/r/K7M2QX");
  assert.equal(client.inviteLink("cdf-ghj"), "https://a.example/cards/r/CDFGHJ");
  for (const text of ["", "ftp://a.example"]) assert.throws(() => new Client(text), TripeaksError);
});

test("two players race while a spectator watches", async (t) => {
  const [ann, bo] = [await player("Ann"), await player("Bo")];
  const deal = { kind: "deck", deck: stage.ladder };
  const { code } = await ann.createRoom({ countdown_s: 0, deal });
  const spectator = await during(t, new Client(stage.server).spectate(code));
  const first = await during(t, ann.join(ann.inviteLink(code)));
  const second = await during(t, bo.join(code.toLowerCase()));
  await Promise.all([first.ready(), second.ready()]);
  assert.deepEqual(await first.waitForBoard(), await second.waitForBoard());

  const boards = await Promise.all(Array.from({ length: 28 }, (_, i) => first.move(play(27 - i))));
  assert.equal((await second.resign()).status, "resigned");

  const results = await spectator.waitForResults();
  assert.deepEqual(
    results.map((result) => [result.player, result.status]),
    [
      [(await ann.getMe()).id, "won"],
      [second.you, "resigned"],
    ],
  );
  await spectator.waitUntil(() => spectator.progress.get(first.you)?.status === "won");
  assert.deepEqual(spectator.progress.get(first.you), first.progress.get(first.you));
  assert.deepEqual([spectator.you, spectator.board, spectator.pending], [null, null, []]);
  assert.deepEqual((await ann.getSnapshot(code)).board, boards.at(-1));
  assert.deepEqual((await ann.getRoom(code)).race.results, results);
  assert.deepEqual((await ann.getReplay(first.board.race)).results, results);
  assert.equal((await ann.getServer()).public_url, null);
});

test("the host runs the room, and those who go are told why", async (t) => {
  const ann = await player("Ann");
  const host = await during(t, ann.join((await ann.createRoom()).code));
  const guest = async (name) => during(t, (await player(name)).join(host.room.code));
  const [bo, cy] = [await guest("Bo"), await guest("Cy")];
  await assert.rejects(bo.lock(), { code: "not_host" });
  await assert.rejects(host.endRace(), { code: "wrong_phase" });
  await assert.rejects(host.move(DRAW), { code: "not_racing" });

  const removal = next(cy, "ended");
  const unmet = assert.rejects(cy.waitForBoard(), Closed);
  await Promise.all([host.configure({ undo: true }), host.sitOut(), host.removePlayer(cy.you)]);
  await Promise.all([host.lock(), host.handOver(bo.you), host.sync(), unmet]);
  assert.equal((await removal).closeCode, 4503);
  await bo.freeSeat(cy.you);
  const { settings, locked, players } = host.room;
  assert.deepEqual([settings.undo, locked, host.room.host], [true, true, bo.you]);
  assert.deepEqual(
    players.map((seat) => seat.sitting_out),
    [true, false],
  );
  await assert.rejects(guest("Di"), { name: "Refused", code: "room_locked" });

  const endings = record(bo, "ended");
  await bo.leave();
  assert.deepEqual([endings.length, endings[0].closeCode, bo.connected], [1, 4500, false]);
  await assert.rejects(bo.ready(), Closed);
});

test("a rematch shows nothing of the last race", async (t) => {
  const { seat, tap } = await raceAlone(t);
  const dealt = seat.board;
  const played = await seat.move(DRAW);
  await seat.endRace();
  await seat.waitForResults();
  assert.equal((await seat.move(DRAW)).status, "timed_out");
  await seat.start({ sameDeal: true });
  const board = await seat.waitUntil(() => seat.board?.race !== dealt.race && seat.board);
  tap.hear({ type: "board", board: played });
  assert.deepEqual(seat.board, { ...dealt, race: board.race });
  assert.equal(seat.progress.get(seat.you).n, 0);
});

test("moves are pending at once, and each change shows the board and the rest", async (t) => {
  const { seat, tap } = await raceAlone(t);
  const seen = new Set();
  const stop = seat.on("change", () => seen.add(`${seat.board.n}+${seat.pending.length}`));
  const moves = [seat.move(play(27)), seat.move(DRAW)];
  assert.deepEqual(seat.pending, [
    { n: 1, move: play(27) },
    { n: 2, move: DRAW },
  ]);
  assert.equal(tap.sent("move").length, 2);
  assert.deepEqual(await outcomes(moves), [1, 2]);
  stop();
  await seat.move(DRAW);
  assert.deepEqual([...seen], ["0+1", "0+2", "1+1", "2+0"]);
});

test("a refused move takes those behind it along, and play goes on", async (t) => {
  const { seat } = await raceAlone(t);
  const moves = [DRAW, play(0), DRAW, DRAW].map((move) => seat.move(move));
  const replacement = moves[1].catch((refusal) => {
    assert.ok(refusal instanceof Refused);
    assert.deepEqual([refusal.board.n, seat.pending], [1, []]);
    return seat.move(DRAW);
  });
  const expected = [1, "illegal_move", "out_of_order", "out_of_order", 2];
  assert.deepEqual(await outcomes([...moves, replacement]), expected);
  await seat.sync();
  assert.equal(seat.board.n, 2);
});

test("chat is shared, is not retried when limited, and holds up no move", async (t) => {
  const { seat, tap } = await raceAlone(t);
  const lines = Array.from({ length: 8 }, (_, i) => seat.say(`<b>${i}</b>`));
  const move = seat.move(DRAW);
  assert.equal(tap.sent("move").length, 1);
  const refused = (await Promise.allSettled(lines)).flatMap(({ reason }) => reason?.code ?? []);
  assert.deepEqual(refused, ["rate_limited", "rate_limited"]);
  assert.deepEqual([tap.sent("say").length, (await move).n], [8, 1]);
  await seat.waitUntil(() => seat.chat.length === 6);
  assert.equal(seat.chat[5].text, "<b>5</b>");
  const spectator = await during(t, new Client(stage.server).spectate(seat.room.code));
  assert.deepEqual(spectator.chat, seat.chat);
});

test("the chat is bounded, in order and without repeats", async (t) => {
  const { seat, tap } = await raceAlone(t);
  const numbers = Array.from({ length: 120 }, (_, i) => i + 1);
  for (const number of [...numbers, 122, 121, 122]) tap.hear({ type: "chat", line: { number } });
  assert.deepEqual(
    seat.chat.map((line) => line.number),
    [...numbers.slice(22), 121, 122],
  );
});

test("bad input is refused by name, and the connection lives on", async (t) => {
  const { client, seat } = await raceAlone(t);
  await assert.rejects(client.createRoom({ colour: 1 }), { message: /colour/ });
  await assert.rejects(client.join("CCCCCC"), { code: "room_not_found" });
  for (const token of [null, "wrong", "né"]) {
    const stranger = new Client(stage.server, { token });
    await assert.rejects(stranger.join(seat.room.code), { code: "unauthorized" });
    await assert.rejects(stranger.getMe(), { code: "unauthorized" });
  }
  await assert.rejects(seat.say("half an emoji: \ud83d"), { code: "invalid_message" });
  await assert.rejects(seat.move({ kind: "cheat" }), { code: "invalid_message" });
  await assert.rejects(seat.say("x".repeat(70_000)), { code: "too_large" });
  assert.equal((await seat.move(DRAW)).n, 1);
});

test("closing fails what is unanswered, and is no `ended`", async (t) => {
  const { seat } = await raceAlone(t);
  const endings = record(seat, "ended");
  const failed = assert.rejects(seat.move(DRAW), { name: "Closed", closeCode: null });
  await Promise.all([seat.close(), failed]);
  seat.wake();
  assert.deepEqual([seat.connected, seat.pending, endings], [false, [], []]);
});

test("a listener that throws is logged, and the others still hear", async (t) => {
  const { seat } = await raceAlone(t);
  const logged = t.mock.method(console, "error", () => {});
  seat.on("message", () => assert.fail("a listener's bug"));
  const heard = record(seat, "message");
  await seat.move(DRAW);
  assert.ok(heard.some((message) => message.board?.n === 1));
  assert.equal(logged.mock.callCount(), heard.length);
});
