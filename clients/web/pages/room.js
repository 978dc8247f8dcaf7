/** An invite link: the way in, and then the room. */

import { cardPicture } from "../games/card.js";
import { GAMES } from "../games/catalog.js";
import { summary } from "../games/summary.js";
import { follow } from "../room/follow.js";
import { lobbyView } from "../room/lobby.js";
import { raceView } from "../room/race.js";
import { resultsView } from "../room/results.js";
import { noteDeal } from "../room/terms.js";
import { navigate } from "../router.js";
import { Refused } from "../sdk.js";
import { asPlayer, client, myId, visitor } from "../session.js";
import { framed, heading } from "../shell/frame.js";
import { nameField } from "../shell/name_field.js";
import { troubleView } from "../shell/trouble.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { form } from "../ui/fields.js";
import { words } from "../words/common.js";
import { roomWords } from "../words/room.js";

/** @import {Room} from "../../js/src/protocol.js" */
/** @import {Visit} from "../router.js" */
/** @import {Connection} from "../sdk.js" */

/** Long enough to see the last card land. */
const LINGER_MS = 1400;

/** @param {Visit} visit @param {string} code */
export async function roomPage(visit, code) {
  const room = await visitor.getRoom(code);
  if (room.players.some(({ id }) => id === myId())) await join(visit, room);
  // Somebody has shared their attempt's address, and meant the challenge.
  else if (room.challenge) navigate(`/c/${room.challenge}`, true);
  else if (room.locked) turnAway(visit, room, "room_locked");
  else if (room.players.length >= room.settings.max_players) turnAway(visit, room, "room_full");
  else visit.show(invitation(visit, room));
}

/** @param {Visit} visit @param {Room} room @param {string} [name] */
async function join(visit, room, name) {
  try {
    enter(visit, await asPlayer(() => client.join(room.code), name));
  } catch (error) {
    if (!(error instanceof Refused && error.code in words.trouble)) throw error;
    turnAway(visit, room, error.code);
  }
}

/** @param {Visit} visit @param {Room} room @param {string} [kind] */
function watchButton(visit, room, kind = "") {
  return button(roomWords.door.watch, async () => enter(visit, await visitor.spectate(room.code)), {
    class: kind,
  });
}

/** @param {Visit} visit @param {Room} room @param {string} code */
function turnAway(visit, room, code) {
  const offers = [
    watchButton(visit, room, "primary"),
    button(words.tryAgain, () => roomPage(visit, room.code)),
  ];
  visit.show(troubleView({ code }, ...(code === "room_not_found" ? [] : offers)));
}

/** @param {Visit} visit @param {Room} room */
function invitation(visit, room) {
  const host = room.players.find(({ id }) => id === room.host);
  const name = nameField({ "data-focus": true });
  const go = button(roomWords.door.join, () => join(visit, room, name.input.value), {
    class: "primary",
  });
  return framed(
    "narrow",
    form(
      { class: "panel stack centred invitation" },
      () => go.click(),
      h("div", { class: "fan" }, ...["JS", "QH", "KC"].map(cardPicture)),
      heading(roomWords.door.title(host?.name, GAMES[room.settings.game].title)),
      h("p", { class: "quiet" }, summary(room.settings)),
      name.element,
      go,
      watchButton(visit, room, "plain"),
    ),
  );
}

/** @param {Visit} visit @param {Connection} connection */
function enter(visit, connection) {
  let lingering = "";
  // Somebody who arrives after a race wants the lobby, not the results of strangers.
  const { race: last, phase, players, host } = connection.room;
  const me = players.find(({ id }) => id === connection.you);
  const looksOn = !me || me.sitting_out || me.id === host;
  const missedIt = phase === "results" && !looksOn && !last?.racers.some(({ id }) => id === me.id);
  let dismissed = missedIt ? last?.id : "";

  const rethink = follow(visit, connection, () => {
    const { race, phase, challenge } = connection.room;
    noteDeal(connection.room);
    // An attempt's lobby and results are both its challenge's page.
    const challengePage = challenge && `/c/${challenge}`;
    // A failover can undo the end of a race.
    if (phase !== "results") dismissed = "";
    if (!race || phase === "lobby" || race.id === dismissed)
      return challengePage || ["lobby", () => lobbyView(connection)];
    if (phase !== "results") lingering = race.id;
    else if (lingering === race.id) setTimeout(moveOn, LINGER_MS, race.id);
    if (lingering === race.id)
      return [race.id, (game, signal) => raceView(connection, race, game, signal)];
    if (challengePage) return challengePage;
    const toLobby = () => {
      dismissed = race.id;
      rethink();
    };
    return [`results ${race.id}`, (game) => resultsView(connection, race, game, toLobby)];
  });

  /** @param {string} from */
  function moveOn(from) {
    if (lingering === from) lingering = "";
    rethink();
  }
}
