/** The race: your board while you play, and the others' once you are done. */

import { GAMES } from "../../games/catalog.js";
import { keyOf } from "../../games/controls.js";
import { openPreferences } from "../../preferences.js";
import { helpButton, muteButton } from "../../shell/frame.js";
import { moveDeviceButton } from "../../shell/transfer.js";
import { button, iconButton, linkButton } from "../../ui/buttons.js";
import { confirmThen } from "../../ui/dialog.js";
import { h, redraw, write } from "../../ui/dom.js";
import { confetti, pop } from "../../ui/motion.js";
import { announce, attempt } from "../../ui/notices.js";
import { sounds } from "../../ui/sound.js";
import { duration, measure, messagesIn, sentences, t } from "../../words.js";
import { emotes } from "../chat/chat.js";
import { mutePlayersButton, speakersIn } from "../chat/muting.js";
import { liveStatus } from "../contest/status.js";
import { quickButton } from "../quick_race.js";
import { liveBoards } from "../watching/live_boards.js";
import { isPlaying, leaders, watchable } from "../watching/whom_to_watch.js";
import { adviceNotice } from "./advice.js";
import { countdown, gauge, raceClock } from "./clocks.js";
import { MoveQueue } from "./move_queue.js";
import { isNewTo, MOVES_TO_LEARN, noteLearnt } from "./newcomer.js";
import { givenUpOn, resignByChoice } from "./own_run.js";
import { standings } from "./standings.js";

/** @import {Board, Race} from "../../../js/src/protocol.js" */
/** @import {Game} from "../../games/game.js" */
/** @import {Connection} from "../../sdk.js" */

/** How long a run that has ended stays in view, so that its last card is seen to land. */
const LAST_LOOK_MS = 1400;

