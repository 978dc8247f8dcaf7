import { EMOTES, MAX_CHAT_LENGTH } from "../../constants.js";
import { iconButton } from "../../ui/buttons.js";
import { h, write } from "../../ui/dom.js";
import { draft, form } from "../../ui/fields.js";
import { stack } from "../../ui/layout.js";
import { attempt } from "../../ui/notices.js";
import { nameTag } from "../../ui/people.js";
import { t } from "../../words.js";
import { memoryOf } from "../memory.js";
import { isMutedPlayer, mutePlayersButton, speakersIn } from "./muting.js";
import { chatShortcut } from "./shortcut.js";
import { say } from "./unsent_lines.js";

/** @import {Connection} from "../../sdk.js" */

/** A log that is scrolled to within this of its end counts as being at the end. */
const END_SLACK_PX = 8;

/** @param {Connection} connection */
export function emotes(connection) {
  const buttons = EMOTES.map((emote) => {
    const onclick = () => attempt(() => connection.say(emote));
    return h("button", { type: "button", "aria-label": t(`chat.emotes.${emote}`), onclick }, emote);
  });
  return h("div", { class: "emotes" }, ...buttons);
}

/**
 * Whether a new view gives the focus back to the chat. On a touch screen that raises a keyboard
 * over the results, so there it does so only for a half-typed line.
 * @param {import("../memory.js").Memory} memory
 */
const wantsFocus = ({ isChatting, chat }) =>
  isChatting && (Boolean(chat) || !matchMedia("(pointer: coarse)").matches);

/** @param {Connection} connection */
export function chatPanel(connection) {
  const memory = memoryOf(connection.room.code);
  const log = h("div", {
    class: "log",
    role: "log",
    tabindex: 0,
    "aria-label": t("chat.title"),
    "data-empty": t("chat.empty"),
    onscroll: notePlace,
  });
  const input = h("input", {
    maxlength: MAX_CHAT_LENGTH,
    placeholder: t("chat.prompt"),
    "aria-label": t("chat.prompt"),
    enterkeyhint: "send",
    "data-focus": connection.room.settings.chat && wantsFocus(memory),
    onfocus: noteFocus,
    // Removing the view also blurs the box. Waiting tells that apart from the player leaving it.
    onblur: () => queueMicrotask(noteFocus),
  });
  draft(input, memory, "chat");
  const send = async () => {
    const line = input.value;
    if (!line.trim()) return;
    input.value = memory.chat = "";
    await say(connection, line).catch((error) => {
      input.value ||= line;
      memory.chat ||= line;
      throw error;
    });
  };
  const speak = stack(
    emotes(connection),
    !connection.room.quick &&
      form(
        { class: "link-box" },
        () => attempt(send),
        input,
        iconButton("send", t("chat.send"), send),
      ),
  );
  const [muted, mutePlayers] = [h("small"), mutePlayersButton(connection, "small")];
  const header = h(
    "header",
    {},
    h("h2", {}, connection.room.quick ? t("chat.emotesOnly") : t("chat.title")),
    muted,
    mutePlayers,
  );
  const element = h("section", { class: "panel stack chat" }, header, log, speak);
  /** @type {Map<number, HTMLElement>} By the line's number. */
  const shown = new Map();
  const heard = () =>
    connection.chat.filter(({ player }) => player === connection.you || !isMutedPlayer(player));
  const showShortcut = chatShortcut(connection, log, heard);

  function noteFocus() {
    if (input.isConnected) memory.isChatting = document.activeElement === input;
  }

  /** Remembers the top line in view. Pixels won't do: old lines go, and views differ in width. */
  function notePlace() {
    if (!shown.size || !log.clientHeight) return;
    const { scrollTop, scrollHeight, clientHeight } = log;
    const inOrder = [...shown].sort(([one], [other]) => one - other);
    const top = inOrder.find(([, line]) => line.offsetTop + line.offsetHeight > scrollTop);
    const isAtTheEnd = scrollHeight - scrollTop - clientHeight < END_SLACK_PX;
    memory.reading =
      top && !isAtTheEnd ? { line: top[0], offset: scrollTop - top[1].offsetTop } : undefined;
  }

  function returnToPlace() {
    const { reading } = memory;
    const line = reading && shown.get(reading.line);
    log.scrollTop = reading ? (line ? line.offsetTop + reading.offset : 0) : log.scrollHeight;
  }

  function showMuting() {
    const speakers = [...speakersIn(connection).keys()];
    const count = speakers.filter(isMutedPlayer).length;
    mutePlayers.hidden = !speakers.length;
    write(muted, count ? t("muting.count", { count }) : "");
  }

  function showLines() {
    const { room, you } = connection;
    const chat = heard();
    const wasHidden = element.hidden;
    element.hidden = !room.settings.chat || room.settings.max_players === 1;
    if (room.quick && room.players.length < 2 && !chat.length) element.hidden = true;
    speak.hidden = !you;
    // Generated names change who the earlier lines are from, so a renamed line is drawn afresh.
    const names = new Map(chat.map(({ number, name }) => [number, name]));
    const isCurrent = (/** @type {number} */ number) =>
      shown.get(number)?.dataset.name === names.get(number);
    const gone = [...shown.keys()].filter((number) => !isCurrent(number));
    const added = chat.filter(({ number }) => !isCurrent(number));
    if (!gone.length && !added.length && !wasHidden) return;
    if (!wasHidden) notePlace();
    // Somebody who has scrolled back is reading, unless they have just spoken.
    if (shown.size && added.some(({ player }) => player === you)) memory.reading = undefined;
    for (const number of gone) {
      shown.get(number)?.remove();
      shown.delete(number);
    }
    for (const { number, name, text } of added) {
      // The lines of somebody who is unmuted go back among the others.
      const later = chat.find((other) => other.number > number && shown.has(other.number));
      const line = h("p", { "data-name": name }, nameTag(name), " ", h("bdi", {}, text));
      shown.set(number, log.insertBefore(line, (later && shown.get(later.number)) ?? null));
    }
    returnToPlace();
  }

  function update() {
    showMuting();
    showLines();
    showShortcut();
  }
  return { element, update };
}
