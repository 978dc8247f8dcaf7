import { iconButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { form } from "../ui/fields.js";
import { attempt } from "../ui/notices.js";
import { nameTag } from "../ui/people.js";
import { roomWords } from "../words/room.js";

/** @import {Connection} from "../sdk.js" */

const END_SLACK_PX = 8;

/** @param {Connection} connection */
export function emotes(connection) {
  const buttons = Object.entries(roomWords.chat.emotes).map(([emote, name]) =>
    h(
      "button",
      { type: "button", "aria-label": name, onclick: () => attempt(() => connection.say(emote)) },
      emote,
    ),
  );
  return h("div", { class: "emotes" }, ...buttons);
}

/** @param {Connection} connection */
export function chatPanel(connection) {
  const text = roomWords.chat;
  const log = h("div", {
    class: "log",
    role: "log",
    tabindex: 0,
    "aria-label": text.title,
    "data-empty": text.empty,
  });
  const input = h("input", {
    maxlength: 200,
    placeholder: text.prompt,
    "aria-label": text.prompt,
    enterkeyhint: "send",
  });
  const send = async () => {
    const line = input.value;
    if (!line.trim()) return;
    input.value = "";
    await connection.say(line).catch((error) => {
      input.value ||= line;
      throw error;
    });
  };
  const speak = h(
    "div",
    { class: "stack" },
    emotes(connection),
    form({ class: "link-box" }, () => attempt(send), input, iconButton("send", text.send, send)),
  );
  const element = h("section", { class: "panel stack chat" }, h("h2", {}, text.title), log, speak);
  /** @type {Map<number, HTMLElement>} By the line's number. */
  const shown = new Map();

  function update() {
    element.hidden = !connection.room.settings.chat || connection.room.settings.max_players === 1;
    speak.hidden = !connection.you;
    const isAtTheEnd = log.scrollHeight - log.scrollTop - log.clientHeight < END_SLACK_PX;
    const numbers = new Set(connection.chat.map(({ number }) => number));
    for (const [number, line] of shown) {
      if (numbers.has(number)) continue;
      line.remove();
      shown.delete(number);
    }
    for (const { number, name, text, player } of connection.chat) {
      if (shown.has(number)) continue;
      shown.set(number, log.appendChild(h("p", {}, nameTag(name), " ", h("bdi", {}, text))));
      // Somebody who has scrolled back is reading, unless they have just spoken.
      if (isAtTheEnd || player === connection.you) log.scrollTop = log.scrollHeight;
    }
  }
  return { element, update };
}
