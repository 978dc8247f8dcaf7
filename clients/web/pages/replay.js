/** A finished race: every board side by side, on one scrubber. */

import { loadGame, playOut } from "../games/game.js";
import { teamResultsTable } from "../room/contest/teams.js";
import { keepSeat } from "../room/keep_seat.js";
import { analysisView, verdictOn } from "../room/results/analysis.js";
import { dealPanel } from "../room/results/deal_panel.js";
import { creditSum, decidingTime, finishersOf } from "../room/results/finishers.js";
import { creditRemark, headStartRemark } from "../room/results/podium.js";
import { boardPanel, endingOf } from "../room/watching/board_panel.js";
import { navigate } from "../router.js";
import { Refused } from "../sdk.js";
import { asPlayer, asViewer, client, myId } from "../session.js";
import { noticeView } from "../shell/error_page.js";
import { fetched } from "../shell/fetched.js";
import { framed, homeButton, titleBar } from "../shell/frame.js";
import { linkBox, sharedOrigin } from "../shell/sharing.js";
import { button, iconButton, linkButton } from "../ui/buttons.js";
import { h, keepFocusAbove, write } from "../ui/dom.js";
import { choice } from "../ui/fields.js";
import { clock } from "../ui/format.js";
import { quiet } from "../ui/layout.js";
import { messagesIn, moment, ordinal, t } from "../words.js";

/** @import {Analysis, Replay, Run} from "../../js/src/protocol.js" */
/** @import {Game} from "../games/game.js" */

const LINE_MOVE_MS = 900;

/**
 * @param {Replay} replay
 * @param {Game} game
 * @param {Pick<Run, "name" | "moves" | "status" | "ended_ms"> & {bot?: boolean, ghost?: boolean, team?: number | null}} run
 * @param {number} index
 * @param {string} rank
 * @param {string} [credit] How lag credit changed the run's time.
 */
function runPanel(replay, game, run, index, rank, credit) {
  const boards = playOut(
    game,
    replay,
    run.moves.map(({ move }) => move),
  );
  const panel = boardPanel(game, replay.settings, run, index, credit);
  write(panel.rank, rank);

  /** @param {number} ms */
  function showAt(ms) {
    const n = run.moves.filter(({ at_ms }) => at_ms <= ms).length;
    panel.show(boards[n], ms >= run.ended_ms && endingOf(run));
  }
  return { ...panel, showAt };
}

/**
 * The playback controls.
 * @param {number} duration
 * @param {(ms: number) => void} onTime Is given Infinity at the end, by when every run has ended.
 * @param {AbortSignal} signal
 */
function scrubber(duration, onTime, signal) {
  let [time, speed, frame] = [0, 1, 0];
  const readout = h("span", { class: "readout" });
  const slider = h("input", { type: "range", "aria-label": t("replay.time") });
  const play = iconButton("play", t("replay.play"), start);
  const pause = iconButton("pause", t("replay.pause"), stop, { hidden: true });

  /** @param {number} ms */
  function seek(ms) {
    time = Math.min(ms, duration);
    slider.max = String(Math.ceil(duration / 100));
    slider.value = String(Math.ceil(time / 100));
    slider.setAttribute("aria-valuetext", clock(time));
    write(readout, `${clock(time)} / ${clock(duration)}`);
    onTime(time < duration ? time : Infinity);
  }
  /** @param {HTMLElement} from @param {HTMLElement} to */
  function swap(from, to) {
    to.hidden = false;
    if (document.activeElement === from) to.focus();
    from.hidden = true;
  }
  function stop() {
    cancelAnimationFrame(frame);
    swap(pause, play);
  }
  function start() {
    stop();
    if (time >= duration) seek(0);
    swap(play, pause);
    let last = performance.now();
    frame = requestAnimationFrame(function advance(now) {
      seek(time + Math.max(0, now - last) * speed);
      last = now;
      if (time < duration) frame = requestAnimationFrame(advance);
      else stop();
    });
  }
  slider.addEventListener("input", () => {
    stop();
    seek(Number(slider.value) * 100);
  });
  signal.addEventListener("abort", stop);
  const speeds = choice(t("replay.speed"), messagesIn("replay.speeds"), (value) => {
    speed = Number(value);
  });
  const element = h(
    "section",
    { class: "scrubber", "aria-label": t("replay.controls") },
    play,
    pause,
    slider,
    readout,
    speeds.set(1),
  );
  keepFocusAbove(element);
  /** Plays from the start, for at least this long. @param {number} ms */
  function restart(ms) {
    duration = Math.max(duration, ms);
    seek(0);
    start();
  }
  return { element, seek, stop, restart };
}

/** Empty for a run that had nobody to beat. @param {Replay} replay @param {number} place */
function rankOf({ standing, runs }, place) {
  if (!standing) return runs.length > 1 ? ordinal(place) : "";
  return standing.ranked
    ? t("challenge.placed", { place: ordinal(standing.place), total: standing.total })
    : "";
}

/** @type {import("../router.js").Page} */
export async function page(visit, id) {
  try {
    await showReplay(visit, id);
  } catch (error) {
    const instant = error instanceof Refused && error.opensAt;
    if (!instant) throw error;
    const title = t("errors.deal_not_open.title");
    const text = t("quick.replaySecret", { when: moment(instant) });
    visit.show(noticeView({ title, text }, homeButton()));
  }
}

