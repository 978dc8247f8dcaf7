// The benchmark's Colyseus peer: `node server.js PORT DECKS`.

import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { dealFrom } from "./decks.js";
import { RaceRoom } from "./room.js";

// As often as our gateway. The default, every 3 s, would cost Colyseus more writes than us.
const PING_MS = 5000;

const [port, decks] = process.argv.slice(2);
if (!decks) throw new Error("usage: node server.js PORT DECKS");
RaceRoom.nextDeck = dealFrom(decks);

const transport = new WebSocketTransport({ perMessageDeflate: false, pingInterval: PING_MS });
const server = new Server({ transport, greet: false });
server.define("race", RaceRoom);
await server.listen(Number(port), "127.0.0.1");
