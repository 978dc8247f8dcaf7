// What tests/js/test_sdk.py has set up. Run these files with `scripts/test tests/js`.
import assert from "node:assert/strict";
import { Client } from "../src/index.js";

export const stage = JSON.parse(process.env.SDK_TEST_STAGE);
export const QUICK = { firstPauseMs: 20, longestPauseMs: 100 };
export const DRAW = { kind: "draw" };
export const play = (slot) => ({ kind: "play", slot });

export async function fault(name, ...args) {
  const body = JSON.stringify(args);
  assert.ok((await fetch(`${stage.faults}/${name}`, { method: "POST", body })).ok);
}

export async function player(name, { url = stage.server, timing, ...options } = {}) {
  const client = new Client(url, { ...options, timing: { ...QUICK, ...timing } });
  await client.signUp(name);
  return client;
}

/** A connection that is closed after the test. */
export async function during(t, joining) {
  const connection = await joining;
  t.after(() => connection.close());
  return connection;
}

/** A race of one on a deck that is won by playing slots 27 to 0, over a socket with a tap. */
export async function raceAlone(t, options) {
  const tap = newTap();
  const client = await player("Ann", { WebSocket: tap.WebSocket, ...options });
  const deal = { kind: "deck", deck: stage.ladder };
  const room = await client.createRoom({ countdown_s: 0, deal });
  const seat = await during(t, client.join(room.code));
  await seat.start();
  await seat.waitForBoard();
  return { client, seat, tap };
}

export const next = (connection, name) => new Promise((resolve) => connection.on(name, resolve));

export function record(connection, name) {
  const heard = [];
  connection.on(name, (detail) => heard.push(detail));
  return heard;
}

/** What each promise came to: the `n` of its board, or the `code` of its refusal. */
export async function outcomes(moves) {
  return (await Promise.allSettled(moves)).map(({ value, reason }) => value?.n ?? reason.code);
}

/** A real WebSocket whose commands can be read or withheld, and that can be told what to hear. */
function newTap() {
  let latest;
  const tap = {
    commands: [],
    withholds: () => false,
    sent: (type) => tap.commands.filter((command) => command.type === type),
    hear: (message) => latest.onmessage({ data: JSON.stringify(message) }),
    WebSocket: class extends WebSocket {
      send(frame) {
        latest = this;
        const command = JSON.parse(frame);
        tap.commands.push(command);
        if (!tap.withholds(command)) super.send(frame);
      }
    },
  };
  return tap;
}
