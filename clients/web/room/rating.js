/** A player's own rating, and what one race did to it. */

import { client } from "../session.js";
import { h } from "../ui/dom.js";
import { PROVISIONAL_RACES, quickWords } from "../words/quick.js";

/** @import {Race, Rating, Result} from "../../js/src/protocol.js" */

const text = quickWords.rating;

/** @param {Pick<Rating, "races" | "place">} rating */
export function standingOf({ races, place }) {
  if (!races) return text.unrated;
  if (races < PROVISIONAL_RACES) return text.provisional(races);
  return place ? text.place(place) : text.races(races);
}

/** @param {number} rating @param {number} [change] */
export const ratingFigure = (rating, change) =>
  h(
    "p",
    { class: "rating" },
    h("strong", {}, rating),
    " ",
    change !== undefined && h("span", { "data-sign": Math.sign(change) }, text.change(change)),
  );

/** @param {Race} race @param {Result} own */
export async function ratingChange({ id, settings: { game } }, own) {
  const { changes, races, place } = await client.getMyRating(game);
  // The player may have raced again since, and come back to these results.
  const racesSince = changes.findIndex(({ race }) => race === id);
  if (racesSince < 0) return [];
  const { before, after } = changes[racesSince];
  const whyNothing = own.too_fast ? text.tooFast : own.place === 1 && text.emptyWin;
  const standing = standingOf({ races: races - racesSince, place: racesSince ? null : place });
  return [
    h(
      "div",
      { class: "rated" },
      ratingFigure(after, after - before),
      h("small", {}, standing),
      h("a", { href: `/ratings/${game}` }, text.leaderboard),
    ),
    races - racesSince === 1 && h("small", {}, text.firstRace),
    after <= before && whyNothing && h("p", { class: "quiet" }, whyNothing),
  ];
}
