/** Who is here, and what the host can do about it. */

import { GAMES } from "../games/catalog.js";
import { moveDeviceButton } from "../shell/move_button.js";
import { button, iconButton } from "../ui/buttons.js";
import { confirmThen, openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { choice } from "../ui/fields.js";
import { dotted } from "../ui/format.js";
import { attempt } from "../ui/notices.js";
import { avatar, racerNote, whoTag } from "../ui/people.js";
import { words } from "../words/common.js";
import { roomWords } from "../words/room.js";
import { outsiders } from "./outsiders.js";

/** @import {Seat} from "../../js/src/protocol.js" */
/** @import {Connection} from "../sdk.js" */

export const MOST_SEATS = 64;
const HEAD_STARTS_S = [0, 3, 5, 10, 20, 30, 60, 120, 300];
const text = roomWords.seats;

/** @param {Seat} seat */
function stateOf(seat) {
  if (!seat.connected) return "away";
  if (seat.sitting_out) return "sittingOut";
  return seat.ready ? "ready" : "waiting";
}

/** @param {Connection} connection @param {Seat} seat */
function headStartField(connection, seat) {
  // A rival needs time to race after the wait.
  const fits = HEAD_STARTS_S.filter(
    (seconds) => seconds * 2 <= connection.room.settings.time_limit_s,
  );
  const offered = Object.fromEntries(fits.map((seconds) => [seconds, words.duration(seconds)]));
  const field = choice(text.headStart, offered, (seconds) =>
    attempt(() => connection.headStart(seat.id, Number(seconds))),
  );
  return field.set(seat.head_start_s, words.duration(seat.head_start_s));
}

/** @param {Connection} connection @param {Seat} seat */
function openOwnMenu(connection, seat) {
  const { host, code } = connection.room;
  openDialog(
    text.ownMenu,
    host === seat.id && headStartField(connection, seat),
    moveDeviceButton(code),
  );
}

/** @param {Connection} connection @param {{id: string, name: string}} player */
const askToRemove = (connection, { id, name }) =>
  confirmThen(text.removeQuestion(name), () => connection.removePlayer(id));

/** @param {Connection} connection @param {Seat} seat */
function openHostMenu(connection, seat) {
  /** @param {() => unknown} command */
  const closing = (command) => () => {
    dialog.close();
    return command();
  };
  const dialog = openDialog(
    seat.name,
    headStartField(connection, seat),
    !seat.strength &&
      button(
        text.makeHost,
        closing(() => connection.handOver(seat.id)),
      ),
    !seat.strength &&
      button(
        text.free,
        closing(() => connection.freeSeat(seat.id)),
      ),
    button(
      text.remove,
      // A bot is as easily added again.
      closing(() => (seat.strength ? connection.freeSeat(seat.id) : askToRemove(connection, seat))),
      { class: "danger" },
    ),
  );
}

/** @param {Connection} connection @param {Seat} seat @param {number} index */
export function seatRow(connection, seat, index) {
  const { room, you } = connection;
  const state = stateOf(seat);
  const note = dotted(
    seat.id === you && text.you,
    seat.id === room.host && text.host,
    seat.head_start_s && text.ahead(seat.head_start_s),
    racerNote(seat),
  );
  return h(
    "li",
    {},
    avatar(seat.name, index),
    whoTag(seat.name, note),
    h("span", { class: `badge ${state}` }, text[state]),
    seat.id === you && iconButton("more", text.ownMenu, () => openOwnMenu(connection, seat)),
    room.host === you &&
      seat.id !== you &&
      iconButton("more", text.manage(seat.name), () => openHostMenu(connection, seat)),
  );
}

/** @param {Connection} connection */
function botOffer(connection) {
  const buttons = Object.entries(GAMES[connection.room.settings.game].bots).map(
    ([strength, name]) => {
      const add = async () => {
        const { players, settings } = connection.room;
        if (players.length >= settings.max_players)
          await connection.configure({ max_players: players.length + 1 });
        await connection.addBot(/** @type {NonNullable<Seat["strength"]>} */ (strength));
      };
      return button(name, add, { class: "small", "aria-label": text.addBotNamed(name) });
    },
  );
  return h("div", { class: "row offer bots" }, h("span", {}, text.addBot), ...buttons);
}

/** @param {Connection} connection */
export function seatsPanel(connection) {
  const element = h("section", { class: "panel stack seats" });
  const others = outsiders(connection, (player) => askToRemove(connection, player));

  function build() {
    const { room, you } = connection;
    const most = room.settings.max_players;
    const mayGrow = room.host === you && room.players.length >= most && most < MOST_SEATS;
    const grow = () =>
      connection.configure({ max_players: Math.min(MOST_SEATS, Math.max(8, most * 2)) });
    return [
      h(
        "header",
        {},
        h("h2", {}, text.title),
        h("small", {}, text.count(room.players.length, most, room.locked)),
      ),
      h(
        "ul",
        { class: "people" },
        ...room.players.map((seat, index) => seatRow(connection, seat, index)),
      ),
      others.element,
      room.host === you && botOffer(connection),
      mayGrow &&
        h("div", { class: "row offer" }, h("span", {}, text.full), button(text.addSeats, grow)),
    ];
  }

  function update() {
    const { players, host, settings, locked } = connection.room;
    redraw(element, [players, host, settings.max_players, settings.game, locked], build);
    others.update();
  }
  return { element, update };
}
