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
import { duration, messagesIn, moment, named, ordinal, sentences, t } from "../../words.js";
import { eventFeed } from "./feed.js";
import { attendHeats } from "./heats.js";
import { startField } from "./plan.js";
import { countdown, hasScores, movement, podium, standingsTable } from "./standings.js";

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
  const format = t("event.format", {
    game: GAMES[settings.game].title,
    count: rounds,
    duration: duration(settings.time_limit_s),
  });
  const top = [title, when, h("small", {}, format), countdown(feed, visit.signal)];
  const main = h("section", { class: "panel felt stack centred" }, ...top, ownPart(feed), stand);
  const side = [invitePanel(feed, visit.signal), standingsPanel(feed)];
  const view = framed("event", twoColumns([main, near, heat, organiserPanel(feed)], side));
  feed.watch(() => {
    const { event } = feed;
    write(title, event.title);
    write(when, moment(event.starts_at, WHEN));
    redraw(stand, event.over && event.standings, () => [
      event.over && hasScores(event) && podium(event),
    ]);
    const nearby = event.entry?.standing.place && event.entry.near;
    redraw(near, nearby, () => [
      nearby ? titledPanel(t("event.near"), standingsTable(nearby)) : null,
    ]);
  });
  const showEvent = () => visit.show(view, feed.event.title);
  showEvent();
  attendHeats(visit, feed, {
    showEvent,
    onResults(connection) {
      const table = resultsTable(finishersIn(connection), settings, connection.you);
      const round = connection.room.heat?.round ?? 0;
      fill(heat, titledPanel(t("event.heat", { round }), ...table));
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
      const [{ place, points }, moved] = [entry.standing, movement(entry.standing)];
      return [
        place && h("h2", {}, t("event.placed", { place: ordinal(place), count: points })),
        moved !== "" && h("p", {}, moved),
        place && event.total === 1 && h("p", {}, t("event.alone")),
        isRoundOn(event) && !entry.room && h("p", {}, t("event.missing")),
        feed.nextRound() && h("p", {}, t("event.entered")),
        !over && !hasBegun(event) && button(t("event.withdraw"), withdraw, { class: "small" }),
      ];
    }
    if (isRemoved || (wasEntered && hasBegun(event)))
      return [h("p", {}, t("refusals.removed_from_event"))];
    if (over) return [];
    if (for_bots || !feed.nextRound())
      return [h("p", {}, t(for_bots ? "event.forBots" : "refusals.no_round_left"))];
    const go = button(t("event.enter"), enter, { class: "primary" });
    const entering = form({ class: "stack" }, () => go.click(), name.element, go);
    return [wasEntered && h("p", {}, t("event.dropped")), entering, signInLink()];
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
    linkButton(t("event.calendar"), `/e/${id}/event.ics`, {
      download: "event.ics",
      class: "small",
    }),
    linkButton(t("event.screen"), `/e/${id}/screen`, { target: "_blank", class: "small" }),
  );
  watchSharedOrigin({ connected: true }, signal, (shared) =>
    redraw(element, shared, () => [
      stack(h("h2", {}, t("event.invite")), links),
      !shared.isPrivate && qrCode(shared.origin, id, "e"),
      linkBox(t("invite.link"), `${shared.origin}/e/${id}`),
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
    const who = { name: named(name) };
    const ask = () => confirmThen(messagesIn("event.organiser.removeQuestion", who), remove);
    return iconButton("close", t("event.organiser.remove", who), ask);
  }
  const roundsOpen = () => feed.event.schedule.filter((r) => r.ends_at <= feed.event.now).length;
  /** @param {EventStanding} standing */
  function footnote({ rounds, place }) {
    // Leaving this page would cost an entrant their next round.
    const target = !feed.event.over && "_blank";
    const scores = rounds.map((score, at) => {
      const href = score && at < roundsOpen() && `/replay/${score.race}`;
      const label = score
        ? t("event.inRound", { round: at + 1, points: score.points })
        : t("event.missedRound", { round: at + 1 });
      return h(href ? "a" : "span", href ? { href, target } : {}, label);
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
        h("h2", {}, hasBegun(event) ? t("event.standings") : t("event.coming")),
        h("small", {}, t("event.entrants", { count: total })),
      ),
      total
        ? pager(event, turn, (page) => standingsTable(page.standings, { footnote, tool }))
        : quiet(t("event.nobody")),
      h("small", {}, sentences(t("event.scoring"), isScored && t("event.replays"))),
      h("small", {}, t("event.organisedBy", { name: named(organiser.name) })),
      row(
        isScored && linkButton(t("event.csv"), `/e/${id}/standings.csv`, csv),
        event.over && linkButton(t("event.again"), `/events/new?again=${id}`, { class: "small" }),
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
  const [element, { id }] = [slot(), feed.event];
  const names = toggle(t("generatedNames.title"), (generated_names) =>
    attempt(() => change(feed, () => client.changeEvent(id, { generated_names }))),
  );
  const cancel = () =>
    confirmThen(messagesIn("event.organiser.cancelQuestion"), () =>
      change(feed, () => client.cancelEvent(id)),
    );
  function mover() {
    const start = startField(feed.event.starts_at);
    async function move() {
      const starts_at = start.read();
      await change(feed, () => client.changeEvent(id, { starts_at }));
      toast(t("event.organiser.moved"));
    }
    return stack(start.element, button(t("event.organiser.move"), move, { class: "small" }));
  }
  feed.watch(() => {
    const { event } = feed;
    if (!isOwn(event)) return;
    const [mayMove, mayCancel] = [!event.cancelled && !hasBegun(event), Boolean(feed.nextRound())];
    const field = names.set(event.settings.generated_names);
    redraw(element, [mayMove, mayCancel, event.starts_at], () => [
      titledPanel(
        t("event.organiser.title"),
        mayMove && mover(),
        field,
        mayCancel && button(t("event.organiser.cancel"), cancel, { class: "small grave" }),
      ),
    ]);
  });
  return element;
}