/** @param {import("../router.js").Visit} visit @param {string} id */
async function showReplay({ show, signal }, id) {
  const query = new URLSearchParams(location.search);
  const [room, challenge] = [query.get("room"), query.get("challenge")];
  const waiting = h("small", { role: "status" });
  if (room) {
    keepSeat(room, signal, ({ players }) => {
      const ready = players.filter((seat) => seat.ready && !seat.strength).length;
      write(waiting, ready ? t("replay.othersReady", { count: ready }) : "");
    }).catch(() => {});
  }
  const [replay, { origin }] = await Promise.all([
    asViewer(() => client.getReplay(id)),
    sharedOrigin(),
  ]);
  const game = await loadGame(replay.settings);
  const duration = Math.max(1000, ...replay.runs.map(({ moves }) => moves.at(-1)?.at_ms ?? 0));
  const finishers = finishersOf(replay);
  const racers = finishers.map((finisher) => {
    const { index, place } = finisher;
    const sum = creditSum(finisher);
    const isTold = finisher.shownCredit !== undefined;
    const credit = isTold
      ? t(sum ? "replay.counts" : "replay.countsWithoutCredit", {
          time: decidingTime(finisher),
          sum,
        })
      : "";
    const run = replay.runs[index];
    const rank = finisher.unranked ? t("knockout.unranked") : rankOf(replay, place);
    return { run, panel: runPanel(replay, game, run, index, rank, credit) };
  });
  const panels = racers.map(({ panel }) => panel);

  /** @param {Analysis} analysis */
  function addVerdicts(analysis) {
    for (const { run, panel } of racers) {
      const slip = analysis.runs.find(({ player }) => player === run.player);
      const verdict = verdictOn(analysis, run);
      const showSlip = () => {
        if (!slip?.lost_at || !slip.better_move) return;
        const justBefore = run.moves[slip.lost_at - 1].at_ms - 1;
        controls.stop();
        controls.seek(justBefore);
        panel.point(slip.better_move);
      };
      if (verdict)
        panel.element.append(
          slip?.lost_at ? button(verdict, showSlip, { class: "small" }) : h("small", {}, verdict),
        );
    }
  }

  /** @param {NonNullable<Analysis["line"]>} line */
  function playLine(line) {
    const run = {
      name: t("analysis.solver"),
      moves: line.map((move, index) => ({ move, at_ms: (index + 1) * LINE_MOVE_MS, credit_ms: 0 })),
      status: /** @type {const} */ ("won"),
      ended_ms: line.length * LINE_MOVE_MS,
    };
    panels.unshift(runPanel(replay, game, run, replay.runs.length, ""));
    boards.prepend(panels[0].element);
    controls.restart(run.ended_ms);
  }

  const boards = h(
    "div",
    { class: "runs", "data-game": replay.settings.game },
    ...panels.map((panel) => panel.element),
  );
  const showAt = (/** @type {number} */ ms) => {
    for (const panel of panels) panel.showAt(ms);
  };
  const controls = scrubber(duration, showAt, signal);
  const wantsLine = query.has("line");
  query.set("line", "");
  const analysisPanel = fetched(async () => {
    const analysis = await asViewer(() => client.getAnalysis(id));
    addVerdicts(analysis);
    if (wantsLine && analysis.line && !signal.aborted) playLine(analysis.line);
    return [analysisView(analysis, !wantsLine && `/replay/${replay.id}?${query}`)];
  }, messagesIn("analysis.fetching"));
  const raceIt = () => raceDealOf(replay);
  show(
    framed(
      "replay",
      titleBar(
        t("replay.title"),
        waiting,
        room && linkButton(t("replay.back"), `/r/${encodeURIComponent(room)}`, { class: "small" }),
        challenge &&
          linkButton(t("replay.toStandings"), `/c/${encodeURIComponent(challenge)}`, {
            class: "small",
          }),
        button(t("replay.raceIt"), raceIt, { class: "small primary" }),
      ),
      quiet(t("replay.raced", { when: moment(replay.starts_at) })),
      linkBox(t("replay.link"), `${origin}/replay/${replay.id}`),
      headStartRemark(finishers),
      creditRemark(finishers, myId()),
      replay.team_results.length > 0 &&
        h(
          "section",
          { class: "panel stack" },
          teamResultsTable(replay.team_results),
          h("small", {}, t("teams.scoring")),
        ),
      boards,
      h(
        "div",
        { class: "columns" },
        dealPanel(replay, origin),
        h("section", { class: "panel" }, analysisPanel),
      ),
      controls.element,
    ),
    t("replay.title"),
  );
  controls.seek(0);
}

/**
 * Opens a room for friends with a replay's rules, and its cards for the first race.
 * @param {import("../../js/src/protocol.js").Replay} replay
 */
async function raceDealOf({ settings, seed, deck }) {
  const room = await asPlayer(() =>
    client.createRoom({
      ...settings,
      max_players: null,
      // A solo game has no countdown, and friends need the usual one.
      countdown_s: settings.countdown_s || null,
      auto_start: true,
      chat: true,
      // An old race may have had other values. Null asks for today's defaults.
      free_draws: null,
      lag_credit: null,
      series: { kind: "none" },
      knockout: false,
      teams: 0,
      generated_names: false,
      deal: seed === null ? { kind: "deck", deck, once: true } : { kind: "seed", seed, once: true },
    }),
  );
  navigate(`/r/${room.code}`);
}
