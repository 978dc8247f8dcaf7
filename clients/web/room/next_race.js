/** The buttons that get the next race going, in the lobby and under the results. */

import { navigate } from "../router.js";
import { button } from "../ui/buttons.js";
import { h, redraw } from "../ui/dom.js";
import { roomWords } from "../words/room.js";

/** @import {Connection} from "../sdk.js" */

const text = roomWords.next;

/**
 * @param {Connection} connection
 * @param {boolean} isRematch
 */
export function nextRaceBar(connection, isRematch) {
  const buttons = h("div", { class: "row" });
  const note = h("p", { role: "status" });
  const element = h("section", { class: "next-race", "aria-label": text.title }, note, buttons);

  function update() {
    const { room, you } = connection;
    const me = room.players.find(({ id }) => id === you);
    const racers = room.players.filter((seat) => seat.connected && !seat.sitting_out);
    const [isHost, isAlone] = [room.host === you, room.players.length === 1];
    const ready = racers.filter((seat) => seat.ready).length;
    const status = text.status(ready, racers.length, room.settings, isRematch);
    redraw(note, status, () => [status]);
    const isSolo = isAlone && (isRematch || room.settings.max_players === 1);
    const { goOn, again } = roomWords.series;
    const rematch = room.series ? (room.series.champion ? again : goOn) : text.rematch;
    redraw(buttons, [me?.ready, me?.sitting_out, isHost, isSolo, rematch], () => {
      if (!me)
        return [button(text.takeSeat, () => navigate(location.pathname), { class: "primary" })];
      const label = me.ready ? text.notReady : isRematch ? rematch : text.ready;
      const leads = isSolo || me.sitting_out;
      return [
        !leads &&
          button(label, () => connection.ready(!me.ready), {
            class: me.ready ? "" : "primary",
            "data-key": "ready",
          }),
        me.sitting_out && !isHost && button(text.joinIn, () => connection.sitOut(false)),
        isHost &&
          button(isSolo ? text.newDeal : text.start, () => connection.start(), {
            class: leads ? "primary" : "",
          }),
        isHost && isRematch && button(text.sameDeal, () => connection.start({ sameDeal: true })),
      ];
    });
  }
  return { element, update };
}
