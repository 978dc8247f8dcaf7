/**
 * A room on a big screen, for a party or a class. It only watches.
 * With `?stream` it has a clear background, and nothing by which a viewer could join.
 */

import { GAMES } from "../games/catalog.js";
import { asRun, roundOf } from "../room/contest/contest_state.js";
import { championBanner, seriesPanel } from "../room/contest/series.js";
import { liveStatus } from "../room/contest/status.js";
import { teamSizes } from "../room/contest/teams.js";
import { follow } from "../room/follow.js";
import { seatRows } from "../room/lobby/seats.js";
import { countdown, raceClock } from "../room/race/clocks.js";
import { standings } from "../room/race/standings.js";
import { clockMs } from "../room/results/finishers.js";
import { celebrate, outcome } from "../room/results/outcome.js";
import { liveBoards } from "../room/watching/live_boards.js";
import { isCloseFinish, leaders, watchable } from "../room/watching/whom_to_watch.js";
import { asViewer, client, visitor } from "../session.js";
import { heading } from "../shell/frame.js";
import { qrCode, reachWarning, watchSharedOrigin } from "../shell/sharing.js";
import { linkButton } from "../ui/buttons.js";
import { h, redraw, set, write } from "../ui/dom.js";
import { spacedCode } from "../ui/format.js";
import { standInLabel, teamMark } from "../ui/people.js";
import { measure, shownName, t } from "../words.js";

/** @import {Race, Room} from "../../js/src/protocol.js" */
/** @import {Game} from "../games/game.js" */

const SERIES_ROWS = 12;
const RACERS_NAMED = 12;
/** A podium has the screen for at least this long. */
const PODIUM_MS = 10_000;
const MOST_BOARDS = 4;
/** The same boards stay for at least this long, however often the lead changes. */
const BOARDS_MS = 2500;
const PHOTO_FINISH_MS = 2000;

/** A remark, if the first two cleared their boards at nearly the same time. @param {Race} race */
function photoFinish({ results, settings }) {
  const [first, second] = results ?? [];
  if (settings.scoring !== "time" || second?.status !== "won" || second.unranked) return null;
  const ms = clockMs(second) - second.credit_ms - (clockMs(first) - first.credit_ms);
  const told = t("screen.photoFinish", { margin: measure(ms / 1000, "second") });
  return ms > 0 && ms <= PHOTO_FINISH_MS && h("p", { class: "photo-finish" }, told);
}

/** Whether people are gathering for the race after this one. @param {Room} room @param {Race} race */
const isGathering = ({ players }, { racers }) =>
  players.some(
    ({ id, connected, sitting_out, ready, strength }) =>
      connected && !sitting_out && ((ready && !strength) || !racers.some((each) => each.id === id)),
  );

/** A finished race as its series counts it: without removed racers. @param {Room} room @param {Race} race */
function withoutRemoved({ removed }, race) {
  const kept = race.results?.filter(({ player }) => !removed.includes(player)) ?? [];
  const placeAmongKept = (/** @type {number} */ place) =>
    1 + kept.filter((r) => r.place < place).length;
  return { ...race, results: kept.map((each) => ({ ...each, place: placeAmongKept(each.place) })) };
}

/**
 * Columns and rows for a list that must fill the screen and never scroll.
 * @param {number} count
 */
function gridFor(count) {
  const columns = count > 42 ? 4 : count > 20 ? 3 : count > 8 ? 2 : 1;
  return { "--columns": columns, "--rows": Math.max(6, Math.ceil(count / columns)) };
}

/** Columns and rows for the unranked racers, who are listed under the two finalists. @param {number} count */
function gridUnderFinal(count) {
  const columns = count > 34 ? 4 : 3;
  return { "--columns": columns, "--rows": Math.max(4, Math.ceil((count - 2) / columns)) };
}

/**
 * The series' table, in smaller type if long names or a play-off would push its end off the screen.
 * @param {import("../sdk.js").Connection} connection
 */
