/** An event's page: before it, between its rounds and after it. */

import { GAMES } from "../../games/catalog.js";
import { finishersIn } from "../../room/results/finishers.js";
import { resultsTable } from "../../room/results/podium.js";
import { asPlayer, asShown, asViewer, client, myId } from "../../session.js";
import { framed, heading } from "../../shell/frame.js";
import { nameField, signInLink } from "../../shell/player_fields.js";
import { linkBox, qrCode, reachWarning, watchSharedOrigin } from "../../shell/sharing.js";
import { button, iconButton, linkButton } from "../../ui/buttons.js";
import { confirmThen } from "../../ui/dialog.js";
import { fill, h, redraw, write } from "../../ui/dom.js";
import { form, toggle } from "../../ui/fields.js";
import { panel, quiet, row, stack, titledPanel, twoColumns } from "../../ui/layout.js";
import { attempt, toast } from "../../ui/notices.js";
import { pager } from "../../ui/pager.js";
import { words } from "../../words/common.js";
import { contestWords } from "../../words/contest.js";
import { eventWords as text } from "../../words/event.js";
import { refusalWords } from "../../words/refusals.js";
import { eventFeed } from "./feed.js";
import { attendHeats } from "./heats.js";
import { startField } from "./plan.js";
import { countdown, gain, hasScores, podium, standingsTable } from "./standings.js";

/** @import {Event, EventStanding} from "../../../js/src/protocol.js" */
/** @import {Feed} from "./feed.js" */

/** @type {Intl.DateTimeFormatOptions} */
const WHEN = {
  weekday: "long",
  year: "numeric",
  month: "long",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
};

/** @param {Event} event */
const isRoundOn = ({ now, schedule }) =>
  schedule.some(({ scored, starts_at }) => !scored && starts_at <= now);
/** @param {Event} event */
const hasBegun = ({ now, starts_at, settings }) => now >= starts_at - settings.countdown_s * 1000;
/** @param {Event} event */
const isOwn = ({ organiser }) => organiser.id === myId();
/** @param {Feed} feed @param {() => Promise<unknown>} action */
const change = (feed, action) => asShown(action).finally(feed.refresh);
/** A part of the page that takes no room while it is empty. */
const slot = () => h("div", { class: "slot" });

/** @type {import("../../router.js").Page} */
export async function page(visit, id) {
  const feed = await eventFeed(visit, (query) => asViewer(() => client.getEvent(id, query)));
  if (visit.signal.aborted) return;
  const [title, when, stand, near, heat] = [heading(), h("p"), slot(), slot(), slot()];
  const { settings, rounds } = feed.event;
  const format = text.format(GAMES[settings.game].title, rounds, settings.time_limit_s);
  const top = [title, when, h("small", {}, format), countdown(feed, visit.signal)];
  const main = h("section", { class: "panel felt stack centred" }, ...top, ownPart(feed), stand);
  const side = [invitePanel(feed, visit.signal), standingsPanel(feed)];
  const view = framed("event", twoColumns([main, near, heat, organiserPanel(feed)], side));
  feed.watch(() => {
    const { event } = feed;
    const start = new Date(event.starts_at);
    write(title, event.title);
    write(when, start.toLocaleString([], WHEN));
    redraw(stand, event.over && event.standings, () => [
      event.over && hasScores(event) && podium(event),
    ]);
    const nearby = event.entry?.standing.place && event.entry.near;
    redraw(near, nearby, () => [nearby ? titledPanel(text.near, standingsTable(nearby)) : null]);
  });
  const showEvent = () => visit.show(view, feed.event.title);
  showEvent();
  attendHeats(visit, feed, {
    showEvent,
    onResults(connection) {
      const table = resultsTable(finishersIn(connection), settings, connection.you);
      fill(heat, titledPanel(text.heat(connection.room.heat?.round ?? 0), ...table));
    },
  });
}

/** The way in, or the entrant's own place. @param {Feed} feed */
function ownPart(feed) {
  const { id } = feed.event;
  const [element, name] = [slot(), nameField()];
  let [wasEntered, isRemoved] = [false, false];
  async function enter() {
    await asPlayer(() => client.enterEvent(id), name.input.value).catch((error) => {
      isRemoved = error.reason === "removed_from_event";
      if (!isRemoved) throw error;
    });
    await feed.refresh();
  }
  const withdraw = () =>
    change(feed, async () => {
      await client.removeEntrant(id, myId() ?? "");
      wasEntered = false;
    });

  /** @param {Event} event */
  function parts(event) {
    const { entry, over, for_bots } = event;
    if (entry) {
      const [{ place, points }, by] = [entry.standing, gain(entry.standing)];
      return [
        place && h("h2", {}, text.placed(words.ordinal(place), points)),
        by !== 0 && h("p", {}, text.moved(by)),
        place && event.total === 1 && h("p", {}, text.alone),
        isRoundOn(event) && !entry.room && h("p", {}, text.missing),
        feed.nextRound() && h("p", {}, text.entered),
        !over && !hasBegun(event) && button(text.withdraw, withdraw, { class: "small" }),
      ];
    }
    if (isRemoved || (wasEntered && hasBegun(event)))
      return [h("p", {}, refusalWords.removed_from_event({}))];
    if (over) return [];
    if (for_bots || !feed.nextRound())
      return [h("p", {}, for_bots ? text.forBots : refusalWords.no_round_left({}))];
    const go = button(text.enter, enter, { class: "primary" });
    const entering = form({ class: "stack" }, () => go.click(), name.element, go);
    return [wasEntered && h("p", {}, text.dropped), entering, signInLink()];
  }
  feed.watch(() => {
    const { event } = feed;
    const { entry, over } = event;
    const own = entry && [entry.standing, entry.room, isRoundOn(event), event.total === 1];
    const state = [own, over, hasBegun(event), !feed.nextRound(), isRemoved];
    redraw(element, state, () => {
      wasEntered ||= Boolean(entry);
      return parts(event);
    });
  });
  return element;
}

