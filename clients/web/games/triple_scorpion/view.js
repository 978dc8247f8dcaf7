/** The Triple Scorpion table: picking a card, and choosing where it goes. */

import { isKnown } from "../../../js/src/rules/cards.js";
import { follows, shiftsFrom } from "../../../js/src/rules/triple_scorpion.js";
import { h, set } from "../../ui/dom.js";
import { shake } from "../../ui/motion.js";
import { announce } from "../../ui/notices.js";
import { anyOf, t } from "../../words.js";
import { cardName } from "../card.js";
import { keyOf } from "../controls.js";
import { pointer } from "../pointer.js";
import { onGestures, placeAfter } from "./input.js";
import { Tableau } from "./tableau.js";

/** @import {Shift, TripleScorpionBoard} from "../../../js/src/protocol.js" */
/** @import {BoardView, Controls} from "../game.js" */
/** @import {Point} from "./layout.js" */
/** @import {Place} from "./tableau.js" */

/**
 * @param {Controls} [controls]
 * @returns {BoardView<TripleScorpionBoard, Shift>}
 */
export function view(controls) {
  const tableau = new Tableau(Boolean(controls));
  const element = h("div", { class: "board" }, tableau.element);
  const hint = pointer();
  /** @type {HTMLElement | undefined} The card whose neighbours and targets are lit. */
  let picked;
  /** Whether the picked card waits to be told which of its targets it goes to. */
  let isChoosing = false;
  /** @type {HTMLElement | undefined} The table's one stop for the Tab key. */
  let tabStop;
  /** @type {Shift | undefined} The move that a hint is showing. */
  let hinted;

  /** @param {Place} [place] */
  const targetsOf = (place) => (place ? shiftsFrom(tableau.piles, place).map(({ to }) => to) : []);
  const choices = () => (isChoosing ? targetsOf(tableau.placeOf(picked)) : []);
  const focused = () => tableau.placeOf(document.activeElement);

  /** @param {HTMLElement} [card] */
  function pick(card, toChoose = false) {
    [picked, isChoosing] = [card, toChoose];
    const [place, face] = [tableau.placeOf(card), card?.dataset.card];
    const group =
      place && face && isKnown(face) ? tableau.cards[place.pile].slice(place.index) : [];
    const ends = targetsOf(place).map((pile) => tableau.end(pile));
    /** @param {HTMLElement} other */
    function markOf(other) {
      if (other === group[0]) return "picked";
      if (ends.includes(other)) return "target";
      if (follows(face, other.dataset.card)) return "higher";
      if (follows(other.dataset.card, face)) return "lower";
      return group.includes(other) && "carried";
    }
    for (const other of element.querySelectorAll(controls ? "button" : "span")) {
      set(other, {
        "data-mark": markOf(other),
        "aria-pressed": toChoose && other === card && "true",
      });
    }
  }

  function putDown() {
    tableau.spread = undefined;
    pick();
  }

  function dropHint() {
    hinted = undefined;
    hint.clear();
  }

  /** The hinted move, if this card is either end of it. @param {HTMLElement} card */
  function hintAt(card) {
    if (!hinted || isChoosing) return undefined;
    return [tableau.at(hinted), tableau.end(hinted.to)].includes(card) ? hinted : undefined;
  }

  /** @param {Place} place @param {number} to */
  function shift(place, to) {
    controls?.intend({ kind: "shift", ...place, to });
  }

  /** Moves a card that has one place to go, and otherwise asks. @param {HTMLElement} card */
  function choose(card) {
    const [place, from] = [tableau.placeOf(card), tableau.placeOf(picked)];
    if (!place) return;
    tableau.spread = undefined;
    const advised = hintAt(card);
    if (advised) return shift(advised, advised.to);
    if (isChoosing && card === picked) return pick();
    if (from && (choices().includes(place.pile) || place.index < 0)) {
      pick();
      return shift(from, place.pile);
    }
    if (place.index < 0) return;
    const targets = targetsOf(place);
    // One empty pile is as good as another.
    const isOpen = targets.length > 1 && tableau.piles[targets[0]].length > 0;
    pick(card, isOpen);
    if (isOpen) return;
    shift(place, targets[0] ?? shiftsFrom(tableau.piles, place, "wait")[0]?.to ?? place.pile);
  }

  /** @param {HTMLElement} card */
  function press(card) {
    if (!isChoosing && card.dataset.card && !hintAt(card)) pick(card);
  }

  /** @param {HTMLElement | null} card @param {Point} [finger] */
  function tap(card, finger) {
    const place = tableau.placeOf(card);
    if (!card || !place) return putDown();
    const isSpread = tableau.spread === place.pile;
    if (tableau.spread !== undefined && !isSpread) return putDown();
    const isMeant = isSpread || hintAt(card) || choices().includes(place.pile);
    if (isMeant || !tableau.isCrowded(place, finger)) return choose(card);
    pick();
    tableau.spread = place.pile;
  }

  /** @param {HTMLElement} card */
  function activate(card) {
    choose(card);
    if (!isChoosing) return;
    const numbers = anyOf(choices().map((pile) => String(pile + 1)));
    announce(t("spokenBoard.choosePile", { card: cardName(card.dataset.card ?? ""), numbers }));
    focus(tableau.end(choices()[0]));
  }

  /** @param {HTMLElement} card @param {Point} corner */
  function drag(card, corner) {
    const place = tableau.placeOf(card);
    if (!place || !card.firstChild) return;
    if (picked !== card || isChoosing) pick(card);
    tableau.spread = undefined;
    tableau.hold(place, corner);
  }

  /** @param {HTMLElement} card @param {Point} [corner] */
  function drop(card, corner) {
    const place = tableau.placeOf(card);
    const to = corner && tableau.pileUnder(corner, targetsOf(place));
    if (place && to !== undefined && to !== place.pile) shift(place, to);
    tableau.letGo();
  }

  /** @param {HTMLElement} card */
  function stopAt(card) {
    if (tabStop) tabStop.tabIndex = -1;
    tabStop = set(card, { tabindex: 0 });
  }

  /** @param {HTMLElement} card */
  function focus(card) {
    stopAt(card);
    card.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    if (event.key === "Escape") {
      callOffGesture?.();
      dropHint();
      if (isChoosing && picked) focus(picked);
      putDown();
      return true;
    }
    const place = placeAfter(keyOf(event), tableau.piles, focused(), choices());
    if (!place) return false;
    const card = tableau.at(place);
    focus(card);
    if (!choices().includes(place.pile) || card !== tableau.end(place.pile)) pick(card);
    const needsRoom = tableau.spread === place.pile || tableau.isCrowded(place);
    tableau.spread = needsRoom ? place.pile : undefined;
    return true;
  }

  /** @param {TripleScorpionBoard} board @param {boolean} animate */
  function show({ piles }, animate) {
    if (JSON.stringify(piles) === JSON.stringify(tableau.piles)) return;
    const hasMoved = piles.some((cards, pile) => cards.length !== tableau.piles[pile]?.length);
    const before = focused();
    const hadFocus = before && tableau.at(before);
    tableau.show(piles, animate);
    if (hasMoved) dropHint();
    pick(hasMoved ? undefined : picked, isChoosing && !hasMoved);
    if (!controls) return;
    /** @param {HTMLElement | undefined} card @param {number} pile */
    const orEndOf = (card, pile) =>
      card?.firstChild && tableau.placeOf(card) ? card : tableau.end(pile);
    if (before) focus(orEndOf(hadFocus, before.pile));
    else stopAt(orEndOf(tabStop, 0));
  }

  /** On a board that is only to look at, a click spreads a pile out. @param {Event} event */
  function browse({ target }) {
    const place = tableau.placeOf(/** @type {Element} */ (target));
    const isWanted = place && tableau.spread === undefined && tableau.at(place).firstChild;
    tableau.spread = isWanted ? place.pile : undefined;
  }

  const callOffGesture = controls && onGestures(element, { press, tap, activate, drag, drop });
  if (!controls) element.addEventListener("click", browse);
  return {
    element,
    show,
    key,
    nudge: (move) => shake(tableau.at(move)),
    point(move) {
      putDown();
      hinted = move;
      // A ring around a covered card would seem to take in the cards that lie on it.
      set(tableau.at(move), { "data-mark": "picked" });
      hint.at(tableau.end(move.to));
    },
  };
}
