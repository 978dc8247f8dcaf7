/** A quick race's waiting screen: who has joined, and how soon it starts. */

import { GAMES } from "../../games/catalog.js";
import { client, myId } from "../../session.js";
import { framed, heading } from "../../shell/frame.js";
import { button } from "../../ui/buttons.js";
import { fill, h, redraw, whileShown, write } from "../../ui/dom.js";
import { avatar, racerNote, whoTag } from "../../ui/people.js";
import { measure, t } from "../../words.js";
import { quickButton } from "../quick_race.js";
import { isNewTo } from "../race/newcomer.js";
import { latestChange } from "./rating.js";

/** @import {Connection} from "../../sdk.js" */

/** The game's main rule, for a newcomer to read while waiting. @param {import("../../games/catalog.js").GameName} game */
function mainRule(game) {
  const picture = h("div", { class: "picture felt" });
  import("../../games/lessons.js")
    .then(({ firstPicture }) => firstPicture(game))
    .then(
      (drawn) => picture.replaceWith(drawn),
      () => picture.remove(),
    );
  return h("div", { class: "main-rule" }, picture, h("p", {}, GAMES[game].mainRule));
}

/** @param {Connection} connection */
export function matchmakingView(connection) {
  const { game, max_players } = connection.room.settings;
  const { you } = connection;
  const { quick } = connection.room;
  const list = h("ul", { class: "people", "aria-label": t("matchmaking.racers") });
  const wait = h("p", { class: "quiet", role: "timer" });
  function tick() {
    const leftMs = (connection.room.quick?.countdown_by ?? 0) - connection.now();
    const time = measure(Math.ceil(leftMs / 1000), "second");
    const when = t(leftMs > 0 ? "matchmaking.startsIn" : "matchmaking.starting", { time });
    write(wait, `${GAMES[game].title} · ${when}`);
  }
  tick();
  whileShown(wait, tick);
  const element = framed(
    "narrow matchmaking",
    h(
      "section",
      { class: "panel stack centred" },
      h(
        "div",
        {},
        heading(t("matchmaking.title")),
        wait,
        you && quick?.rated && latestChange(game),
      ),
      you && isNewTo(game) && mainRule(game),
      list,
      h("small", {}, you ? t("matchmaking.standIns") : t("matchmaking.watching")),
      you ? button(t("matchmaking.cancel"), () => connection.leave()) : quickButton(game),
    ),
  );

  /** @param {import("../../../js/src/protocol.js").Seat | undefined} seat @param {number} index */
  function place(seat, index) {
    const row = h("li", { class: seat ? "" : "free" });
    if (!seat) return fill(row, h("span", { class: "avatar" }), t("matchmaking.free"));
    const note = seat.id === you ? t("matchmaking.you") : racerNote({ bot: seat.bot });
    return fill(row, avatar(seat.name, index), whoTag(seat.name, note));
  }

  function update() {
    const { players } = connection.room;
    redraw(
      list,
      players.map(({ name }) => name),
      () => Array.from({ length: max_players }, (_, index) => place(players[index], index)),
    );
  }
  return { element, update };
}

/**
 * Somebody who goes to another page while racers are being found leaves their place to others.
 * @param {AbortSignal} signal
 * @param {Connection} connection
 */
export function cancelOnLeaving(signal, connection) {
  let hasEnded = false;
  connection.on("ended", () => {
    hasEnded = true;
  });
  signal.addEventListener("abort", () => {
    const { room, you } = connection;
    if (hasEnded || room.race || !you || you !== myId()) return;
    client.send(room.code, { type: "leave" }).catch(() => {});
  });
}
