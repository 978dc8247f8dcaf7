/** An event, kept up to date. Thousands of pages may show one, so each asks seldom, and at random. */

import { errorView } from "../../shell/error_page.js";
import { FIRST_PAGE } from "../../ui/pager.js";

/** @import {Event as Wire, PageQuery} from "../../../js/src/protocol.js" */
/** @typedef {Awaited<ReturnType<typeof eventFeed>>} Feed */

/** From this long before its start, an event is worth watching closely. */
const NEAR_MS = 600_000;

/** @param {number} least @param {number} most */
export const between = (least, most) => least + Math.random() * (most - least);

/** @param {import("../../router.js").Visit} visit @param {(page: PageQuery) => Promise<Wire>} read */
export async function eventFeed({ show, signal }, read) {
  const changes = new EventTarget();
  let [aheadMs, dueAt, isAsking] = [0, 0, false];
  const feed = {
    event: await read(FIRST_PAGE),
    read,
    /** Set while a race hides the standings. */
    isPaused: false,
    /** The server's time. */
    now: () => Date.now() + aheadMs,
    isNear: () => feed.event.starts_at - feed.now() < NEAR_MS,
    nextRound: () => feed.event.schedule.find(({ starts_at }) => starts_at > feed.now()),
    refresh: async () => take(await read(FIRST_PAGE)),
    /** For news that the whole field may have had at the same instant. */
    refreshSoon() {
      dueAt = feed.now() + between(300, 2000);
    },
    /** Calls back at once, and after each reading. @param {() => void} listener */
    watch(listener) {
      changes.addEventListener("change", listener, { signal });
      listener();
    },
  };

  /** @param {Wire} event */
  function take(event) {
    if (event.now < feed.event.now) return;
    [feed.event, aheadMs] = [event, event.now - Date.now()];
    const open = event.schedule.find(({ scored }) => !scored);
    // In a break, nothing changes unless the organiser steps in.
    const isLively = open && feed.isNear() && (open.number === 1 || open.starts_at <= event.now);
    const pauseMs = isLively && !document.hidden ? between(5000, 10_000) : between(30_000, 60_000);
    // A round's end brings its scores, or if they came early, opens its replays.
    const ending = event.schedule.find(({ scored, ends_at }) => !scored || ends_at > event.now);
    const endsAt = ending ? Math.max(ending.ends_at, event.now) + between(500, 2500) : Infinity;
    dueAt = Math.min(open ? event.now + pauseMs : Infinity, endsAt);
    changes.dispatchEvent(new Event("change"));
  }

  async function poll() {
    [isAsking, dueAt] = [true, feed.now() + between(5000, 10_000)];
    await feed.refresh().catch((error) => {
      if (error.code !== "event_not_found") return;
      dueAt = Infinity;
      show(errorView(error));
    });
    isAsking = false;
  }
  const timer = setInterval(() => {
    const matters = !feed.isPaused && (!document.hidden || feed.event.entry);
    if (signal.aborted) clearInterval(timer);
    else if (matters && !isAsking && feed.now() >= dueAt) poll();
  }, 250);
  document.addEventListener("visibilitychange", () => document.hidden || poll(), { signal });
  take(feed.event);
  return feed;
}
