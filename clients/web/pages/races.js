/** The races that a room has held, latest first. */

import { GAMES } from "../games/catalog.js";
import { contestName } from "../games/summary.js";
import { isVoid, justOut } from "../room/contest/contest_state.js";
import { teamName, teamResultsTable } from "../room/contest/teams.js";
import { keepSeat } from "../room/keep_seat.js";
import { withCredits } from "../room/results/finishers.js";
import { aloneVerdict, resultsTable } from "../room/results/podium.js";
import { myId, visitor } from "../session.js";
import { framed, titleBar } from "../shell/frame.js";
import { linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { dotted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { quiet, stack } from "../ui/layout.js";
import { FIRST_PAGE, pager } from "../ui/pager.js";
import { listed, moment, named, t } from "../words.js";

/** @import {FinishedRace, PageQuery, RoomRaces, Series} from "../../js/src/protocol.js" */

/** Empty until the series is decided. @param {Series} series */
function championOf({ table, champion, champion_team }) {
  if (champion_team) return t(`races.championTeam.${champion_team}`);
  const row = table.find(({ player }) => player === champion);
  return row ? t("races.champion", { name: named(row.name) }) : "";
}

/** @param {FinishedRace} race */
function verdictOf({ results, team_results, called_off }) {
  if (called_off) return t("results.calledOff");
  if (isVoid(results)) return t("knockout.void");
  if (results.length === 1) return aloneVerdict(results[0]);
  const teams = team_results.filter(({ place }) => place === 1);
  const names = teams.length
    ? teams.map(({ team }) => teamName(team))
    : results.filter(({ place }) => place === 1).map(({ name }) => named(name));
  if (names.length > 3) return t("races.tiedForFirst", { count: names.length });
  return t("races.first", { names: listed(names) });
}

/**
 * @param {string} code
 * @param {FinishedRace} race
 * @param {string} champion Who went on to win its series, if anybody has.
 */
function raceCard(code, race, champion) {
  const { id, number, settings, series, results, team_results } = race;
  const finishers = withCredits(results).map((result, index) => ({ ...result, index }));
  const out = series ? justOut(series).map(({ name }) => named(name)) : [];
  const isEndedEarly = race.cut_short && !race.called_off;
  const when = dotted(
    moment(race.starts_at),
    GAMES[settings.game].title,
    isEndedEarly && t("races.endedEarly"),
  );
  const title = h("div", {}, h("h2", {}, t("races.race", { number })), h("small", {}, when));
  const props = { class: "small", "aria-label": t("races.replayOf", { number }), "data-key": id };
  const replay = linkButton(t("races.replay"), `/replay/${id}?room=${code}`, {
    icon: "play",
    ...props,
  });
  return h(
    "li",
    { class: "panel stack" },
    h("header", {}, title, replay),
    h("p", {}, h("strong", {}, verdictOf(race))),
    series &&
      h(
        "p",
        { class: "part-of row" },
        h("span", {}, t("races.partOf", { series: contestName(settings), race: series.races })),
        champion &&
          h("span", { class: championOf(series) ? "decider" : "" }, icon("trophy"), champion),
      ),
    h(
      "details",
      {},
      h("summary", {}, t("races.results", { count: results.length })),
      stack(
        out.length > 0 && quiet(t("races.out", { names: listed(out) })),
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

  const title = t("races.title", { code });
  const csv = { class: "small", download: `races-${code}.csv` };
  show(
    framed(
      "races",
      titleBar(
        title,
        linkButton(t("replay.back"), `/r/${code}`, { class: "small" }),
        first.total > 0 && linkButton(t("lobby.table"), `/r/${code}/table`, { class: "small" }),
        first.total > 0 && linkButton(t("races.download"), `/r/${code}/races.csv`, csv),
      ),
      first.total
        ? pager(first, load, list)
        : h(
            "section",
            { class: "panel stack centred" },
            h("h2", {}, t("races.empty")),
            quiet(t("races.emptyHow")),
          ),
      first.total > 0 && h("small", { class: "centred" }, t("races.kept")),
    ),
    title,
  );
}
