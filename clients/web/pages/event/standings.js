/** What an event's page and its big screen both show: the countdown, the table and the podium. */

import { myId } from "../../session.js";
import { h, write } from "../../ui/dom.js";
import { clock, dotted } from "../../ui/format.js";
import { podiumOf, racerNote, scoreTable } from "../../ui/people.js";
import { measure, messagesIn, number, t } from "../../words.js";

/** @import {Event, EventStanding} from "../../../js/src/protocol.js" */
/** @import {Child} from "../../ui/dom.js" */

/** @param {Event} event */
export const hasScores = ({ standings }) => Boolean(standings[0]?.place);

/** How far the latest round moved somebody, or "" if it did not. @param {EventStanding} standing */
export function movement({ place, previous_place }) {
  const by = place && previous_place ? previous_place - place : 0;
  return by ? t(by > 0 ? "event.movedUp" : "event.movedDown", { count: Math.abs(by) }) : "";
}

/** A colour that stays with a player as their place changes. @param {EventStanding} standing */
const colourOf = ({ player }) => [...player].reduce((sum, each) => sum + each.charCodeAt(0), 0) % 8;

/** What is happening, and until when. @param {Event} event @param {number} now @returns {[string, number?]} */
function stageOf(event, now) {
  if (event.over && event.cancelled)
    return [t(event.schedule.length ? "event.cutShort" : "event.cancelled")];
  if (event.over) return [hasScores(event) ? t("event.over") : t("event.empty")];
  const round = event.schedule.find(({ scored, ends_at }) => !scored && now < ends_at);
  if (!round) return [t("event.addingUp")];
  const which = { round: round.number, rounds: event.rounds };
  if (now >= round.starts_at) return [t("event.endsIn", which), round.ends_at];
  return [t(round.number > 1 ? "event.startsIn" : "event.firstStartsIn", which), round.starts_at];
}

/** @param {number} hours @param {number} minutes */
const longWait = (hours, minutes) =>
  hours < 48
    ? `${measure(hours, "hour")} ${measure(minutes, "minute")}`
    : measure(Math.round(hours / 24), "day", { unitDisplay: "long" });

/** @param {import("./feed.js").Feed} feed @param {AbortSignal} signal */
export function countdown(feed, signal) {
  const [label, time] = [h("span"), h("strong")];
  function tick() {
    const [stage, until] = stageOf(feed.event, feed.now());
    const left = until ? until - feed.now() + 999 : 0;
    const [hours, minutes] = [Math.floor(left / 3_600_000), Math.floor(left / 60_000) % 60];
    write(label, stage);
    write(time, hours ? longWait(hours, minutes) : until ? clock(left) : "");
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
    const { place, points, cleared } = standing;
    return {
      ...standing,
      index: colourOf(standing),
      place: place ?? "–",
      note: dotted(
        movement(standing),
        cleared && t("event.cleared", { count: cleared }),
        racerNote(standing),
      ),
      footnote: footnote?.(standing),
      cells: [h("span", {}, place ? number(points) : "–", tool?.(standing))],
    };
  });
  return scoreTable(Object.values(messagesIn("event.columns")), rows, myId());
}

/** @param {Event} event */
export function podium({ standings }) {
  const placed = standings.flatMap(({ place, ...rest }, at) =>
    place ? { ...rest, place, index: colourOf(standings[at]) } : [],
  );
  return podiumOf(placed, ({ points }) => [t("event.points", { count: points })]);
}
