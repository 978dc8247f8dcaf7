/**
 * Takes an entrant from round to round. The event's page joins each heat ahead of time and out of
 * sight, and gives way to the race when the heat's countdown begins.
 */

import { loadGame } from "../../games/game.js";
import { follow } from "../../room/follow.js";
import { raceView } from "../../room/race/race.js";
import { LINGER_MS } from "../../room/views.js";
import { Refused } from "../../sdk.js";
import { asShown, client, keepDuring } from "../../session.js";
import { attempt } from "../../ui/notices.js";
import { keepScreenAwake } from "../../ui/wake_lock.js";
import { between } from "./feed.js";

/** @import {Connection} from "../../sdk.js" */

/** A hidden tab's timers may fire only once a minute. Once it has joined, the socket wakes it. */
const HIDDEN_LEAD_MS = 150_000;
const RETRY_MS = 3000;
/** A school's address has a socket for each player, so two heats are held at once only this late. */
const LAST_CALL_MS = 8000;
/** Refusals that mean the seat has gone, as when its round is cancelled. */
const SEAT_GONE = ["room_not_found", "room_locked", "removed"];

/** @param {Connection} heat */
const callsToPlay = ({ room, board }) =>
  ["countdown", "racing"].includes(room.phase) && (board?.status ?? "playing") === "playing";

/**
 * @param {import("../../router.js").Visit} visit
 * @param {import("./feed.js").Feed} feed
 * @param {{showEvent: () => void, onResults: (heat: Connection) => void}} page
 */
export function attendHeats({ show, signal }, feed, { showEvent, onResults }) {
  const leadMs = between(20_000, 45_000);
  /** The codes of the heats that have been joined. @type {Set<string>} */
  const joined = new Set();
  /** The heats whose sockets are open. @type {Set<Connection>} */
  const heats = new Set();
  /** @type {{heat: Connection, leaving: AbortController} | undefined} */
  let shown;
  /** @type {AbortController | undefined} */
  let awake;
  /** The last seat that the server gave. @type {{code: string, round: number} | undefined} */
  let seat;
  let [isBusy, restUntil] = [false, 0];

  function showRace() {
    const heat = [...heats].find(callsToPlay);
    const race = heat?.room.race;
    if (!heat || !race || heat === shown?.heat || signal.aborted) return;
    if (shown) leave(shown.heat, true);
    shown = { heat, leaving: new AbortController() };
    feed.isPaused = true;
    const showView = (/** @type {HTMLElement} */ view) => show(view, feed.event.title);
    follow({ show: showView, signal: shown.leaving.signal }, heat, () => [
      race.id,
      (game, ending) => raceView(heat, race, game, ending),
    ]);
  }

  /** @param {Connection} heat */
  function leave(heat, isForNextRace = false) {
    heats.delete(heat);
    if (heat !== shown?.heat) return heat.close();
    shown.leaving.abort();
    [shown, feed.isPaused] = [undefined, false];
    if (!isForNextRace) showEvent();
  }

  /** Reading the event tells why, and whether to ask for another. @param {string} code */
  function loseSeat(code) {
    if (seat?.code === code) seat = undefined;
    restUntil = Date.now() + RETRY_MS;
    feed.refreshSoon();
  }

  /** @param {Connection} heat */
  function attend(heat) {
    let isOver = false;
    function onChange() {
      if (heat.room.phase === "results" && !isOver) {
        isOver = true;
        onResults(heat);
        feed.refreshSoon();
        setTimeout(() => {
          leave(heat);
          step();
        }, LINGER_MS);
      }
      showRace();
    }
    keepDuring(heat, signal);
    heats.add(heat);
    heat.on("change", onChange);
    heat.on("ended", () => {
      if (isOver || !heats.has(heat)) return;
      joined.delete(heat.room.code);
      loseSeat(heat.room.code);
      leave(heat);
    });
    onChange();
  }

  /** @param {string} code */
  async function join(code) {
    try {
      await loadGame(feed.event.settings);
      const heat = await client.join(code);
      joined.add(code);
      attend(heat);
    } catch (error) {
      if (!(error instanceof Refused && SEAT_GONE.includes(error.code))) throw error;
      joined.add(code);
      loseSeat(code);
    }
  }

  const untilNextRound = () => (feed.nextRound()?.starts_at ?? Infinity) - feed.now();

  function needsSeat() {
    const isSeated = (feed.nextRound()?.number ?? 0) <= (seat?.round ?? 0);
    const isTime = untilNextRound() < (document.hidden ? HIDDEN_LEAD_MS : leadMs);
    return Boolean(feed.event.entry) && !isSeated && isTime;
  }

  async function takeSeat() {
    // Asking for a heat would enter somebody again who has withdrawn on another device.
    await feed.refresh();
    if (!needsSeat() || signal.aborted) return;
    const { code, heat } = await asShown(() => client.createHeat(feed.event.id));
    seat = { code, round: heat?.round ?? 0 };
    // Somebody who withdrew and came back may be given the same heat again.
    joined.delete(code);
  }

  /** The heat that is under way, as after a reload, or else the next one. */
  function heatToJoin() {
    const { entry, over } = feed.event;
    const mayJoinNext = !heats.size || untilNextRound() < LAST_CALL_MS;
    const codes = entry && !over ? [entry.room, mayJoinNext && seat?.code] : [];
    return codes.find((code) => code && !joined.has(code));
  }

  async function step() {
    if (signal.aborted) return;
    const { entry, over } = feed.event;
    if (entry && !over && feed.isNear() && !awake) {
      awake = new AbortController();
      keepScreenAwake(awake.signal);
    } else if (!entry || over) letSleep();
    if (isBusy || Date.now() < restUntil) return;
    isBusy = true;
    if (!heatToJoin() && needsSeat()) await attempt(takeSeat);
    const code = heatToJoin();
    if (code) await attempt(() => join(code));
    // Whatever was tried and is still undone has failed.
    if (code ? !joined.has(code) : needsSeat()) restUntil = Date.now() + RETRY_MS;
    isBusy = false;
  }

  function letSleep() {
    awake?.abort();
    awake = undefined;
  }

  const timer = setInterval(step, 500);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    shown?.leaving.abort();
    letSleep();
  });
  document.addEventListener("visibilitychange", step, { signal });
  feed.watch(step);
}
