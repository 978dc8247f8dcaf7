// A bot on the JavaScript SDK. Run `node bot.js INVITE_LINK`; Node 20 needs
// `--experimental-websocket`. Outside a clone, import from the package "tripeaks-client".
import { Client } from "../js/src/index.js";

const link = process.argv[2];
const client = new Client(link);
await client.signUp("Botty", { bot: true });
const seat = await client.join(link);
await seat.ready();
let board = await seat.waitForBoard();
while (board.legal.length) board = await seat.move(board.legal[0]);
for (const result of await seat.waitForResults()) {
  console.log(result.place, result.status, result.cards_left);
}
await seat.close();
