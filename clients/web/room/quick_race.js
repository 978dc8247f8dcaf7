/** Asking for a quick race, from wherever one is offered. */

import { GAME_NAMES } from "../games/catalog.js";
import { navigate } from "../router.js";
import { asPlayer, client, myId } from "../session.js";
import { errorView, noticeView } from "../shell/error_page.js";
import { recall, remember } from "../storage.js";
import { button, linkButton } from "../ui/buttons.js";
import { messagesIn, t } from "../words.js";

/** @import {GameName} from "../games/catalog.js" */

/**
 * The address names the game, so that it can still offer a race once the room has gone.
 * @param {Pick<import("../../js/src/protocol.js").Room, "code" | "settings">} room
 */
export const quickAddress = ({ code, settings }) => `/r/${code}?quick=${settings.game}`;

/** When the last ghost race that this player was told of ended. Null before their first quick race. */
export function ghostNewsReadUntil() {
  const [player, instant] = recall("outingsTold")?.split(" ") ?? [];
  return player && player === myId() ? Number(instant) : null;
}

/** @param {number} instant */
export const noteGhostNewsRead = (instant) => remember({ outingsTold: `${myId()} ${instant}` });

/** @param {GameName} game @param {string} [typedName] */
export async function quickRace(game, typedName) {
  const room = await asPlayer(() => client.createQuickRace(game), typedName);
  noteGhostNewsRead(ghostNewsReadUntil() ?? 0);
  navigate(quickAddress(room));
}

/** @param {GameName} game */
export const quickButton = (game, label = t("quick.race")) =>
  button(label, () => quickRace(game), { class: "primary", icon: "bolt" });

/** As `errorView`, but a quick room that has gone offers another. @param {unknown} error */
export function roomErrorView(error) {
  const asked = new URLSearchParams(location.search).get("quick");
  const game = GAME_NAMES.find((name) => name === asked);
  const { code } = /** @type {{code?: string}} */ (error);
  if (!game || code !== "room_not_found") return errorView(error);
  return noticeView(messagesIn("quick.gone"), quickButton(game), linkButton(t("quick.home"), "/"));
}
