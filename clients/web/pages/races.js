/** The races that a room has held, latest first. */

import { GAMES } from "../games/catalog.js";
import { isVoid, justOut } from "../room/contest/contest_state.js";
import { teamResultsTable } from "../room/contest/teams.js";
import { keepSeat } from "../room/keep_seat.js";
import { withCredits } from "../room/results/finishers.js";
import { resultsTable } from "../room/results/podium.js";
import { myId, visitor } from "../session.js";
import { framed, titleBar } from "../shell/frame.js";
import { linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { dotted, moment } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { quiet, stack } from "../ui/layout.js";
import { FIRST_PAGE, pager } from "../ui/pager.js";
import { contestWords } from "../words/contest.js";
import { replayWords, racesWords as text } from "../words/replay.js";
import { resultWords } from "../words/results.js";
import { roomWords } from "../words/room.js";

/** @import {FinishedRace, PageQuery, RoomRaces, Series} from "../../js/src/protocol.js" */

/** Empty until the series is decided. @param {Series} series */
function championOf({ table, champion, champion_team }) {
  if (champion_team) return text.championTeam(contestWords.teams.name(champion_team));
  const row = table.find(({ player }) => player === champion);
  return row ? text.champion(row.name) : "";
}

/** @param {FinishedRace} race */
function verdictOf({ results, team_results, called_off }) {
  if (called_off) return resultWords.results.calledOff;
  if (isVoid(results)) return contestWords.knockout.void;
  if (results.length === 1)
    return resultWords.results.alone(results[0].name, results[0].status === "won");
  const teams = team_results.filter(({ place }) => place === 1);
  return text.first(
    teams.length
      ? teams.map(({ team }) => contestWords.teams.name(team))
      : results.filter(({ place }) => place === 1).map(({ name }) => name),
  );
}

/**
 * @param {string} code
 * @param {FinishedRace} race
 * @param {string} champion Who went on to win its series, if anybody has.
 */
function raceCard(code, race, champion) {
  const { id, number, settings, series, results, team_results } = race;
  const finishers = withCredits(results).map((result, index) => ({ ...result, index }));
  const out = series ? justOut(series).map(({ name }) => name) : [];
  const isEndedEarly = race.cut_short && !race.called_off;
  const when = dotted(
    moment(race.starts_at),
    GAMES[settings.game].title,
    isEndedEarly && text.endedEarly,
  );
  const title = h("div", {}, h("h2", {}, text.race(number)), h("small", {}, when));
  const props = { class: "small", "aria-label": text.replayOf(number), "data-key": id };
  const replay = linkButton(text.replay, `/replay/${id}?room=${code}`, { icon: "play", ...props });
  return h(
    "li",
    { class: "panel stack" },
    h("header", {}, title, replay),
    h("p", {}, h("strong", {}, verdictOf(race))),
    series &&
      h(
        "p",
        { class: "part-of row" },
        h("span", {}, text.partOf(roomWords.series.contest(settings), series.races)),
        champion &&
          h("span", { class: championOf(series) ? "decider" : "" }, icon("trophy"), champion),
      ),
    h(
      "details",
      {},
      h("summary", {}, text.results(results.length)),
      stack(
        out.length > 0 && quiet(text.out(out)),
        team_results.length > 0 && teamResultsTable(team_results),
        ...resultsTable(finishers, settings, myId()),
      ),
    ),
  );
}

/** @type {import("../router.js").Page} */
export async function page({ show, signal }, typed) {
  /** @param {PageQuery} query */
  const load = (query) => visitor.getRoomRaces(typed, query);
  const [{ code }, first] = await Promise.all([visitor.getRoom(typed), load(FIRST_PAGE)]);
  keepSeat(code, signal, () => {}).catch(() => {});

  /** By series id. The list is latest first, so a deciding race is read before the rest of its series. */
  const champions = new Map();
  /** @param {RoomRaces} page */
  function list({ races }) {
    for (const { series } of races)
      if (series?.id && championOf(series)) champions.set(series.id, championOf(series));
    const cards = races.map((race) => raceCard(code, race, champions.get(race.series?.id) ?? ""));
    return h("ol", { class: "stack" }, ...cards);
  }

  const title = text.title(code);
  const csv = { class: "small", download: `races-${code}.csv` };
  show(
    framed(
      "races",
      titleBar(
        title,
        linkButton(replayWords.replay.back, `/r/${code}`, { class: "small" }),
        first.total > 0 &&
          linkButton(roomWords.lobby.table, `/r/${code}/table`, { class: "small" }),
        first.total > 0 && linkButton(text.download, `/r/${code}/races.csv`, csv),
      ),
      first.total
        ? pager(first, load, list)
        : h(
            "section",
            { class: "panel stack centred" },
            h("h2", {}, text.empty),
            quiet(text.emptyHow),
          ),
      first.total > 0 && h("small", { class: "centred" }, text.kept),
    ),
    title,
  );
}
