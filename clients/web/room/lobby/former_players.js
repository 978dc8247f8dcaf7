/** The host's list of former players: remove one who chatted and left, or let a removed one back. */

import { client } from "../../session.js";
import { button } from "../../ui/buttons.js";
import { h, redraw } from "../../ui/dom.js";
import { whoTag } from "../../ui/people.js";
import { named, t } from "../../words.js";

/** @import {Player} from "../../../js/src/protocol.js" */
/** @import {Connection} from "../../sdk.js" */

/**
 * @param {Connection} connection
 * @param {(player: {id: string, name: string}) => unknown} remove
 */
export function formerPlayers(connection, remove) {
  const element = h("ul", { class: "people", "aria-label": t("seats.formerPlayers") });
  /** @type {Player[]} */
  let removed = [];
  /** @type {string[] | undefined} */
  let lastPresent;
  let naming = connection.room.settings.generated_names;

  async function lookAgain() {
    const askedUnder = naming;
    const answer = await client.getRemoved(connection.room.code).catch(() => null);
    if (answer && askedUnder === naming) removed = answer.players;
    update();
  }

  /** @param {Player} player */
  function removedRow({ id, name }) {
    const letBack = () => connection.freeSeat(id).then(lookAgain);
    const label = t("seats.letBackNamed", { name: named(name) });
    const props = { class: "small", "aria-label": label, "data-key": id };
    return h(
      "li",
      {},
      whoTag(name, t("seats.removed")),
      button(t("seats.letBack"), letBack, props),
    );
  }

  /** @param {[string, string]} speaker */
  function speakerRow([id, name]) {
    const label = t("seats.removeNamed", { name: named(name) });
    const props = { class: "small", "aria-label": label, "data-key": id };
    const out = button(t("seats.removeShort"), () => remove({ id, name }), props);
    return h("li", {}, whoTag(name, t("seats.hasLeft")), out);
  }

  function update() {
    const { room, you, chat } = connection;
    if (naming !== room.settings.generated_names) {
      [naming, removed, lastPresent] = [room.settings.generated_names, [], undefined];
    }
    const speakers = new Map(chat.map(({ player, name }) => [player, name]));
    for (const { id } of room.players) speakers.delete(id);
    const isHost = room.host === you;
    element.hidden = !isHost || !(speakers.size || removed.length);
    if (!isHost) return;
    redraw(element, [[...speakers], removed], () => [
      ...[...speakers].map(speakerRow),
      ...removed.map(removedRow),
    ]);
    // The list of removed players can have grown only if somebody has gone from the seats or chat.
    const present = [...room.players.map(({ id }) => id), ...speakers.keys()];
    const hasLostSomeone = lastPresent?.some((id) => !present.includes(id)) ?? true;
    lastPresent = present;
    if (hasLostSomeone) lookAgain();
  }
  return { element, update };
}
