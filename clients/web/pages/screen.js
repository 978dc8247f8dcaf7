/** A room on a big screen, for a party or a class. It only watches. */

import { GAMES } from "../games/catalog.js";
import { countdown, raceClock } from "../room/clocks.js";
import { follow } from "../room/follow.js";
import { finishersIn, photoFinishes, podium } from "../room/podium.js";
import { seatRow } from "../room/seats.js";
import { crowning, seriesPanel } from "../room/series.js";
import { standings } from "../room/standings.js";
import { visitor } from "../session.js";
import { heading } from "../shell/frame.js";
import { privateWarning, qrCode, sharedOrigin } from "../shell/sharing.js";
import { h, redraw, set } from "../ui/dom.js";
import { spacedCode } from "../ui/format.js";
import { confetti } from "../ui/motion.js";
import { words } from "../words/common.js";
import { resultWords } from "../words/results.js";

/** @import {Race} from "../../js/src/protocol.js" */
/** @import {Game} from "../games/game.js" */

const SERIES_ROWS = 8;

/**
 * Columns and rows for a list that must fill the screen and never scroll.
 * @param {number} count
 */
function gridFor(count) {
  const columns = count > 42 ? 4 : count > 20 ? 3 : count > 8 ? 2 : 1;
  return { "--columns": columns, "--rows": Math.max(6, Math.ceil(count / columns)) };
}

/** @type {import("../router.js").Page} */
export async function page(visit, code) {
  const [connection, { origin, isPrivate }] = await Promise.all([
    visitor.spectate(code),
    sharedOrigin(),
  ]);
  const text = resultWords.screen;

  const invitation = () =>
    h(
      "section",
      { class: "join stack centred" },
      isPrivate ? privateWarning() : qrCode(origin, connection.room.code),
      h("p", {}, text.joinAt(origin.replace(/^\w+:\/\//, ""))),
      h("p", { class: "code" }, spacedCode(connection.room.code)),
    );

  function lobby() {
    const list = h("ul", { class: "people" });
    const series = seriesPanel(connection, SERIES_ROWS);
    const element = h(
      "main",
      { class: "screen felt waiting" },
      h("header", {}, heading(words.name)),
      invitation(),
      h("div", { class: "crowd" }, list),
      series.element,
    );
    const update = () => {
      const { players } = connection.room;
      series.update();
      set(list, gridFor(players.length));
      redraw(list, players, () => players.map((seat, index) => seatRow(connection, seat, index)));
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
      invitation(),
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
  function results({ settings, called_off }) {
    const finishers = finishersIn(connection);
    const names = finishers.filter(({ place }) => place === 1).map(({ name }) => name);
    const rest = finishers
      .slice(3, 12)
      .map(({ place, name }) => h("li", {}, h("strong", {}, place), " ", h("bdi", {}, name)));
    const series = seriesPanel(connection, SERIES_ROWS);
    if (!called_off) confetti();
    const stage = h(
      "div",
      { class: "crowd ceremony" },
      crowning(connection),
      ...photoFinishes(finishers, settings).slice(0, 1),
      podium(finishers, settings),
      h("ol", { class: "also-ran" }, ...rest),
    );
    const element = h(
      "main",
      { class: "screen felt" },
      h(
        "header",
        {},
        heading(
          called_off ? resultWords.results.calledOff : resultWords.results.winners(names, false),
        ),
      ),
      invitation(),
      stage,
      series.element,
    );
    return { element, update: series.update };
  }

  follow(visit, connection, () => {
    const { race, phase } = connection.room;
    if (!race || phase === "lobby") return ["lobby", lobby];
    if (phase === "results") return [`results ${race.id}`, () => results(race)];
    return [race.id, (game) => racing(race, game)];
  });
}
