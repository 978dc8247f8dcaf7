import { client } from "../../session.js";
import { fetched } from "../../shell/fetched.js";
import { framed, heading } from "../../shell/frame.js";
import { recoveryOffer } from "../../shell/recovery.js";
import { sharedOrigin } from "../../shell/sharing.js";
import { button, linkButton } from "../../ui/buttons.js";
import { fill, h, redraw } from "../../ui/dom.js";
import { panel, row, twoColumns } from "../../ui/layout.js";
import { messagesIn, t } from "../../words.js";
import { chatPanel } from "../chat/chat.js";
import { asRun, isDecided } from "../contest/contest_state.js";
import { championBanner, seriesPanel } from "../contest/series.js";
import { ownStatus } from "../contest/status.js";
import { teamResultsTable } from "../contest/teams.js";
import { nextRaceBar } from "../lobby/next_race.js";
import { analysisView, slipFigure, verdictOn } from "./analysis.js";
import { chart } from "./chart.js";
import { dealPanel } from "./deal_panel.js";
import { celebrate, outcome } from "./outcome.js";
import { resultsTable } from "./podium.js";

/** @import {Race} from "../../../js/src/protocol.js" */
/** @import {Game} from "../../games/game.js" */
/** @import {Connection} from "../../sdk.js" */

/** The keyboard's way past the whole page, to the bar at its foot. @param {HTMLElement} bar */
export function skipTo(bar) {
  const skip = () => /** @type {HTMLElement | null} */ (bar.querySelector(".row > *"))?.focus();
  return button(t("results.toNextRace"), skip, { class: "small skip" });
}

/**
 * @param {Connection} connection
 * @param {Race} race
 * @param {Game} game
 * @param {() => void} toLobby
 */
export function resultsView(connection, race, game, toLobby) {
  const { you } = connection;
  const { finishers, hasWinner, isSoloLoss } = outcome(connection, race);
  const own = finishers.find(({ player }) => player === you);
  const hasWon = hasWinner && own?.place === 1;
  // A racer who cleared the board heard this sound then.
  if (hasWinner) celebrate(race, hasWon && own.status !== "won");

  const firstAsked = client.getReplay(race.id);
  const getReplay = () => firstAsked.catch(() => client.getReplay(race.id));
  const firstAnalysed = client.getAnalysis(race.id);
  const deal = h("div", { class: "fetched" });
  const story = fetched(async () => {
    const [replay, { origin }] = await Promise.all([getReplay(), sharedOrigin()]);
    // The deal's buttons come under the solver's verdict, which would push them down.
    Promise.allSettled([firstAnalysed]).then(() => fill(deal, dealPanel(replay, origin)));
    return [chart(replay, game, you)];
  }, messagesIn("results.fetching"));
  const replayLink = `/replay/${race.id}?room=${connection.room.code}`;
  let tries = 0;
  const verdict = fetched(async () => {
    const [analysis, replay] = await Promise.all([
      tries++ ? client.getAnalysis(race.id) : firstAnalysed,
      getReplay().catch(() => null),
    ]);
    const figure = replay && slipFigure(analysis, replay, game, you);
    return [analysisView(analysis, `${replayLink}&line`, own && verdictOn(analysis, own), figure)];
  }, messagesIn("analysis.fetching"));

  const parts = [
    chatPanel(connection),
    nextRaceBar(connection, true),
    seriesPanel(connection, undefined, true),
    ownStatus(connection),
  ];
  const [chat, next, series, part] = parts.map((each) => each.element);
  const [crown, title, lastRace] = [h("div", { class: "fetched" }), heading(), h("h2")];
  const stage = h("div", { class: "stack fetched" });
  const links = row(
    linkButton(t("results.replay"), replayLink, { icon: "play", class: "small" }),
    button(t("results.toLobby"), toLobby, { icon: "sliders", class: "small" }),
    // A phone has room for one more link, and each of these pages leads to the other.
    connection.room.settings.title
      ? linkButton(t("lobby.table"), `/r/${connection.room.code}/table`, { class: "small" })
      : linkButton(t("lobby.races"), `/r/${connection.room.code}/races`, { class: "small" }),
  );
  links.classList.add("onward");
  const offer = own && recoveryOffer(race.id, hasWon);
  // The verdict comes late, so it leads only if there is no offer or chat beneath it.
  const verdictLeads = isSoloLoss && !offer && race.settings.max_players === 1;
  const headline = h(
    "section",
    { class: `panel felt stack centred${isSoloLoss ? " lost" : ""}` },
    title,
    skipTo(next),
    race.cut_short &&
      h("p", {}, t(race.called_off ? "results.cutShortAndCalledOff" : "results.cutShort")),
    stage,
    isSoloLoss && links,
    verdictLeads && verdict,
  );
  const tables = panel(
    lastRace,
    race.team_results.length > 0 && teamResultsTable(race.team_results, own?.team),
    ...resultsTable(finishers, race.settings, you),
  );
  const review = panel(
    h("h2", {}, t("results.chart")),
    h("div", { class: "story" }, story),
    !verdictLeads && verdict,
  );
  // What arrives late comes after the buttons, so that it moves none from under a finger.
  const columns = twoColumns(
    [headline, !isSoloLoss && links, offer, series, tables, chat],
    [review, deal],
  );
  const element = framed("results", crown, part, columns, next);

  /** The host can still change who is champion, by removing a player. */
  function showOutcome() {
    const { settings, ended_series } = connection.room;
    const { series } = asRun(connection.room);
    const state = race.settings.knockout
      ? [series?.table, settings.knockout, Boolean(ended_series)]
      : isDecided(series) && series?.table;
    redraw(stage, state, () => {
      const shown = outcome(connection, race);
      fill(crown, championBanner(connection));
      fill(title, shown.title);
      fill(lastRace, shown.lastRace);
      return [shown.news, ...shown.remarks, shown.stand];
    });
  }
  showOutcome();

  function update() {
    showOutcome();
    for (const each of parts) each.update();
  }
  return { element, update };
}
