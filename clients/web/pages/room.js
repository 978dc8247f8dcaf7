/** A room's address: the invitation, and then the room itself. */

import { GAMES } from "../games/catalog.js";
import { summary } from "../games/summary.js";
import { roomErrorView } from "../room/quick_race.js";
import { showRoom } from "../room/views.js";
import { navigate } from "../router.js";
import { Refused } from "../sdk.js";
import { asPlayer, client, myId, visitor } from "../session.js";
import { errorView } from "../shell/error_page.js";
import { cardFan, formPage, heading } from "../shell/frame.js";
import { nameField, signInAddress, signInLink } from "../shell/player_fields.js";
import { button, linkButton } from "../ui/buttons.js";
import { quiet } from "../ui/layout.js";
import { hasMessage, named, t } from "../words.js";

/** @import {Room} from "../../js/src/protocol.js" */
/** @import {Visit} from "../router.js" */
/** @import {Connection} from "../sdk.js" */

/** @param {Visit} visit @param {string} code */
export async function roomPage(visit, code) {
  const room = await visitor.getRoom(code).catch((error) => visit.show(roomErrorView(error)));
  if (!room || visit.signal.aborted) return;
  // A heat is raced on its event's page.
  if (room.heat) navigate(`/e/${room.heat.event}`, true);
  else if (room.players.some(({ id }) => id === myId())) await join(visit, room);
  else if (room.quick) await enter(visit, visitor.spectate(room.code));
  // Somebody has shared their attempt's address, and meant the challenge.
  else if (room.challenge) navigate(`/c/${room.challenge}`, true);
  else if (room.locked) turnAway(visit, room, "room_locked");
  else if (room.players.length >= room.settings.max_players) turnAway(visit, room, "room_full");
  else visit.show(invitation(visit, room), room.settings.title);
}

/** @param {Visit} visit @param {Room} room @param {string} [name] */
async function join(visit, room, name) {
  try {
    await enter(
      visit,
      asPlayer(() => client.join(room.code), name),
    );
  } catch (error) {
    if (!(error instanceof Refused && hasMessage(`errors.${error.code}.title`))) throw error;
    turnAway(visit, room, error.code);
  }
}

/** @param {Visit} visit @param {Room} room @param {string} [kind] */
function watchButton(visit, room, kind = "") {
  return button(t("invitation.watch"), () => enter(visit, visitor.spectate(room.code)), {
    class: kind,
  });
}

/** @param {Visit} visit @param {Room} room @param {string} code */
function turnAway(visit, room, code) {
  const offers = [
    watchButton(visit, room, "primary"),
    button(t("app.tryAgain"), () => roomPage(visit, room.code)),
    // One of its seats may be theirs, from before this browser forgot them.
    !myId() && linkButton(t("app.enterCode"), signInAddress()),
  ];
  visit.show(errorView({ code }, ...(code === "room_not_found" ? [] : offers)));
}

/** @param {Visit} visit @param {Room} room */
function invitation(visit, room) {
  const host = room.players.find(({ id }) => id === room.host);
  const game = GAMES[room.settings.game].title;
  const challenge = host
    ? t("invitation.title", { host: named(host.name), game })
    : t("invitation.titleWithoutHost", { game });
  const name = nameField({ "data-focus": true });
  const go = button(t("invitation.join"), () => join(visit, room, name.input.value), {
    class: "primary",
  });
  return formPage(
    go,
    cardFan(["JS", "QH", "KC"]),
    heading(room.settings.title || challenge),
    room.settings.title && quiet(challenge),
    quiet(summary(room.settings)),
    name.element,
    go,
    watchButton(visit, room, "plain"),
    signInLink(),
  );
}

/** @param {Visit} visit @param {Promise<Connection>} connecting */
async function enter(visit, connecting) {
  showRoom(visit, await connecting);
}