/**
 * @param {Connection} connection
 * @param {Race} race
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function raceView(connection, race, game, signal) {
  const { settings } = race;
  const tip = h("p", { class: "tip", role: "status" });
  const { quick, heat, challenge, players } = connection.room;
  const round = heat ? t("race.round", { round: heat.round, rounds: heat.rounds }) : "";
  const isCoached = Boolean(quick || heat) && isNewTo(settings.game);
  // It stays for the whole race, since taking it away would move the cards under a finger.
  const coaching =
    isCoached && h("p", { class: "coaching centred" }, GAMES[settings.game].mainRule);
  const moves = new MoveQueue(connection, game, {
    moved() {
      const board = connection.predictedBoard;
      if (!board) return;
      // Show it before the next frame, since a key pressed before then must find the new board.
      table.show(board, true);
      tip.replaceChildren();
      if (board.n === MOVES_TO_LEARN) noteLearnt(settings.game);
      sounds.move(game.pitch(board));
    },
    refused(move, why) {
      if (move.kind !== "undo") table.nudge(move);
      tip.replaceChildren(h("span", {}, game.nudges[why] ?? t("race.nothingToUndo")));
      sounds.refuse();
    },
  });
  const table = game.view({
    intend: (move) => moves.add(move),
    isLegal: (move) => connection.checkMove(move) === "ok",
  });
  const contest = liveStatus(connection);
  const ranking = standings(connection, game, contest.show);
  const boards = liveBoards(connection, game, signal);
  /** Whose board is shown in place of the table, and whether the viewer chose it. */
  let [watched, isChosen, lastLook] = ["", false, 0];
  ranking.element.addEventListener("input", ({ target }) => {
    [watched, isChosen] = [/** @type {HTMLInputElement} */ (target).value, true];
    update();
  });
  signal.addEventListener("abort", () => clearTimeout(lastLook));
  const gauges = game
    .gauges(game.deal(settings), settings)
    .map(({ label, kind }) => gauge(label, kind));
  const undo = () => settings.undo && moves.add({ kind: "undo" });
  const hint = async () => {
    const asked = connection.predictedBoard?.n;
    const move = await connection.hint();
    if (move && connection.predictedBoard?.n === asked) table.point(move);
  };
  const resign = () =>
    confirmThen(messagesIn("race.resignQuestion"), () => resignByChoice(connection));
  const mayHint = race.racers.length === 1 && players.length === 1 && !challenge && !heat;
  const penalty = measure(settings.undo_penalty_s, "second");
  const undoLabel = t(settings.undo_penalty_s ? "race.undoWithPenalty" : "race.undo", { penalty });
  const tools = h(
    "div",
    { class: "tools" },
    settings.undo && iconButton("undo", undoLabel, undo),
    mayHint && iconButton("bulb", t("race.hint"), hint),
    iconButton("flag", t("race.resign"), resign),
  );
  const advice = adviceNotice(game, resign);
  const limits = h("p", { class: "limits quiet centred" });
  const verdict = h("section", { class: "verdict stack centred" });
  const reactions = emotes(connection);
  const element = h(
    "main",
    { class: "race felt", "data-game": settings.game },
    h("h1", { class: "unseen", tabindex: -1 }, GAMES[settings.game].title),
    h(
      "header",
      { class: "hud" },
      h("dl", {}, raceClock(connection), ...gauges.map((each) => each.element)),
      h(
        "div",
        { class: "controls" },
        tools,
        helpButton(settings),
        iconButton("sliders", t("preferences.title"), () =>
          openPreferences(
            settings.chat && speakersIn(connection).size > 0 && mutePlayersButton(connection),
            connection.you && moveDeviceButton(connection.room.code),
          ),
        ),
        muteButton(),
      ),
    ),
    h(
      "div",
      { class: "rivals stack" },
      round && h("small", { class: "centred" }, round),
      limits,
      verdict,
      contest.element,
      ranking.element,
      reactions,
      coaching,
    ),
    h("div", { class: "table" }, table.element, tip, advice.element),
    boards.element,
    countdown(connection, isCoached ? GAMES[settings.game].mainRule : round),
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isOurs = !(
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      document.querySelector("dialog")
    );
    const board = connection.predictedBoard;
    if (!isOurs || !board || (event.repeat && !event.key.startsWith("Arrow"))) return;
    const key = keyOf(event);
    if (key === "r") announce(game.describe(connection.rivalBoards.get(watched) ?? board));
    else if (board.status !== "playing") return;
    else if (key === "u") undo();
    else if (key === "h") attempt(hint);
    else if (table.key(event)) event.preventDefault();
  }
  addEventListener("keydown", onKey, { signal });

  /** @type {Board | null} */
  let confirmed = null;

  /** Sounds and announcements for what the server has just confirmed. */
  function narrate() {
    const [before, board] = [confirmed, connection.board];
    confirmed = board;
    if (!board || board === before) return;
    if (!before && board.n === 0) sounds.go();
    if (before?.status === "playing" && board.status === "won") {
      sounds.win();
      confetti();
    }
    if (board.status !== "playing")
      announce(givenUpOn(connection)?.title ?? t(`race.verdicts.${board.status}`));
    else if (board.n !== before?.n && !connection.pending.length) announce(game.describe(board));
  }

  /** @param {Board} board */
  function showGauges(board) {
    for (const [index, reading] of game.gauges(board, settings).entries()) {
      const { value, element } = gauges[index];
      if (reading.pops && reading.value > Number(value.textContent)) pop(value);
      write(value, reading.value);
      element.classList.toggle("hot", Boolean(reading.isHot));
    }
  }

  function waysToEnd() {
    /** @param {Parameters<typeof confirmThen>[0]} question @param {boolean} callOff */
    const asking = (question, callOff) => () =>
      confirmThen(question, () => connection.endRace({ callOff }));
    return [
      button(t("race.end"), asking(messagesIn("race.endQuestion"), false)),
      (settings.knockout || settings.series.kind !== "none") &&
        button(t("race.callOff"), asking(messagesIn("race.callOffQuestion"), true)),
    ];
  }

  /** Follows the leader until their run ends, and then the next, unless the viewer has chosen. */
  function followLeader() {
    if (connection.room.removed.includes(watched)) [watched, isChosen] = ["", false];
    const racers = watchable(connection);
    const inView = racers.find(({ racer }) => racer.id === (watched || connection.you));
    if (isChosen || lastLook || (inView && isPlaying(inView)) || !racers.some(isPlaying)) return;
    const moveOn = () => {
      lastLook = 0;
      if (!isChosen && connection.canWatch) [watched] = leaders(watchable(connection), 1);
      update();
    };
    lastLook = setTimeout(moveOn, inView ? LAST_LOOK_MS : 0);
  }

  function update() {
    const { room, you } = connection;
    if (room.race?.id !== race.id) return;
    moves.playWhatWaits();
    const board = connection.predictedBoard;
    const isRacer = room.race.racers.some(({ id }) => id === you);
    const status = isRacer ? (board?.status ?? "playing") : "watching";
    element.dataset.status = status;
    element.classList.toggle("alone", isRacer && room.race.racers.length === 1);
    table.element.inert = !board || status !== "playing";
    // The server refuses them all until this racer has cards.
    for (const tool of tools.children) tool.toggleAttribute("disabled", !board);
    table.show(board ?? game.deal(settings), true);
    showGauges(board ?? game.deal(settings));
    if (connection.canWatch && status !== "playing") followLeader();
    else if (room.phase !== "results") [watched, isChosen] = ["", false];
    element.classList.toggle("watching", Boolean(watched));
    boards.show(room.race, watched ? [watched] : []);
    ranking.update(room.race, watched);
    reactions.hidden = !room.settings.chat || !you;
    narrate();
    advice.update(connection.board);
    const aboutHints = t(room.race.hinted ? "race.hinted" : "race.hintCosts");
    const limit = t("race.limit", { duration: duration(settings.time_limit_s) });
    write(limits, sentences(limit, mayHint && aboutHints));
    if (board?.legal.length === 1 && board.legal[0].kind === "undo" && !connection.pending.length) {
      tip.replaceChildren(h("span", { class: "lasting" }, t("race.onlyUndo")));
    }
    const isOn = room.phase !== "results" && !room.challenge;
    const mayEnd = Boolean(you) && room.host === you && isOn;
    const ended = givenUpOn(connection);
    const isCredited = settings.lag_credit && settings.scoring === "time";
    const othersGoOn =
      isCredited && status === "won" ? t("race.creditMayTell") : t("race.othersGoOn");
    redraw(verdict, [status, mayEnd, isOn, !watched], () =>
      status === "playing"
        ? []
        : [
            h("h2", {}, ended?.title ?? t(`race.verdicts.${status}`)),
            ended && h("p", {}, ended.text),
            isOn &&
              h("p", {}, isRacer ? othersGoOn : you ? t("race.nextRace") : t("race.watching")),
            isOn && watched && h("small", {}, t("race.chooseBoard")),
            mayEnd && h("div", { class: "row" }, ...waysToEnd()),
            heat && linkButton(t("race.backToEvent"), `/e/${heat.event}`),
            room.quick && quickButton(settings.game, isRacer ? t("quick.again") : undefined),
          ],
    );
  }

  return { element, update, overhear: ranking.overhear };
}
