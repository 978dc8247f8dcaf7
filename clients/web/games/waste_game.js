/** Any game of slots, a waste and a stock, drawn from the places that its rules give the slots. */

import { FACE_DOWN, isKnown } from "../../js/src/rules/cards.js";
import { h, set, write } from "../ui/dom.js";
import { flyFrom, shake } from "../ui/motion.js";
import { listed, messagesIn, t } from "../words.js";
import { cardName, cardPicture, paint } from "./card.js";
import { keyOf, onCardPress, rankOfKey } from "./controls.js";
import { pointer } from "./pointer.js";

/** @import {Draw, Play} from "../../js/src/protocol.js" */
/** @import {WasteBoard, WasteRules} from "../../js/src/rules/waste_game.js" */
/** @import {BoardView, Controls, GameOf} from "./game.js" */

/** With more cards abreast than this, a phone needs faces that are drawn for narrow cards. */
const MOST_ACROSS_A_PHONE = 7;

/** The lessons that these games share. */
export const basics = {
  play: {
    ...messagesIn("lessons.play"),
    picture: "6S 8D > 7H",
  },
  wrap: {
    ...messagesIn("lessons.wrap"),
    picture: "KC 2D > AS",
  },
  draw: {
    ...messagesIn("lessons.draw"),
    picture: "?? > 4D",
  },
  keys: [
    ["A 2 … 9 0 J Q K", t("keyboard.playRank")],
    [`← → ${t("keyboard.enterKey")}`, t("keyboard.chooseAndPlay")],
    ["D", t("keyboard.draw")],
  ],
};

/**
 * @param {WasteRules} rules
 * @returns {GameOf<WasteBoard, Play | Draw>}
 */
export const wasteGame = (rules) => ({
  ...rules,
  view: (controls) => view(rules, controls),
  nudges: messagesIn("nudges"),
  level: (board) => board.cards_left,
  pitch: (board) => board.streak,
  gauges: ({ score, cards_left, streak }, { scoring }) => [
    scoring === "streak"
      ? { label: t("gauges.score"), value: score }
      : { label: t("gauges.cardsLeft"), value: cards_left },
    {
      label: t("gauges.streak"),
      value: streak,
      kind: "streak",
      pops: streak > 2,
      isHot: streak > 4,
    },
  ],
  done: (counts, settings) => 1 - counts.cards_left / rules.deal(settings).cards_left,
  describe(board) {
    const open = openSlots(rules, board).map((slot) => cardName(board.slots[slot] ?? ""));
    return t("spokenBoard.slots", {
      waste: cardName(board.waste),
      cards: listed(open),
      count: board.stock,
    });
  },
});

/**
 * The slots whose cards are uncovered and known, from left to right.
 * @type {(rules: WasteRules, board: WasteBoard) => number[]}
 */
const openSlots = ({ places, isCovered }, { slots }) =>
  slots
    .flatMap((card, slot) => (card && isKnown(card) && !isCovered(slots, slot) ? [slot] : []))
    .sort((a, b) => places[a].x - places[b].x);

/** The size of a layout, for the style sheet. @param {WasteRules["places"]} places */
function extentOf(places) {
  const xs = places.map(({ x }) => x);
  const left = Math.min(...xs);
  const across = (Math.max(...xs) - left) / 2 + 1;
  const kind = across > MOST_ACROSS_A_PHONE ? "waste-game wide" : "waste-game";
  return { class: kind, "--left": left, "--across": across, "--rows": places.at(-1)?.row };
}

/**
 * @param {WasteRules} rules
 * @param {Controls} [controls]
 * @returns {BoardView<WasteBoard, Play | Draw>}
 */
