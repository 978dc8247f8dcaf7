/** The host's own cards for every race: a seed, a seed's link or a pasted deck. */

import { MAX_MESSAGE_BYTES } from "../../constants.js";
import { findSeedLink, unreadable } from "../../games/seed_link.js";
import { button } from "../../ui/buttons.js";
import { h, set, write } from "../../ui/dom.js";
import { disclosure, draft, form } from "../../ui/fields.js";
import { attempt, explain } from "../../ui/notices.js";
import { ownSeat } from "../../ui/people.js";
import { isolated, t } from "../../words.js";
import { memoryOf } from "../memory.js";
import { FRESH_DEALS, isOwnDeal } from "./settings_in_words.js";

/** @import {Settings, SettingsChange} from "../../../js/src/protocol.js" */
/** @import {Connection} from "../../sdk.js" */

/** The server hangs up on a message that is too long, and a deck is not all of its message. */
const MOST_DECK_BYTES = MAX_MESSAGE_BYTES - 1000;
/** More cards than anybody would put in a seed. */
const SURELY_A_DECK = 20;
const CARD = /(?<![a-z\d])(10|[2-9atjqk]) ?([cdhs](?![a-z\d])|[♠-♧])/gi;

/** What to send as the deck. From a pasted replay, which is too long to send, that is its `deck`. @param {string} typed @returns {string | string[]} */
function deckIn(typed) {
  const fits = (/** @type {unknown} */ deck) =>
    new Blob([JSON.stringify(deck)]).size <= MOST_DECK_BYTES;
  if (fits(typed)) return typed;
  try {
    const { deck } = JSON.parse(typed);
    if (deck && fits(deck)) return deck;
  } catch {
    // Whatever else it is, it is too long.
  }
  throw unreadable(t("seed.faults.longDeck"));
}

/**
 * A link or a deck is taken for what it is, whichever box it went into.
 * @param {"seed" | "deck"} box
 * @param {string} typed
 * @returns {SettingsChange}
 */
function changeFor(box, typed) {
  if (!typed.trim()) throw unreadable(t("seed.faults.empty"));
  const link = findSeedLink(typed);
  if (link) return link;
  if (box === "deck" || (typed.match(CARD)?.length ?? 0) >= SURELY_A_DECK)
    return { deal: { kind: "deck", deck: deckIn(typed) } };
  if (/^\s*https?:\/\//i.test(typed)) throw unreadable(t("seed.faults.noSeed"));
  return { deal: { kind: "seed", seed: typed } };
}

/** @param {Settings["deal"]} deal @param {string} [seed] If this browser knows it. */
function describeCards({ kind, once }, seed) {
  const source = seed ? "knownSeed" : kind;
  // Not `named()`, which would translate a seed that is spelt like a bot's name.
  const values = { seed: isolated(seed ?? "") };
  return once
    ? t(`seed.lobby.inUseOnce.${source}`, values)
    : t(`seed.lobby.inUse.${source}`, values);
}

/** @param {Connection} connection */
export function seedOrDeck(connection) {
  const memory = memoryOf(connection.room.code);
  const verbatim = { autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

  /** @param {"seed" | "deck"} box @param {HTMLInputElement | HTMLTextAreaElement} input @param {string} label */
  function entry(box, input, label) {
    const fault = h("p", { class: "fault", role: "alert", id: `${box}-fault` });
    /** @param {string} message */
    const complain = (message) => {
      write(fault, message);
      set(input, { "aria-invalid": message ? "true" : null });
    };
    /** Resolves to whether the room took what is in the box. */
    async function send() {
      complain("");
      try {
        const change = changeFor(box, input.value);
        await connection.configure(change);
        memory.seedInUse = change.deal?.kind === "seed" ? String(change.deal.seed).trim() : "";
        memory.unusedBox = undefined;
        update();
        return true;
      } catch (error) {
        complain(explain(error));
        boxes.open = true;
        input.focus();
        return false;
      }
    }
    function oninput() {
      complain("");
      if (input.value.trim()) memory.unusedBox = box;
      else if (memory.unusedBox === box) memory.unusedBox = undefined;
      // Otherwise the last guest's Ready would start the race on other cards.
      if (ownSeat(connection)?.ready) attempt(() => connection.ready(false));
    }
    const use = button(label, send);
    set(input, { ...verbatim, "aria-describedby": fault.id, oninput });
    const field = h(
      "label",
      { class: "labelled" },
      t(box === "seed" ? "seed.lobby.seed" : "seed.lobby.deck"),
      draft(input, memory, box),
    );
    return {
      element: form({ class: "deal-entry row" }, () => use.click(), field, use, fault),
      send,
    };
  }
  const entries = {
    seed: entry(
      "seed",
      h("input", { placeholder: t("seed.lobby.seedExample"), enterkeyhint: "go" }),
      t("seed.lobby.useSeed"),
    ),
    deck: entry(
      "deck",
      h("textarea", { placeholder: t("seed.lobby.deckExample"), rows: 3, dir: "ltr" }),
      t("seed.lobby.useDeck"),
    ),
  };

  /** Uses whatever the host has typed and not yet used. Resolves to false if it is refused. */
  async function useTyped() {
    const box = connection.room.host === connection.you && memory.unusedBox;
    return box ? entries[box].send() : true;
  }

  const inUse = h("p", { role: "status" });
  const fresh = button(t("seed.lobby.fresh"), async () => {
    await connection.configure(FRESH_DEALS);
    memory.unusedBox = undefined;
    // The button is about to be hidden.
    boxes.querySelector("summary")?.focus();
  });
  const chosen = h("div", { class: "own-deal tile" }, inUse, fresh);
  const boxes = disclosure(
    t("seed.lobby.title"),
    memory,
    "showsDeal",
    entries.seed.element,
    entries.deck.element,
  );

  function update() {
    const { settings } = connection.room;
    const seed = settings.deal.kind === "seed" ? memory.seedInUse : "";
    chosen.hidden = !isOwnDeal(settings);
    write(inUse, chosen.hidden ? "" : describeCards(settings.deal, seed));
  }
  return { element: h("div", {}, boxes, chosen), update, useTyped };
}