/** @param {Feed} feed @param {AbortSignal} signal */
function invitePanel(feed, signal) {
  const { id } = feed.event;
  const element = h("section", { class: "panel invite" });
  const links = row(
    linkButton(text.calendar, `/e/${id}/event.ics`, { download: "event.ics", class: "small" }),
    linkButton(text.screen, `/e/${id}/screen`, { target: "_blank", class: "small" }),
  );
  watchSharedOrigin({ connected: true }, signal, (shared) =>
    redraw(element, shared, () => [
      stack(h("h2", {}, text.invite), links),
      !shared.isPrivate && qrCode(shared.origin, id, "e"),
      linkBox(words.invite.link, `${shared.origin}/e/${id}`),
      reachWarning(shared),
    ]),
  );
  feed.watch(() => element.toggleAttribute("hidden", feed.event.over));
  return element;
}

/** @param {Feed} feed */
function standingsPanel(feed) {
  const element = panel();
  /** @param {EventStanding} standing */
  function tool({ player, name }) {
    if (!isOwn(feed.event) || player === myId()) return null;
    const remove = () => change(feed, () => client.removeEntrant(feed.event.id, player)).then(draw);
    const ask = () => confirmThen(text.organiser.removeQuestion(name), remove);
    return iconButton("close", text.organiser.remove(name), ask);
  }
  const roundsOpen = () => feed.event.schedule.filter((r) => r.ends_at <= feed.event.now).length;
  /** @param {EventStanding} standing */
  function footnote({ rounds, place }) {
    // Leaving this page would cost an entrant their next round.
    const target = !feed.event.over && "_blank";
    const scores = rounds.map((score, at) => {
      const href = score && at < roundsOpen() && `/replay/${score.race}`;
      return h(
        href ? "a" : "span",
        href ? { href, target } : {},
        text.inRound(at + 1, score?.points),
      );
    });
    return place ? row(...scores) : null;
  }
  // Newcomers must not turn the page back under somebody who is looking through the list.
  let isBrowsing = false;
  /** @param {import("../../../js/src/protocol.js").PageQuery} query */
  function turn(query) {
    isBrowsing = Boolean(query.offset);
    return feed.read(query);
  }
  function draw() {
    const { event } = feed;
    const { id, total, standings, organiser, schedule, settings } = event;
    const isScored = hasScores(event);
    const csv = { download: "standings.csv", class: "small" };
    isBrowsing = false;
    redraw(element, [total, standings, organiser, schedule, settings, roundsOpen()], () => [
      h(
        "header",
        {},
        h("h2", {}, hasBegun(event) ? text.standings : text.coming),
        h("small", {}, text.entrants(total)),
      ),
      total
        ? pager(event, turn, (page) => standingsTable(page.standings, { footnote, tool }))
        : quiet(text.nobody),
      h("small", {}, text.scoring, " ", isScored && text.replays),
      h("small", {}, text.organisedBy(organiser.name)),
      row(
        isScored && linkButton(text.csv, `/e/${id}/standings.csv`, csv),
        event.over && linkButton(text.again, `/events/new?again=${id}`, { class: "small" }),
      ),
    ]);
  }
  let drawnFor = "";
  feed.watch(() => {
    const stage = JSON.stringify([feed.event.schedule, feed.event.settings, roundsOpen()]);
    if (!isBrowsing || stage !== drawnFor) draw();
    drawnFor = stage;
  });
  return element;
}

/** @param {Feed} feed */
function organiserPanel(feed) {
  const [element, { id }, own] = [slot(), feed.event, text.organiser];
  const names = toggle(contestWords.names.title, (generated_names) =>
    attempt(() => change(feed, () => client.changeEvent(id, { generated_names }))),
  );
  const cancel = () =>
    confirmThen(own.cancelQuestion, () => change(feed, () => client.cancelEvent(id)));
  function mover() {
    const start = startField(feed.event.starts_at);
    async function move() {
      const starts_at = start.read();
      await change(feed, () => client.changeEvent(id, { starts_at }));
      toast(own.moved);
    }
    return stack(start.element, button(own.move, move, { class: "small" }));
  }
  feed.watch(() => {
    const { event } = feed;
    if (!isOwn(event)) return;
    const [mayMove, mayCancel] = [!event.cancelled && !hasBegun(event), Boolean(feed.nextRound())];
    const field = names.set(event.settings.generated_names);
    redraw(element, [mayMove, mayCancel, event.starts_at], () => [
      titledPanel(
        own.title,
        mayMove && mover(),
        field,
        mayCancel && button(own.cancel, cancel, { class: "small grave" }),
      ),
    ]);
  });
  return element;
}