function view(rules, controls) {
  const { places } = rules;
  const middle = Math.max(...places.map(({ x }) => x)) / 2;
  const tag = controls ? "button" : "span";
  const cards = places.map(({ row, x }, slot) =>
    h(tag, { class: "card", "data-slot": slot, "--row": row, "--x": x, hidden: true }),
  );
  const stock = paint(h(tag, { class: "card stock" }), FACE_DOWN);
  const count = h("span", { class: "count", "aria-hidden": "true" });
  const waste = h("div", { class: "waste", role: "img" });
  const piles = h("div", { class: "piles" }, h("div", { class: "pile" }, stock, count), waste);
  const table = h("div", {}, h("div", { class: "slots" }, ...cards), piles);
  const element = h("div", { class: "board" }, table);
  /** @type {WasteBoard | undefined} */
  let shown;
  const hint = pointer();

  /** @param {Play | Draw} move */
  const cardOf = (move) => (move.kind === "draw" ? stock : cards[move.slot]);

  const open = () => (shown ? openSlots(rules, shown) : []);
  const focusedSlot = () => cards.findIndex((card) => card.matches(":focus"));

  /** @param {WasteBoard} board @param {WasteBoard} [before] */
  function showWaste(board, before) {
    const played = board.slots.findIndex((card, slot) => !card && before?.slots[slot]);
    const source = cards[played] ?? (before && board.stock < before.stock ? stock : null);
    set(waste, { "aria-label": t("spokenBoard.waste", { card: cardName(board.waste) }) });
    if (!source && waste.lastChild instanceof HTMLElement) {
      paint(waste.lastChild, board.waste);
      return;
    }
    // The cards beneath stay, so that the pile is never empty while one is in the air.
    const top = waste.appendChild(cardPicture(board.waste));
    if (waste.children.length > 4) waste.firstChild?.remove();
    if (source) flyFrom(top, source.getBoundingClientRect());
  }

  /** @param {WasteBoard} board @param {boolean} animate */
  function show(board, animate) {
    const before = shown;
    const focused = focusedSlot();
    shown = board;
    if (board.n !== before?.n) hint.clear();
    if (!before) set(table, extentOf(places.slice(0, board.slots.length)));
    showWaste(board, animate ? before : undefined);
    for (const [slot, card] of board.slots.entries()) {
      cards[slot].hidden = !card;
      if (card) paint(cards[slot], card);
      if (!card || !controls) continue;
      const isCovered = rules.isCovered(board.slots, slot);
      const name = cardName(card);
      set(cards[slot], {
        "aria-label": isCovered ? t("spokenBoard.coveredCard", { card: name }) : name,
        "aria-hidden": !isKnown(card) && "true",
        tabindex: (isCovered || !isKnown(card)) && -1,
      });
    }
    stock.classList.toggle("empty", board.stock === 0);
    if (controls) set(stock, { "aria-label": t("spokenBoard.drawButton", { count: board.stock }) });
    write(count, board.stock);
    if (cards[focused]?.hidden) focusNear(places[focused].x);
    if (animate && !before) dealOut(board);
  }

  /** @param {WasteBoard} board */
  function dealOut(board) {
    const from = stock.getBoundingClientRect();
    for (const slot of board.slots.keys())
      flyFrom(cards[slot], from, { delay: slot * 14, duration: 300 });
  }

  /** @param {number} x */
  function focusNear(x) {
    const [nearest] = open().sort((a, b) => Math.abs(places[a].x - x) - Math.abs(places[b].x - x));
    (cards[nearest] ?? stock).focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    if (!controls || !shown) return false;
    const [name, board, order] = [keyOf(event), shown, open()];
    const ofRank = order.filter((slot) => board.slots[slot]?.[0] === rankOfKey(name));
    const step = { ArrowLeft: -1, ArrowRight: 1 }[name];
    if (name === "d" || (name === " " && !(event.target instanceof HTMLButtonElement))) {
      controls.intend({ kind: "draw" });
    } else if (ofRank.length) {
      const fits = ofRank.filter((slot) => controls.isLegal({ kind: "play", slot }));
      controls.intend({
        kind: "play",
        slot: fits.includes(focusedSlot()) ? focusedSlot() : (fits[0] ?? ofRank[0]),
      });
    } else if (step) {
      const at = order.indexOf(focusedSlot());
      cards[order.at(at < 0 ? 0 : (at + step) % order.length) ?? -1]?.focus();
    } else if (name === "ArrowDown") stock.focus();
    else if (name === "ArrowUp") focusNear(middle);
    else return false;
    return true;
  }

  if (controls) {
    onCardPress(element, (card, isBounce) => {
      if (card === stock) controls.intend({ kind: "draw" });
      else if (!isBounce) controls.intend({ kind: "play", slot: Number(card.dataset.slot) });
    });
  }
  return {
    element,
    show,
    key,
    nudge: (move) => shake(cardOf(move)),
    point: (move) => hint.at(cardOf(move)),
  };
}
