/** Keeping a page in step with its room: one view for each phase of each race. */

import { CLOSE_CODES } from "../constants.js";
import { loadGame } from "../games/game.js";
import { navigate } from "../router.js";
import { forgetToken, keepDuring } from "../session.js";
import { errorView, noticeView } from "../shell/error_page.js";
import { homeButton } from "../shell/frame.js";
import { noteRoom } from "../shell/under_way.js";
import { h, write } from "../ui/dom.js";
import { dotted } from "../ui/format.js";
import { toast } from "../ui/notices.js";
import { keepScreenAwake } from "../ui/wake_lock.js";
import { messagesIn, t } from "../words.js";
import { muting } from "./chat/muting.js";
import { NEWS_SHOWN_MS, newsTicker } from "./news.js";
import { roomErrorView } from "./quick_race.js";
import { keepUnsentMoves } from "./race/unsent.js";

/** @import {ChatLine} from "../../js/src/protocol.js" */
/** @import {Game} from "../games/game.js" */
/** @import {Visit} from "../router.js" */
/** @import {Connection} from "../sdk.js" */

/**
 * @typedef {{element: HTMLElement, update: () => void, overhear?: (line: ChatLine) => void}} View
 * @typedef {[name: string, create: (game: Game, signal: AbortSignal) => View]} ViewChoice
 *   A view is created afresh whenever the name changes.
 */

/** @param {Connection} connection */
function connectionNotice({ connected, stalled }) {
  if (!connected) return t("network.reconnecting");
  return stalled ? t("network.stalled") : "";
}

/**
 * Redraws the page whenever the room changes, until the visit ends.
 * @param {Visit} visit
 * @param {Connection} connection
 * @param {() => ViewChoice | string} chooseView Gives the view to show, or an address to go to.
 * @returns {() => void} Asks for the view to be chosen again.
 */
export function follow({ show, signal }, connection, chooseView) {
  keepDuring(connection, signal);
  keepUnsentMoves(connection, signal);
  keepScreenAwake(signal);
  const notice = h("p", { class: "reconnecting", role: "status" });
  const news = newsTicker(connection, signal);
  let [name, ending] = ["", new AbortController()];
  /** @type {View | undefined} */
  let view;
  let [isDue, hasEnded] = [false, false];

  async function render() {
    if (!isDue || hasEnded || signal.aborted) return;
    isDue = false;
    write(notice, connectionNotice(connection));
    notice.classList.toggle("overdue", connection.stalled);
    const { room } = connection;
    if (connection.you && !room.heat) noteRoom(room);
    const game = await loadGame(room.race?.settings ?? room.settings);
    // The room may have moved on to another game while this one loaded.
    if (hasEnded || signal.aborted || room.race?.id !== connection.room.race?.id) return;
    const choice = chooseView();
    if (typeof choice === "string") return navigate(choice, true);
    const [wanted, create] = choice;
    if (wanted !== name) {
      ending.abort();
      [name, ending] = [wanted, new AbortController()];
      view = create(game, ending.signal);
      view.element.append(news, notice);
      show(view.element);
    }
    view?.update();
    const alert = document.hidden && messagesIn("network.hiddenTab")[connection.room.phase];
    // A stream's window must not give the room's code away.
    const isStream = view?.element.hasAttribute("data-stream");
    const title = !isStream && (room.settings.title || t("lobby.room", { code: room.code }));
    document.title = dotted(alert, title, t("app.name"));
  }
  const renderOrFail = () =>
    render().catch((error) => {
      // Forgetting the view's name makes the next change replace this error page.
      name = "";
      show(errorView(error));
    });
  const renderSoon = () => {
    // A hidden tab gets no frames, and its player needs to hear the start most of all.
    if (document.hidden) queueMicrotask(renderOrFail);
    else if (!isDue) requestAnimationFrame(renderOrFail);
    isDue = true;
  };

  signal.addEventListener("abort", () => ending.abort());
  document.addEventListener("visibilitychange", renderSoon, { signal });
  muting.addEventListener("change", renderSoon, { signal });
  connection.on("change", renderSoon);
  connection.on("message", (message) => message.type === "chat" && view?.overhear?.(message.line));
  connection.on("ended", (error) => {
    if (signal.aborted) return;
    hasEnded = true;
    ending.abort();
    const closedBy = "closeCode" in error && Reflect.get(CLOSE_CODES, Number(error.closeCode));
    if (closedBy === "unauthorized") forgetToken();
    const { room, you } = connection;
    if (you && room.freed.includes(you))
      toast(t("news.yourSeatFreed", { code: room.code }), NEWS_SHOWN_MS);
    if (closedBy === "left") navigate("/");
    else if (closedBy === "room_not_found" && !(room.quick || room.challenge || room.heat))
      show(noticeView(messagesIn("lobby.closed"), homeButton()));
    else show(roomErrorView("code" in error ? error : { code: closedBy }));
  });
  renderSoon();
  return renderSoon;
}
