// As guest.py, on release 1's JavaScript SDK, whose index.js is the first argument.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";

const [sdk, url, token] = process.argv.slice(2);
const { Client, Connection } = await import(sdk);
assert.ok(!Connection.prototype.freeSeat, "this is not release 1");

const client = new Client(url, { token });
for await (const code of createInterface({ input: process.stdin })) {
  const seat = await client.join(code);
  console.log("joined");
  let board = await seat.waitForBoard();
  while (board.legal.length) board = await seat.move(board.legal[0]);
  const results = await seat.waitForResults();
  const names = new Map(seat.room.race.racers.map(({ id, name }) => [id, name]));
  await seat.close();
  console.log(results.map(({ player }) => names.get(player)).join(","));
}
