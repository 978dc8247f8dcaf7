/** Who is here, and what the host can do about it. */

import { MAX_PLAYERS } from "../../constants.js";
import { GAMES } from "../../games/catalog.js";
import { Refused } from "../../sdk.js";
import { moveDeviceButton } from "../../shell/transfer.js";
import { button, iconButton } from "../../ui/buttons.js";
import { confirmThen, openDialog } from "../../ui/dialog.js";
import { h, redraw, write } from "../../ui/dom.js";
import { choice } from "../../ui/fields.js";
import { dotted } from "../../ui/format.js";
import { attempt, toast } from "../../ui/notices.js";
import { avatar, colourIndex, racerNote, whoTag } from "../../ui/people.js";
import { measure, messagesIn, named, shownName, t } from "../../words.js";
import { isMutedPlayer } from "../chat/muting.js";
import { knockoutStatus } from "../contest/contest_state.js";
import { teamField, teamSizes } from "../contest/teams.js";
import { memoryOf } from "../memory.js";
import { formerPlayers } from "./former_players.js";
import { timeSpan } from "./settings_in_words.js";

/** @import {Seat} from "../../../js/src/protocol.js" */
/** @import {Connection} from "../../sdk.js" */

const HEAD_STARTS_S = [0, 3, 5, 10, 20, 30, 60, 120, 300];

/** @param {Seat} seat */
export function stateOf(seat) {
  if (!seat.connected) return "away";
  if (seat.sitting_out) return "sittingOut";
  return seat.ready ? "ready" : "waiting";
}

/**
 * Sits out of the races, or joins them again. While the host sits out, `auto_start` is turned off,
 * because otherwise the first two players to be ready would start the race without the rest.
 * @param {Connection} connection
 * @param {boolean} on
 */
export async function sitOut(connection, on) {
  const { code, host, settings } = connection.room;
  const memory = memoryOf(code);
  const isHost = host === connection.you;
  if (on && isHost && settings.auto_start) {
    await connection.configure({ auto_start: false });
    memory.pausedAutoStart = true;
    toast(t("settings.youStart"));
  }
  await connection.sitOut(on);
  if (!on && isHost && memory.pausedAutoStart) {
    await connection.configure({ auto_start: true });
    memory.pausedAutoStart = false;
  }
}

/** @param {Connection} connection @param {Seat} seat */
function headStartField(connection, seat) {
  // A head start of over half the time limit would leave the others too little time.
  const fits = HEAD_STARTS_S.filter(
    (seconds) => seconds * 2 <= connection.room.settings.time_limit_s,
  );
  const offered = Object.fromEntries(fits.map((seconds) => [seconds, timeSpan(seconds)]));
  const show = () => {
    const { head_start_s } = connection.room.players.find(({ id }) => id === seat.id) ?? seat;
    return field.set(head_start_s, timeSpan(head_start_s));
  };
  const field = choice(t("seats.headStart"), offered, async (seconds) => {
    await attempt(() => connection.headStart(seat.id, Number(seconds)));
    show();
  });
  return show();
}

/** @param {Connection} connection @param {Seat} seat */
function openOwnMenu(connection, seat) {
  const { host, code } = connection.room;
  openDialog(
    t("seats.ownMenu"),
    host === seat.id && teamField(connection, seat),
    host === seat.id && headStartField(connection, seat),
    moveDeviceButton(code),
  );
}

/** @param {Connection} connection @param {{id: string, name: string}} player */
const askToRemove = (connection, { id, name }) =>
  confirmThen(messagesIn("seats.removeQuestion", { name: named(name) }), () =>
    connection.removePlayer(id),
  );

/** @param {Connection} connection @param {Seat} seat */
function openHostMenu(connection, seat) {
  /** @param {string} label @param {() => unknown} command */
  function item(label, command, kind = "") {
    const choose = () => {
      dialog.close();
      return command();
    };
    return button(label, choose, { class: kind });
  }
  const free = () => connection.freeSeat(seat.id);
  const dialog = openDialog(
    shownName(seat.name),
    teamField(connection, seat),
    headStartField(connection, seat),
    !seat.strength && item(t("seats.makeHost"), () => connection.handOver(seat.id)),
    !seat.strength && item(t("seats.free"), free),
    // Removing a bot needs no confirmation, since it is easily added again.
    item(t("seats.remove"), seat.strength ? free : () => askToRemove(connection, seat), "danger"),
  );
}

