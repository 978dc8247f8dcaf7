/** A line about what this player's ghosts have done since they were last told. */

import { asViewer, client } from "../../session.js";
import { fill, h } from "../../ui/dom.js";
import { watchSight } from "../../ui/sight.js";
import { ordinal, sentences, spaced, t } from "../../words.js";
import { ghostNewsReadUntil, noteGhostNewsRead } from "../quick_race.js";

/** @import {Outing} from "../../../js/src/protocol.js" */

const ALL_KEPT = { offset: 0, limit: 100 };

/** How a ghost did against the people who met it. @param {Outing[]} outings */
export function ghostTally(outings) {
  const count = outings.reduce((sum, { people }) => sum + people, 0);
  const beaten = outings.reduce((sum, { people_beaten }) => sum + people_beaten, 0);
  if (count === 1)
    return t(beaten ? "outings.beaten.theOnlyPlayer" : "outings.beaten.notTheOnlyPlayer");
  return t(beaten ? "outings.beaten.some" : "outings.beaten.none", { beaten, count });
}

/** @param {Outing[]} outings */
function newsOf(outings) {
  const [{ place, racers }] = outings;
  if (outings.length === 1) return t("outings.news.oneRace", { place: ordinal(place), racers });
  return sentences(t("outings.news.races", { count: outings.length }), ghostTally(outings));
}

/** @param {HTMLElement} line It stays hidden if there is no news, or no answer. */
export async function showGhostNews(line) {
  const answer = await asViewer(() => client.getOutings(ALL_KEPT)).catch(() => null);
  const since = ghostNewsReadUntil() ?? 0;
  const news = answer?.outings.filter(({ ended_at }) => ended_at > since) ?? [];
  if (!news.length || !line.isConnected) return;
  fill(line, spaced(newsOf(news)), h("a", { href: "/me" }, t("outings.more")));
  line.hidden = false;
  const latest = Math.max(...news.map(({ ended_at }) => ended_at));
  watchSight(line, (isInSight) => isInSight && noteGhostNewsRead(latest));
}