function fittedSeries(connection, isAsRun = false) {
  const { element, update } = seriesPanel(connection, SERIES_ROWS, isAsRun);
  const overflows = () => element.getBoundingClientRect().bottom > innerHeight * 0.98;
  function fit() {
    for (let percent = 100; percent >= 50; percent -= 5) {
      set(element, { "--fit": percent / 100 });
      if (!overflows()) return;
    }
  }
  return {
    element,
    update() {
      update();
      fit();
    },
  };
}

/** @type {import("../router.js").Page} */
export async function page(visit, code) {
  const isStream = new URLSearchParams(location.search).has("stream");
  // With the token, a host who has only the big screen open counts as present, and stays host.
  const connection = await (isStream
    ? visitor.spectate(code)
    : asViewer(() => client.spectate(code, { withToken: true })));

  const [wayIn, noWayIn] = [h("div"), h("p")];
  const isSecret = isStream || Boolean(connection.room.quick || connection.room.heat);
  const invitation = h(
    "section",
    { class: "join stack centred", hidden: isSecret },
    wayIn,
    noWayIn,
  );
  if (!isSecret) {
    watchSharedOrigin(connection, visit.signal, (shared) =>
      redraw(wayIn, shared, () => [
        shared.isPrivate ? reachWarning(shared) : qrCode(shared.origin, connection.room.code),
        h("p", {}, t("screen.joinAt", { address: shared.origin.replace(/^\w+:\/\//, "") })),
        h("p", { class: "code" }, spacedCode(connection.room.code)),
      ]),
    );
  }

  function showInvitation() {
    const { locked, players, settings } = connection.room;
    const isClosed = locked || players.length >= settings.max_players;
    write(noWayIn, locked ? t("screen.locked") : t("screen.full"));
    [wayIn.hidden, noWayIn.hidden] = [isClosed, !isClosed];
  }

  function lobby() {
    const list = h("ul", { class: "people" });
    const series = fittedSeries(connection);
    const teams = teamSizes(connection);
    const toStream = !isStream && linkButton(t("screen.stream"), "?stream", { target: "_blank" });
    const title = set(heading(), { class: "room-title" });
    const element = h(
      "main",
      { class: "screen felt waiting" },
      h("header", {}, title, teams.element, toStream),
      invitation,
      h("div", { class: "crowd" }, list),
      series.element,
    );
    const update = () => {
      const { players, settings } = connection.room;
      write(title, settings.title || t("app.name"));
      series.update();
      teams.update();
      set(list, gridFor(players.length));
      redraw(list, [players, connection.room.series], () => seatRows(connection));
    };
    return { element, update };
  }

  /** @param {Race} race @param {Game} game @param {AbortSignal} signal */
  function racing(race, game, signal) {
    const boards = liveBoards(connection, game, signal);
    const cheer = h("p", { class: "cheer", role: "status" });
    /** @type {string[]} */
    let featured = [];
    let resting = 0;
    signal.addEventListener("abort", () => clearTimeout(resting));
    const status = liveStatus(connection);
    const ranking = standings(connection, game, status.show);
    const title = heading(connection.room.settings.title || GAMES[race.settings.game].title);
    title.classList.add("room-title");
    const top = h("header", {}, title, cheer, status.element, h("dl", {}, raceClock(connection)));
    const element = h(
      "main",
      { class: "screen felt" },
      top,
      invitation,
      h("div", { class: "crowd" }, ranking.element),
      boards.element,
      countdown(connection),
    );
    /** Chooses the leaders' boards, or in a close finish only the two that may win. */
    function feature() {
      const racers = watchable(connection);
      const isClose = isCloseFinish(racers, game, race.settings);
      const next = leaders(racers, isClose ? 2 : MOST_BOARDS, featured);
      if (String(next) === String(featured) && isClose === Boolean(cheer.textContent)) return;
      write(cheer, isClose ? t("screen.close") : "");
      featured = next;
      clearTimeout(resting);
      resting = setTimeout(() => {
        resting = 0;
        chooseAgain();
      }, BOARDS_MS);
    }
    const update = () => {
      const current = connection.room.race ?? race;
      const round = current.settings.knockout ? roundOf(connection.room) : null;
      if (round)
        write(
          title,
          t(round.isFinal ? "knockout.final" : "knockout.round", { number: round.number }),
        );
      const isStale = !resting || featured.some((id) => connection.room.removed.includes(id));
      if (connection.canWatch && isStale) feature();
      boards.show(current, connection.canWatch ? featured : []);
      const isDuel = Boolean(round?.isFinal && round.racing === 2 && boards.element.hidden);
      element.classList.toggle("final", isDuel);
      set(ranking.element, (isDuel ? gridUnderFinal : gridFor)(current.racers.length));
      ranking.update(current);
    };
    return { element, update, overhear: ranking.overhear };
  }

  /** @param {Race} race */
  function results(race) {
    const { finishers, hasWinner, title, lastRace, remarks, stand, news } = outcome(
      /** @type {typeof connection} */ ({
        room: { ...connection.room, race },
        progress: connection.progress,
      }),
      race,
    );
    // A podium of teams names no racer, so the list under it starts from first place.
    const onPodium = race.team_results.length ? 0 : 3;
    const others = hasWinner && !lastRace && !news ? finishers.slice(onPodium) : [];
    const rest = others
      .slice(0, RACERS_NAMED - 3)
      .map((each) =>
        h(
          "li",
          {},
          h("strong", {}, each.place),
          " ",
          each.team ? teamMark(each.team) : null,
          h("bdi", {}, shownName(each.name)),
          standInLabel(each) && ` · ${standInLabel(each)}`,
        ),
      );
    const unseen = others.length - rest.length;
    const series = fittedSeries(connection, true);
    if (hasWinner) celebrate(race);
    const stage = h(
      "div",
      { class: "crowd ceremony stack" },
      championBanner(connection),
      !news && remarks[0],
      stand,
      hasWinner && !lastRace && photoFinish(race),
      news,
      lastRace && h("p", {}, lastRace),
      h(
        "ol",
        { class: "also-ran row" },
        ...rest,
        unseen > 0 && h("li", {}, t("series.more", { count: unseen })),
      ),
    );
    const element = h(
      "main",
      { class: "screen felt" },
      h("header", {}, heading(title)),
      invitation,
      stage,
      series.element,
    );
    return { element, update: series.update };
  }

  /** The race whose podium must stay up for now, and the race whose podium the lobby has replaced. */
  let [fresh, dismissed] = ["", ""];
  let timer = 0;
  /** @type {typeof visit.show} */
  const show = (view) => visit.show(set(view, { "data-stream": isStream }));
  const chooseAgain = follow({ ...visit, show }, connection, () => {
    showInvitation();
    const { room } = connection;
    const { race, phase, series } = asRun(room);
    if (!race || phase === "lobby") return ["lobby", lobby];
    if (phase !== "results") {
      clearTimeout(timer);
      [fresh, dismissed, timer] = [race.id, "", 0];
      return [race.id, (game, signal) => racing(race, game, signal)];
    }
    if (fresh === race.id) {
      timer ||= setTimeout(() => {
        fresh = "";
        chooseAgain();
      }, PODIUM_MS);
    } else if (!room.quick && isGathering(room, race)) dismissed = race.id;
    const counted = withoutRemoved(room, race);
    if (dismissed === race.id || !counted.results.length) return ["lobby", lobby];
    // A removal, a deletion or a setting can still change these.
    const shown = [
      series?.champion,
      Boolean(room.ended_series),
      series?.table.length,
      counted.racers.map(({ name }) => name),
      counted.results.length,
    ];
    return [`results ${race.id} ${shown}`, () => results(counted)];
  });
  addEventListener("resize", chooseAgain, { signal: visit.signal });
}
