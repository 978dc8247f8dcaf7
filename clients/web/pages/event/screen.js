/** An event on a big screen: the way in, then the leaders, then the podium. */

import { visitor } from "../../session.js";
import { heading } from "../../shell/frame.js";
import { qrCode, reachWarning, watchSharedOrigin } from "../../shell/sharing.js";
import { h, redraw, write } from "../../ui/dom.js";
import { keepScreenAwake } from "../../ui/wake_lock.js";
import { t } from "../../words.js";
import { eventFeed } from "./feed.js";
import { countdown, hasScores, podium, standingsTable } from "./standings.js";

/** @type {import("../../router.js").Page} */
export async function page(visit, id) {
  const { signal } = visit;
  const feed = await eventFeed(visit, (query) => visitor.getEvent(id, query));
  const [title, count] = [heading(), h("h2")];
  const [join, crowd] = [h("div", { class: "join stack centred" }), h("div", { class: "crowd" })];
  const header = h("header", {}, title, countdown(feed, signal));
  const view = h("main", { class: "screen felt event-screen" }, header, join, crowd);
  watchSharedOrigin({ connected: true }, signal, (shared) =>
    redraw(join, shared, () => [
      shared.isPrivate ? reachWarning(shared) : qrCode(shared.origin, id, "e"),
      h("p", {}, `${shared.origin}/e/${id}`),
      count,
    ]),
  );
  feed.watch(() => {
    const { event } = feed;
    const hasPodium = event.over && hasScores(event);
    write(title, event.title);
    write(count, t("event.entrants", { count: event.total }));
    join.hidden = event.for_bots || !feed.nextRound();
    view.classList.toggle("waiting", !hasScores(event));
    crowd.className = hasPodium ? "crowd ceremony stack" : "crowd";
    redraw(crowd, [event.standings, hasPodium], () => [
      hasPodium ? podium(event) : event.total > 0 && standingsTable(event.standings),
    ]);
  });
  keepScreenAwake(signal);
  visit.show(view, feed.event.title);
}
