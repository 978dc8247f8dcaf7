/** What an event's page and its big screen both show: the countdown, the table and the podium. */

import { myId } from "../../session.js";
import { h, write } from "../../ui/dom.js";
import { clock, dotted } from "../../ui/format.js";
import { podiumOf, racerNote, scoreTable } from "../../ui/people.js";
import { eventWords as text } from "../../words/event.js";

/** @import {Event, EventStanding} from "../../../js/src/protocol.js" */
/** @import {Child} from "../../ui/dom.js" */

/** @param {Event} event */
export const hasScores = ({ standings }) => Boolean(standings[0]?.place);

/** How many places somebody gained in the latest round. @param {EventStanding} standing */
export const gain = ({ place, previous_place }) =>
  place && previous_place ? previous_place - place : 0;

/** A colour that stays with a player as their place changes. @param {EventStanding} standing */
const colourOf = ({ player }) => [...player].reduce((sum, each) => sum + each.charCodeAt(0), 0) % 8;

/** What is happening, and until when. @param {Event} event @param {number} now @returns {[string, number?]} */
function stageOf(event, now) {
  if (event.over && event.cancelled)
    return [event.schedule.length ? text.cutShort : text.cancelled];
  if (event.over) return [hasScores(event) ? text.over : text.empty];
  const round = event.schedule.find(({ scored, ends_at }) => !scored && now < ends_at);
  if (!round) return [text.addingUp];
  return now < round.starts_at
    ? [text.startsIn(round.number, event.rounds), round.starts_at]
    : [text.endsIn(round.number, event.rounds), round.ends_at];
}

/** @param {import("./feed.js").Feed} feed @param {AbortSignal} signal */
export function countdown(feed, signal) {
  const [label, time] = [h("span"), h("strong")];
  function tick() {
    const [stage, until] = stageOf(feed.event, feed.now());
    const left = until ? until - feed.now() + 999 : 0;
    const [hours, minutes] = [Math.floor(left / 3_600_000), Math.floor(left / 60_000) % 60];
    write(label, stage);
    write(time, hours ? text.longWait(hours, minutes) : until ? clock(left) : "");
  }
  const timer = setInterval(tick, 250);
  signal.addEventListener("abort", () => clearInterval(timer));
  feed.watch(tick);
  return h("p", { class: "event-clock", role: "timer" }, label, time);
}

/**
 * @param {EventStanding[]} standings
 * @param {{footnote?: (standing: EventStanding) => Child, tool?: (standing: EventStanding) => Child}} [extras]
 */
export function standingsTable(standings, { footnote, tool } = {}) {
  const rows = standings.map((standing) => {
    const [{ place, points, cleared }, by] = [standing, gain(standing)];
    return {
      ...standing,
      index: colourOf(standing),
      place: place ?? "–",
      note: dotted(by && text.moved(by), cleared && text.cleared(cleared), racerNote(standing)),
      footnote: footnote?.(standing),
      cells: [h("span", {}, place ? points : "–", tool?.(standing))],
    };
  });
  return scoreTable(text.columns, rows, myId());
}

/** @param {Event} event */
export function podium({ standings }) {
  const placed = standings.flatMap(({ place, ...rest }, at) =>
    place ? { ...rest, place, index: colourOf(standings[at]) } : [],
  );
  return podiumOf(placed, ({ points }) => [text.points(points)]);
}
