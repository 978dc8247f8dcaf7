import assert from "node:assert/strict";
import test from "node:test";
import { Client } from "../src/index.js";
import { during, fault, player, QUICK, raceAlone, record, stage } from "./stage.js";

async function raceAgain(seat) {
  await seat.start();
  await seat.endRace();
}

test("each finished race comes once, through rematches and an absence", async (t) => {
  const { client, seat } = await raceAlone(t);
  const { code } = seat.room;
  await seat.endRace();
  const visitor = new Client(stage.proxy, { timing: QUICK });
  const watcher = await during(t, visitor.spectate(code));
  const told = record(watcher, "raceFinished");
  await raceAgain(seat);
  const heard = [await watcher.waitForFinishedRace()];

  await fault("mute");
  await raceAgain(seat);
  await raceAgain(seat);
  await seat.start();
  await fault("drop");
  await seat.endRace();
  for await (const race of watcher.finishedRaces()) {
    if (heard.push(race) === 4) await watcher.close();
  }
  const listed = (await client.getRoomRaces(code)).races.reverse();
  assert.deepEqual([heard, told], [listed.slice(1), listed.slice(1)]);
  assert.equal(heard[0].results[0].name, "Ann");

  const resumed = await during(t, client.spectate(code, { afterRace: 3 }));
  const two = [resumed.waitForFinishedRace(), resumed.waitForFinishedRace()];
  assert.deepEqual(await Promise.all(two), listed.slice(3));
  await assert.rejects(client.spectate(code, { afterRace: "3" }), { code: "invalid_message" });
});

test("a failed fetch is reported, and loses no race", async (t) => {
  let isBroken = true;
  const { seat } = await raceAlone(t, {
    fetch: (url, request) => fetch(isBroken ? url.replace("/races", "/none") : url, request),
  });
  await seat.endRace();
  await assert.rejects(seat.waitForFinishedRace(), { code: "not_found" });
  isBroken = false;
  assert.equal((await seat.waitForFinishedRace()).number, 1);
});

test("a game and a phase that were added later are passed on as they came", async (t) => {
  const { seat, tap } = await raceAlone(t);
  const move = { kind: "flip", cell: 0 };
  tap.hear({ type: "room", room: { ...seat.room, version: 99, phase: "added_later" } });
  tap.hear({ type: "board", board: { ...seat.board, n: 1, game: "added_later", legal: [move] } });
  assert.deepEqual([seat.room.phase, seat.board.game], ["added_later", "added_later"]);
  await assert.rejects(seat.move(seat.board.legal[0]), { code: "invalid_message" });
  assert.deepEqual(tap.sent("move")[0].move, move);
});

test("teams, a run's analysis, quick races and ratings have their verbs", async (t) => {
  const { client, seat } = await raceAlone(t);
  await seat.resign();
  await seat.waitForResults();
  assert.equal((await client.getMyAnalysis(seat.room.race.id)).player, seat.you);

  await seat.configure({ teams: 2 });
  const bo = await during(t, (await player("Bo")).join(seat.room.code));
  const teams = () => seat.room.players.map(({ team }) => team).sort();
  await seat.setTeam(bo.you, 1);
  assert.deepEqual(teams(), [1, 1]);
  await seat.shuffleTeams();
  assert.deepEqual(teams(), [1, 2]);

  const { game, rating } = await client.getMyRating();
  assert.deepEqual([game, rating], ["tri_peaks", 1000]);
  assert.equal((await client.getRatings("triple_scorpion", { limit: 1 })).next_offset, null);
  assert.deepEqual((await client.getOutings()).outings, []);
  const room = await client.createQuickRace();
  assert.deepEqual([room.quick.rated, room.host], [true, null]);
  await client.send(room.code, { type: "leave" });
});
