// A bot on the JavaScript SDK. Run `node bot.js INVITE_LINK`; Node 20 needs
// `--experimental-websocket`. Outside a clone, import from the package "tripeaks-client".
// It plays one race, or as many as TRIPEAKS_RACES says.
import { Client } from "../js/src/index.js";

const link = process.argv[2];
const client = new Client(link);
await client.signUp("Botty", { bot: true });
const seat = await client.join(link);

/** Says ready whenever the room needs that: after a race, and after a change of rules. */
async function getBoard() {
  const isAwaited = () =>
    ["lobby", "results"].includes(seat.room.phase) &&
    !seat.room.players.some(({ id, ready }) => id === seat.you && ready);
  for (;;) {
    await seat.waitUntil(() => seat.board?.legal.length || isAwaited());
    if (seat.board?.legal.length) return seat.board;
    await seat.ready().catch((error) => {
      if (error.code !== "wrong_phase") throw error; // The host has just started a race.
    });
  }
}

for (let left = Number(process.env.TRIPEAKS_RACES ?? 1); left > 0; left--) {
  let board = await getBoard();
  const made = new Set();
  while (board.legal.length) {
    // Cards can go back and forth for ever, so no move but a draw is made twice.
    const move = board.legal.find((m) => m.kind === "draw" || !made.has(JSON.stringify(m)));
    board = await (move ? seat.move(move) : seat.resign());
    made.add(JSON.stringify(move));
  }
  for await (const { id, results } of seat.finishedRaces()) {
    if (id !== board.race) continue;
    for (const result of results) console.log(result.place, result.status, result.cards_left);
    break;
  }
}
await seat.close();
