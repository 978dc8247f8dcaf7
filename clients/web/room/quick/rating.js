/** A player's own rating, and what one race did to it. */

import { FIRST_RATING, PROVISIONAL_RACES } from "../../constants.js";
import { client } from "../../session.js";
import { h } from "../../ui/dom.js";
import { number, ordinal, sentences, t } from "../../words.js";

/** @import {Race, Rating, RivalBot} from "../../../js/src/protocol.js" */

/** @param {number} by */
const signed = (by) => (by ? number(by, { signDisplay: "always" }).replace("-", "−") : "±0");

/** @param {RivalBot[]} rivals */
function againstBots(rivals) {
  const told = [true, false].flatMap((isBeaten) => {
    const bots = rivals
      .filter(({ beaten }) => beaten === isBeaten)
      .map(({ strength, rating }) => `${t(`names.${strength}`)} (${rating})`);
    return bots.length
      ? t(isBeaten ? "rating.againstBots.beaten" : "rating.againstBots.lostTo", { bots })
      : [];
  });
  return sentences(t("rating.againstBots.how"), ...told);
}

/** @param {Pick<Rating, "races" | "place">} rating */
export function standingOf({ races, place }) {
  if (!races) return t("rating.unrated");
  if (races < PROVISIONAL_RACES)
    return t("rating.provisional", { races, count: PROVISIONAL_RACES });
  return place ? t("rating.place", { place: ordinal(place) }) : t("rating.races", { count: races });
}

/** @param {number} rating @param {number} [change] */
export const ratingFigure = (rating, change) =>
  h(
    "p",
    { class: "rating" },
    h("strong", {}, rating),
    " ",
    change !== undefined && h("span", { "data-sign": Math.sign(change) }, signed(change)),
  );

/**
 * For somebody who pressed Race again before they had read their results, or before there were any.
 * @param {Race["settings"]["game"]} game
 */
export function latestChange(game) {
  const line = h("p", { class: "quiet", hidden: true });
  client.getMyRating(game).then(
    ({ changes: [latest] }) => {
      line.hidden = !latest;
      if (!latest) return;
      const change = signed(latest.after - latest.before);
      line.append(t("rating.latest", { rating: String(latest.after), change }));
    },
    // The results of this race tell it too.
    () => {},
  );
  return line;
}

/** @param {Race} race */
export async function ratingChange({ id, settings: { game } }) {
  const { changes, races, place } = await client.getMyRating(game);
  // The player may have raced again since, and come back to these results.
  const at = changes.findIndex(({ race }) => race === id);
  if (at < 0) return [];
  const { before, after, bots, stayed, run_kept } = changes[at];
  const racesSince = changes.slice(0, at).filter((later) => later.stayed !== "never_seen").length;
  const standing = standingOf({ races: races - racesSince, place: racesSince ? null : place });
  const earlier = changes[at + 1];
  return [
    h(
      "div",
      { class: "rated" },
      ratingFigure(after, after - before),
      h("small", {}, standing),
      h("a", { href: `/ratings/${game}` }, t("rating.leaderboard")),
    ),
    earlier &&
      h("small", {}, t("rating.earlier", { change: signed(earlier.after - earlier.before) })),
    bots.length > 0 && h("p", {}, againstBots(bots)),
    stayed && h("p", {}, t(`rating.stayed.${stayed}`)),
    !stayed &&
      races - racesSince === 1 &&
      h("small", {}, t("rating.firstRace", { rating: String(FIRST_RATING) })),
    h("small", {}, t(run_kept ? "quick.run.kept" : "quick.run.notKept")),
  ];
}
