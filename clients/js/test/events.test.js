import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { Client } from "../src/index.js";
import { during, player } from "./stage.js";

const RULES = { title: "Cup", rounds: 3, countdown_s: 0, time_limit_s: 3, break_s: 0 };
const plan = (inMs) => ({ ...RULES, starts_at: Date.now() + inMs });

test("a program is dealt round after round, and its loop ends with the final standings", async () => {
  const ann = await player("Ann");
  const { id } = await ann.createEvent(plan(2000));
  const link = `Come (${ann.eventLink(id)}).`;
  assert.equal(new Client(link).url, ann.url);
  const rounds = [];
  for await (const seat of ann.eventRaces(link)) {
    rounds.push(`${seat.room.heat.round} ${seat.board.status}`);
    if (rounds.length === 2) await ann.cancelEvent(id);
    await seat.resign();
  }
  const { over, entry } = await ann.getEvent(id);
  assert.deepEqual([rounds, over, entry.standing.place], [["1 playing", "2 playing"], true, 1]);
});

test("an entrant who is removed while they wait is told so", async () => {
  const [ann, bo] = [await player("Ann"), await player("Bo")];
  const { id } = await ann.createEvent(plan(600_000));
  const { entry } = await bo.enterEvent(id);
  await ann.changeEvent(id, { title: "Plate" });
  assert.equal((await bo.getMyEvents()).events[0].title, "Plate");
  const waiting = assert.rejects(bo.eventRaces(id).next(), { name: "Refused" });
  await ann.removeEntrant(id, entry.standing.player);
  await waiting;
});

test("a club has a table, leaves one list when dropped, and all when deleted", async (t) => {
  const [ann, bo] = [await player("Ann"), await player("Bo")];
  const { code } = await ann.createRoom({ title: "Fridays", countdown_s: 0 });
  const seats = [await during(t, ann.join(code)), await during(t, bo.join(code))];
  await seats[0].start();
  for (const seat of seats) await seat.waitForBoard().then(() => seat.resign());
  await seats[0].waitForResults();
  assert.equal((await ann.getTable(code)).total, 2);
  assert.equal((await ann.getTable(code, { since: Date.now() + 1 })).total, 0);
  assert.equal((await bo.dropMyRoom(code)).total, 0);
  assert.equal((await ann.getMyRooms()).rooms[0].title, "Fridays");
  assert.equal((await ann.deleteRoom(code)).total, 0);
  await assert.rejects(bo.getRoom(code), { code: "room_not_found" });
});

test("every route of the API has a method", () => {
  const spec = readFileSync(new URL("../../../protocol/spec/openapi.json", import.meta.url));
  const renamed = { sendCommand: "send" };
  const missing = Object.entries(JSON.parse(spec).paths)
    .filter(([path]) => path.startsWith("/v1/"))
    .flatMap(([, operations]) => Object.values(operations))
    .map(({ operationId }) => operationId.replace(/_(.)/g, (_, first) => first.toUpperCase()))
    .filter((name) => !((renamed[name] ?? name) in Client.prototype));
  assert.deepEqual(missing, []);
});
