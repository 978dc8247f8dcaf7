/** The players whom this browser does not want to hear, in any room. The server is never told. */

import { recall, remember } from "../../storage.js";
import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { toggle } from "../../ui/fields.js";
import { quiet } from "../../ui/layout.js";
import { nameTag } from "../../ui/people.js";
import { t } from "../../words.js";

/** @import {Connection} from "../../sdk.js" */

/** Past this many, whoever was muted longest ago is heard again. */
const MOST_MUTED = 200;

/** Fires `change` when somebody may have been muted or unmuted, in this tab or another. */
export const muting = new EventTarget();
const tellViews = () => muting.dispatchEvent(new Event("change"));
addEventListener("storage", tellViews);

const read = () => new Set(recall("mutedPlayers")?.split(" "));
/** A copy of what is in storage, because a race checks it at every frame. */
let muted = read();
muting.addEventListener("change", () => {
  muted = read();
});

/** @param {string} player */
export const isMutedPlayer = (player) => muted.has(player);

/** @param {string} player @param {boolean} on */
function mute(player, on) {
  const players = read();
  if (on) players.add(player);
  else players.delete(player);
  remember({ mutedPlayers: [...players].slice(-MOST_MUTED).join(" ") });
  tellViews();
}

/**
 * The names, by id, of the others who have spoken or could. The latest to speak comes first.
 * @param {Connection} connection
 */
export function speakersIn({ room, chat, you }) {
  const names = new Map([...chat].reverse().map(({ player, name }) => [player, name]));
  for (const { id, name, strength } of room.players) if (!strength) names.set(id, name);
  if (you) names.delete(you);
  return names;
}

/** @param {Connection} connection */
function openMuting(connection) {
  const switches = [...speakersIn(connection)].map(([id, name]) =>
    toggle(nameTag(name), (on) => mute(id, on)).set(isMutedPlayer(id)),
  );
  // In a race, this is reached from another dialog.
  document.querySelector("dialog")?.close();
  openDialog(
    t("muting.title"),
    quiet(t("muting.how")),
    h("div", { class: "fields muting" }, ...switches),
  );
}

/** @param {Connection} connection @param {string} [kind] */
export const mutePlayersButton = (connection, kind = "") =>
  button(t("muting.title"), () => openMuting(connection), { class: kind });
