/** A button that counts unread chat and leads to it, for as long as the chat is out of sight. */

import { h, write } from "../../ui/dom.js";
import { watchSight } from "../../ui/sight.js";
import { t } from "../../words.js";
import { memoryOf } from "../memory.js";

/**
 * @param {import("../../sdk.js").Connection} connection
 * @param {HTMLElement} log
 * @param {() => import("../../../js/src/protocol.js").ChatLine[]} heard The lines in the log.
 * @returns {() => void} Brings the button up to date.
 */
export function chatShortcut(connection, log, heard) {
  const memory = memoryOf(connection.room.code);
  const element = h("button", { type: "button", class: "button small to-chat", hidden: true });
  element.addEventListener("click", () => {
    log.scrollTop = log.scrollHeight;
    log.scrollIntoView({ block: "center" });
    log.focus({ preventScroll: true });
  });
  let isInSight = false;

  function update() {
    if (isInSight) memory.readUntil = heard().at(-1)?.number;
    const unread = heard().filter(
      ({ number, player }) => number > (memory.readUntil ?? 0) && player !== connection.you,
    ).length;
    const hasCompany = connection.room.players.some(({ id, bot }) => id !== connection.you && !bot);
    element.hidden = isInSight || !log.clientHeight || !(unread || hasCompany);
    element.classList.toggle("unread", unread > 0);
    write(element, t(unread ? "news.toUnreadChat" : "news.toChat", { count: unread }));
  }

  // By then the view that is being built is on the page, with its bar.
  queueMicrotask(() => {
    log.closest("main")?.querySelector(".next-race")?.append(element);
    watchSight(log, (seen) => {
      isInSight = seen;
      update();
    });
  });
  return update;
}