/** A row for each seat, with team-mates together. @param {Connection} connection */
export const seatRows = (connection) =>
  [...connection.room.players]
    .sort((a, b) => (a.team ?? 0) - (b.team ?? 0))
    .map((seat) => seatRow(connection, seat));

/** @param {Connection} connection @param {Seat} seat */
function seatRow(connection, seat) {
  const { room, you } = connection;
  const state = stateOf(seat);
  const standing = !seat.sitting_out && knockoutStatus(room, seat.id);
  const note = dotted(
    seat.id === you && t("seats.you"),
    seat.id === room.host && t("seats.host"),
    seat.team && t(`teams.name.${seat.team}`),
    standing && t(`knockout.marks.${standing}`),
    isMutedPlayer(seat.id) && t("muting.mark"),
    seat.head_start_s && t("seats.ahead", { seconds: measure(seat.head_start_s, "second") }),
    racerNote(seat),
  );
  const key = { "data-key": seat.id };
  return h(
    "li",
    { "data-standing": standing },
    avatar(seat.name, colourIndex(room, seat.id), seat.team),
    whoTag(seat.name, note),
    h("span", { class: `badge ${state}` }, t(`seats.${state}`)),
    seat.id === you &&
      iconButton("more", t("seats.ownMenu"), () => openOwnMenu(connection, seat), key),
    room.host === you &&
      seat.id !== you &&
      iconButton(
        "more",
        t("seats.manage", { name: named(seat.name) }),
        () => openHostMenu(connection, seat),
        key,
      ),
  );
}

/**
 * Adds a bot. If every seat is taken, it adds a seat for the bot first.
 * @param {Connection} connection
 * @param {Seat["strength"] & string} strength
 */
async function addBot(connection, strength) {
  try {
    await connection.addBot(strength);
  } catch (error) {
    const seats = connection.room.settings.max_players;
    const lacksSeat = error instanceof Refused && error.reason === "room_full";
    if (!lacksSeat || seats >= MAX_PLAYERS) throw error;
    await connection.configure({ max_players: seats + 1 });
    await connection.addBot(strength);
  }
}

/** @param {Connection} connection */
function botOffer(connection) {
  const buttons = Object.entries(GAMES[connection.room.settings.game].bots).map(
    ([strength, name]) =>
      button(name, () => addBot(connection, /** @type {Seat["strength"] & string} */ (strength)), {
        class: "small",
        "aria-label": t("seats.addBotNamed", { strength: name }),
      }),
  );
  return h("div", { class: "row bots" }, h("span", {}, t("seats.addBot")), ...buttons);
}

/** @param {Connection} connection */
export function seatsPanel(connection) {
  const count = h("small");
  // The list outlives its rows, so that it keeps its scroll.
  const list = h("ul", { class: "people seated", tabindex: 0, "aria-label": t("seats.title") });
  const others = formerPlayers(connection, (player) => askToRemove(connection, player));
  const teams = teamSizes(connection);
  const bots = h("div");
  const grow = button(t("seats.addSeats"), () =>
    connection.configure({ max_players: MAX_PLAYERS }),
  );
  const full = h("div", { class: "row offer" }, h("span", {}, t("seats.full")), grow);
  const header = h("header", {}, h("h2", {}, t("seats.title")), count);
  const element = h(
    "section",
    { class: "panel stack seats" },
    header,
    // Above the list, these buttons stay where they are as it grows.
    bots,
    teams.element,
    list,
    others.element,
    full,
  );

  function update() {
    const { players, host, settings, locked, series } = connection.room;
    const most = settings.max_players;
    const taken =
      most < MAX_PLAYERS
        ? t("seats.takenCount", { taken: players.length, count: most })
        : t("seats.playerCount", { count: players.length });
    write(count, dotted(taken, locked && t("seats.locked")));
    const muted = players.map(({ id }) => isMutedPlayer(id));
    redraw(list, [players, host, muted, series], () => seatRows(connection));
    bots.hidden = host !== connection.you || players.length >= MAX_PLAYERS;
    full.hidden = bots.hidden || players.length < most || most === MAX_PLAYERS;
    redraw(bots, settings.game, () => [botOffer(connection)]);
    element.classList.toggle("expecting", most > 1);
    teams.update();
    others.update();
  }
  return { element, update };
}
