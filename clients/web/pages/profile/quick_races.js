/** The panels of a player's quick races: their ratings, and how their ghosts did. */

import { GAMES } from "../../games/catalog.js";
import { ghostTally } from "../../room/quick/ghost_news.js";
import { ratingFigure, standingOf } from "../../room/quick/rating.js";
import { noteGhostNewsRead } from "../../room/quick_race.js";
import { client } from "../../session.js";
import { axis, plot } from "../../ui/chart.js";
import { h, svg } from "../../ui/dom.js";
import { dotted } from "../../ui/format.js";
import { titledPanel } from "../../ui/layout.js";
import { moment, ordinal, t } from "../../words.js";
import { listPanel } from "./career.js";

/** @import {Outing, Outings, Rating} from "../../../js/src/protocol.js" */

/** The chart's scale is in whole steps of this, so that a small change does not look a great one. */
const SCALE_STEP = 50;

/** @param {Rating["changes"]} changes Latest first, and at least one. */
function curve(changes) {
  const inOrder = [...changes].reverse();
  const ratings = [inOrder[0].before, ...inOrder.map(({ after }) => after)];
  const range = [Math.min(...ratings), Math.max(...ratings)];
  const low = Math.floor((range[0] - 1) / SCALE_STEP) * SCALE_STEP;
  const high = Math.ceil((range[1] + 1) / SCALE_STEP) * SCALE_STEP;
  const points = ratings.map(
    (rating, index) =>
      `${(index / changes.length) * 100} ${((high - rating) / (high - low)) * 100}`,
  );
  const line = svg("path", { class: "you", d: `M${points.join("L")}` });
  const marks = axis("y", [high, (high + low) / 2, low]);
  // Like a year, a rating has no thousands separator.
  const [first, last, lowest, highest] = [ratings[0], changes[0].after, ...range].map(String);
  const label = t("rating.curve", { count: changes.length, first, last, lowest, highest });
  return h("div", { class: "chart curve" }, marks, plot(label, line));
}

/** @param {Rating} rating */
function ratingCard(rating) {
  const { game, races, changes } = rating;
  const { title } = GAMES[game];
  return h(
    "div",
    { class: "record" },
    h("h3", {}, title),
    h(
      "div",
      { class: "rated" },
      races > 0 && ratingFigure(rating.rating),
      h("small", {}, standingOf(rating)),
      h(
        "a",
        { href: `/ratings/${game}`, "aria-label": t("rating.leaderboardOf", { game: title }) },
        t("rating.leaderboard"),
      ),
    ),
    changes.length > 0 && curve(changes),
  );
}

/** @param {Rating[]} ratings */
export const ratingsPanel = (ratings) =>
  titledPanel(t("leaderboard.title"), ...ratings.map(ratingCard));

/** @param {Outing} outing */
function outingRow(outing) {
  const place = t("outings.placed", { place: ordinal(outing.place), racers: outing.racers });
  return h(
    "li",
    {},
    h(
      "span",
      { class: "who" },
      h("strong", {}, dotted(GAMES[outing.game].title, place)),
      h("small", {}, ghostTally([outing])),
      h("small", {}, moment(outing.ended_at)),
    ),
  );
}

/** @param {Outings} first */
export function outingsPanel(first) {
  noteGhostNewsRead(Math.max(0, ...first.outings.map(({ ended_at }) => ended_at)));
  const list = listPanel(
    t("outings.title"),
    t("outings.none"),
    first,
    (page) => client.getOutings(page),
    ({ outings }) => outings.map(outingRow),
  );
  if (first.total) list.append(h("small", {}, t("outings.unrated")));
  return list;
}
