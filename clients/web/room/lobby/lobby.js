import { framed, titleBar } from "../../shell/frame.js";
import { linkBox, qrCode, reachWarning, watchSharedOrigin } from "../../shell/sharing.js";
import { button, linkButton } from "../../ui/buttons.js";
import { h, redraw, write } from "../../ui/dom.js";
import { spacedCode } from "../../ui/format.js";
import { quiet, twoColumns } from "../../ui/layout.js";
import { t } from "../../words.js";
import { chatPanel } from "../chat/chat.js";
import { seriesPanel } from "../contest/series.js";
import { ownStatus } from "../contest/status.js";
import { namingButton } from "./naming.js";
import { nextRaceBar } from "./next_race.js";
import { seatsPanel } from "./seats.js";
import { settingsPanel } from "./settings.js";

/** @import {Connection} from "../../sdk.js" */

/** @param {Connection} connection @param {AbortSignal} signal @param {HTMLElement} naming */
function invitePanel(connection, signal, naming) {
  const { code } = connection.room;
  const element = h("section", { class: "panel invite" });
  watchSharedOrigin(connection, signal, (shared) => {
    const { origin, isPrivate } = shared;
    const spoken = h(
      "div",
      {},
      h("h2", {}, t("invite.title")),
      quiet(t("invite.how")),
      h("p", { class: "code" }, spacedCode(code)),
      naming,
    );
    redraw(element, shared, () => [
      spoken,
      !isPrivate && qrCode(origin, code),
      linkBox(t("invite.link"), `${origin}/r/${code}`),
      reachWarning(shared),
    ]);
  });
  return element;
}

/** @param {Connection} connection @param {AbortSignal} signal */
export function lobbyView(connection, signal) {
  const { code } = connection.room;
  const rules = settingsPanel(connection);
  const parts = [
    seriesPanel(connection),
    seatsPanel(connection),
    rules,
    chatPanel(connection),
    nextRaceBar(connection, false, rules.useTypedDeal),
    ownStatus(connection),
    namingButton(connection),
  ];
  const [series, seats, settings, chat, next, own, naming] = parts.map((part) => part.element);
  const invite = invitePanel(connection, signal, naming);
  const races = linkButton(t("lobby.races"), `/r/${code}/races`, { class: "small" });
  const table = linkButton(t("lobby.table"), `/r/${code}/table`, { class: "small" });
  const element = framed(
    "lobby",
    titleBar(
      t("lobby.title"),
      linkButton(t("lobby.bigScreen"), `/r/${code}/screen`, {
        icon: "screen",
        target: "_blank",
        class: "small",
      }),
      table,
      races,
      connection.you && button(t("lobby.leave"), () => connection.leave(), { class: "small" }),
    ),
    own,
    twoColumns([series, invite, seats], [settings, chat]),
    next,
  );
  const title = /** @type {HTMLElement} */ (element.querySelector("h1"));

  function update() {
    write(title, connection.room.settings.title || t("lobby.title"));
    invite.hidden = connection.room.settings.max_players === 1;
    table.hidden = races.hidden = !connection.room.finished_races;
    for (const part of parts) part.update();
  }
  return { element, update };
}
