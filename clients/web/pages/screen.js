/** A room on a big screen, for a party or a class. It only watches. */

import { GAMES } from "../games/catalog.js";
import { countdown, raceClock } from "../room/clocks.js";
import { follow } from "../room/follow.js";
import { outcome } from "../room/outcome.js";
import { seatRow } from "../room/seats.js";
import { crowning, seriesPanel } from "../room/series.js";
import { standings } from "../room/standings.js";
import { visitor } from "../session.js";
import { heading } from "../shell/frame.js";
import { qrCode, reachWarning, watchSharedOrigin } from "../shell/sharing.js";
import { h, redraw, set } from "../ui/dom.js";
import { spacedCode } from "../ui/format.js";
import { loadStyles } from "../ui/load.js";
import { confetti } from "../ui/motion.js";
import { colourIndex, standInLabel } from "../ui/people.js";
import { words } from "../words/common.js";
import { resultWords } from "../words/results.js";

/** @import {Race, Room} from "../../js/src/protocol.js" */
/** @import {Game} from "../games/game.js" */

const SERIES_ROWS = 12;
const RACERS_NAMED = 12;
/** A podium has the screen for at least this long. */
const PODIUM_MS = 10_000;

/** Whether people are gathering for the race after this one. @param {Room} room @param {Race} race */
const isGathering = ({ players }, { racers }) =>
  players.some(
    ({ id, connected, sitting_out, ready, strength }) =>
      connected && !sitting_out && ((ready && !strength) || !racers.some((each) => each.id === id)),
  );

/**
 * Columns and rows for a list that must fill the screen and never scroll.
 * @param {number} count
 */
function gridFor(count) {
  const columns = count > 42 ? 4 : count > 20 ? 3 : count > 8 ? 2 : 1;
  return { "--columns": columns, "--rows": Math.max(6, Math.ceil(count / columns)) };
}

/**
 * The series' table, in smaller type if long names or a play-off would push its end off the screen.
 * @param {import("../sdk.js").Connection} connection
 */
function fittedSeries(connection) {
  const { element, update } = seriesPanel(connection, SERIES_ROWS);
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
  await loadStyles("screen");
  const connection = await visitor.spectate(code);
  const text = resultWords.screen;

  const invitation = h("section", {
    class: "join stack centred",
    hidden: Boolean(connection.room.quick),
  });
  watchSharedOrigin(connection, visit.signal, (shared) =>
    redraw(invitation, shared, () => [
      shared.isPrivate ? reachWarning(shared) : qrCode(shared.origin, connection.room.code),
      h("p", {}, text.joinAt(shared.origin.replace(/^\w+:\/\//, ""))),
      h("p", { class: "code" }, spacedCode(connection.room.code)),
    ]),
  );

  function lobby() {
    const list = h("ul", { class: "people" });
    const series = fittedSeries(connection);
    const element = h(
      "main",
      { class: "screen felt waiting" },
      h("header", {}, heading(words.name)),
      invitation,
      h("div", { class: "crowd" }, list),
      series.element,
    );
    const update = () => {
      const { players } = connection.room;
      series.update();
      set(list, gridFor(players.length));
      redraw(list, players, () =>
        players.map((seat) => seatRow(connection, seat, colourIndex(connection.room, seat.id))),
      );
    };
    return { element, update };
  }

  /** @param {Race} race @param {Game} game */
  function racing(race, game) {
    const ranking = standings(connection, game);
    const top = h(
      "header",
      {},
      heading(GAMES[race.settings.game].title),
      h("dl", {}, raceClock(connection)),
    );
    const element = h(
      "main",
      { class: "screen felt" },
      top,
      invitation,
      h("div", { class: "crowd" }, ranking.element),
      countdown(connection),
    );
    const update = () => {
      const current = connection.room.race ?? race;
      set(ranking.element, gridFor(current.racers.length));
      ranking.update(current);
    };
    return { element, update, overhear: ranking.overhear };
  }

  /** @param {Race} race */
  function results(race) {
    const { finishers, hasWinner, title, lastRace, remarks, stand } = outcome(connection, race);
    const others = hasWinner && !lastRace ? finishers.slice(3) : [];
    const rest = others
      .slice(0, RACERS_NAMED - 3)
      .map((each) =>
        h(
          "li",
          {},
          h("strong", {}, each.place),
          " ",
          h("bdi", {}, each.name),
          standInLabel(each) && ` · ${standInLabel(each)}`,
        ),
      );
    const unseen = others.length - rest.length;
    const series = fittedSeries(connection);
    if (hasWinner) confetti();
    const stage = h(
      "div",
      { class: "crowd ceremony" },
      crowning(connection),
      remarks[0],
      stand,
      lastRace && h("p", {}, lastRace),
      h(
        "ol",
        { class: "also-ran" },
        ...rest,
        unseen > 0 && h("li", {}, resultWords.series.more(unseen)),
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

  /** The race whose podium is still owed its time, and the race whose podium has made way. */
  let [fresh, dismissed] = ["", ""];
  let timer = 0;
  const rethink = follow(visit, connection, () => {
    const { room } = connection;
    const { race, phase, series } = room;
    if (!race || phase === "lobby") return ["lobby", lobby];
    if (phase !== "results") {
      clearTimeout(timer);
      [fresh, dismissed, timer] = [race.id, "", 0];
      return [race.id, (game) => racing(race, game)];
    }
    if (fresh === race.id) {
      timer ||= setTimeout(() => {
        fresh = "";
        rethink();
      }, PODIUM_MS);
    } else if (!room.quick && isGathering(room, race)) dismissed = race.id;
    if (dismissed === race.id) return ["lobby", lobby];
    return [`results ${race.id} ${series?.champion}`, () => results(race)];
  });
  addEventListener("resize", rethink, { signal: visit.signal });
}
