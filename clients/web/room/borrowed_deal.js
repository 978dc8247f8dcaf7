/** A room that borrows a replay's deal for one race, and deals new cards after it. */

import { asPlayer, client } from "../session.js";
import { recall, remember } from "../storage.js";

/** @import {Replay, Settings} from "../../js/src/protocol.js" */

/** The deal that each such room goes on to, by its code. */
const dealsAfter = () => JSON.parse(recall("dealsAfter") ?? "{}");

/** @param {string} code @param {object} [deal] */
const setDealAfter = (code, deal) =>
  remember({ dealsAfter: JSON.stringify({ ...dealsAfter(), [code]: deal }) });

/** @param {Settings["deal"]} deal */
const freshLike = ({ kind, difficulty }) =>
  kind === "random" ? { kind } : { kind: "winnable", difficulty };

/**
 * Opens a room for friends with a replay's rules and cards, and gives its code.
 * @param {Replay} replay
 */
export async function borrowDeal({ settings, seed, deck }) {
  const room = await asPlayer(() =>
    client.createRoom({
      ...settings,
      max_players: Math.max(8, settings.max_players),
      // A solo game has no countdown, and friends need the usual one.
      countdown_s: settings.countdown_s || null,
      auto_start: true,
      chat: true,
      free_draws: true,
      series: { kind: "none" },
      deal: seed === null ? { kind: "deck", deck } : { kind: "seed", seed },
    }),
  );
  // A room keeps a chosen deal for every race, so its host has to remember to change it.
  setDealAfter(room.code, freshLike(settings.deal));
  return room.code;
}

/**
 * Goes back to fresh deals, if this host borrowed the deal that has just been raced.
 * @param {import("../sdk.js").Connection} connection
 */
export async function returnDeal(connection) {
  const { code, host, race, settings } = connection.room;
  const deal = dealsAfter()[code];
  if (!deal || host !== connection.you || race?.called_off) return;
  if (["seed", "deck"].includes(settings.deal.kind)) await connection.configure({ deal });
  setDealAfter(code);
}
