/** Home's lists of this player's rooms and events, which the server keeps for all their devices. */

import { GAMES } from "../../games/catalog.js";
import { asShown, asViewer, client, myId } from "../../session.js";
import { button, iconButton } from "../../ui/buttons.js";
import { confirmThen, openDialog } from "../../ui/dialog.js";
import { h, keepFresh, redraw } from "../../ui/dom.js";
import { disclosure } from "../../ui/fields.js";
import { dotted } from "../../ui/format.js";
import { quiet, titledPanel } from "../../ui/layout.js";
import { isolated, listed, messagesIn, moment, named, t } from "../../words.js";

/** @import {EventSummary, MyRoom} from "../../../js/src/protocol.js" */

const REFRESH_MS = 15_000;
const UNFOLDED_ROWS = 3;
const WHOLE_LIST = { limit: 100 };

/** @param {string} href @param {string} title @param {string} note */
const link = (href, title, note) =>
  h("a", { class: "who", href, "data-key": href }, h("bdi", {}, title), h("small", {}, note));

/** The names of the other people who are in a room. @param {MyRoom} room */
const company = ({ present }) =>
  present.filter(({ id, bot }) => id !== myId() && !bot).map(({ name }) => name);

/** @param {string[]} names */
const whoIsHere = (names) =>
  names.length > 3
    ? t("gatherings.manyPresent", { count: names.length })
    : t("gatherings.present", { names: listed(names.map(named)) });

/** @param {MyRoom} room */
const prominence = (room) => (company(room).length ? 2 : room.title ? 1 : 0);

/** @param {MyRoom} room @param {() => Promise<void>} refresh */
function roomRow(room, refresh) {
  const { code, title, game, phase, is_creator, used_at } = room;
  const name = title || t("lobby.room", { code });
  function openMenu() {
    /** @param {"dropMyRoom" | "deleteRoom"} verb */
    const remove = async (verb) => {
      dialog.close();
      await asShown(() => client[verb](code));
      await refresh();
    };
    const ask = () => {
      dialog.close();
      confirmThen(messagesIn("gatherings.deleteQuestion", { room: isolated(name) }), () =>
        remove("deleteRoom"),
      );
    };
    const dialog = openDialog(
      name,
      quiet(t("gatherings.dropMeans", { code })),
      button(t("gatherings.drop"), () => remove("dropMyRoom")),
      is_creator && button(t("gatherings.delete"), ask, { class: "grave" }),
    );
  }
  const others = company(room);
  const state = others.length ? whoIsHere(others) : moment(used_at);
  const isRacing = phase === "countdown" || phase === "racing";
  return h(
    "li",
    {},
    link(`/r/${code}`, name, dotted(GAMES[game].title, isRacing && t("gatherings.racing"), state)),
    iconButton("more", t("gatherings.manage", { room: name }), openMenu, { "data-key": code }),
  );
}

/** @param {EventSummary} event */
const isOver = ({ cancelled, ends_at }) => cancelled || ends_at <= Date.now();

/** @param {EventSummary} event */
function eventNote(event) {
  const state = isOver(event)
    ? t("gatherings.over")
    : event.starts_at <= Date.now() && t("gatherings.onNow");
  return dotted(event.cancelled ? t("gatherings.cancelled") : state, moment(event.starts_at));
}

/**
 * Fills the element, and keeps it true for as long as the visit lasts.
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export async function showGatherings(element, signal) {
  /** @type {Record<string, boolean>} */
  const unfolded = {};

  /** @param {string} title @param {HTMLElement[]} rows */
  function list(title, rows) {
    const [first, rest] = [rows.slice(0, UNFOLDED_ROWS), rows.slice(UNFOLDED_ROWS)].map((part) =>
      h("ul", { class: "people ruled" }, ...part),
    );
    const hidden = rest.children.length;
    const more =
      hidden > 0 && disclosure(t("gatherings.more", { count: hidden }), unfolded, title, rest);
    return rows.length > 0 && titledPanel(title, first, more);
  }

  async function refresh() {
    const [{ rooms }, { events }] = await asViewer(() =>
      Promise.all([client.getMyRooms(WHOLE_LIST), client.getMyEvents(WHOLE_LIST)]),
    );
    // The next event comes first, and those that are over come last.
    const inOrder = [...events.filter((one) => !isOver(one)).reverse(), ...events.filter(isOver)];
    // Every "Race a friend" makes a room, and a week of those must not bury a club.
    rooms.sort((one, other) => prominence(other) - prominence(one));
    element.hidden = !rooms.length && !events.length;
    redraw(element, [rooms, events, events.map(eventNote)], () => [
      list(
        t("gatherings.rooms"),
        rooms.map((room) => roomRow(room, refresh)),
      ),
      list(
        t("gatherings.events"),
        inOrder.map((one) => h("li", {}, link(`/e/${one.id}`, one.title, eventNote(one)))),
      ),
    ]);
  }
  // If a request fails, the lists stay as they were.
  await keepFresh(() => refresh().catch(() => {}), signal, REFRESH_MS)();
}
