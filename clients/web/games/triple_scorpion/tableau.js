/** The piles on the page. A card keeps its element as it moves, so it keeps the focus too. */

import { FACE_DOWN, isKnown, rankOf } from "../../../js/src/rules/cards.js";
import { follows, RUN } from "../../../js/src/rules/triple_scorpion.js";
import { isStill } from "../../preferences.js";
import { h, set } from "../../ui/dom.js";
import { t } from "../../words.js";
import { cardName, paint } from "../card.js";
import { FINGER, gridFor, indexScale, pileUnder, spreadOut, stacked, THINNEST } from "./layout.js";

/** @import {Point, Spot} from "./layout.js" */
/** @typedef {{pile: number, index: number}} Place An empty pile's space has the index -1. */

/** @param {HTMLElement} element @param {Record<string, number>} lengths */
function measureOut(element, lengths) {
  for (const [name, px] of Object.entries(lengths)) set(element, { [`--${name}`]: `${px}px` });
}

/** @param {HTMLElement} card */
const faceOf = (card) => card.dataset.card ?? FACE_DOWN;

const FLIGHT_MS = 260;

/** Keeps a card above the piles that it crosses. @param {HTMLElement} card */
function lift(card) {
  if (!isStill()) card.animate({ zIndex: [5, 5] }, FLIGHT_MS);
}

/** A card's position, read from its style so as not to force a layout. @param {HTMLElement} card */
const whereIs = (card) => ["--x", "--y"].map((name) => card.style.getPropertyValue(name));

/** Flies a card to its new place. @param {HTMLElement} card @param {string[]} from */
function land(card, from) {
  if (isStill()) return;
  lift(card);
  const start = { offset: 0, translate: from.join(" ") };
  card.animate([start], { duration: FLIGHT_MS, easing: "ease-out" });
}

/**
 * Finished runs gather on their Kings, and fly off one card after another, Ace first.
 * @param {HTMLElement[]} cards Kings first.
 * @param {HTMLElement} surface
 */
function sendOff(cards, surface) {
  if (isStill() || !cards.length) return;
  const kings = cards.filter((card) => card.dataset.card?.[0] === "K");
  const [length, width] = [cards.length, surface.clientWidth];
  for (const [order, card] of cards.entries()) {
    const king = kings.find(({ dataset }) => dataset.card?.[1] === card.dataset.card?.[1]) ?? card;
    const [x, y] = whereIs(king);
    const gathered = {
      translate: `${x} calc(${y} + ${(RUN - rankOf(card.dataset.card ?? "") - 1) * 6}%)`,
      opacity: 1,
      scale: 1,
    };
    const duration = 900 + (length - order) * 35;
    const frames = [
      { ...gathered, offset: FLIGHT_MS / duration },
      { ...gathered, offset: 1 - 420 / duration, easing: "ease-in" },
      { translate: `${width * 0.12}px -100%`, opacity: 0, scale: 0.4 },
    ];
    set(card, { class: "card leaving", inert: true });
    surface.append(card);
    card.animate(frames, duration).onfinish = () => card.remove();
  }
}

export class Tableau {
  /** @type {string[][]} */
  piles = [];
  /** @type {HTMLElement[][]} */
  cards = [];
  /** @type {HTMLElement[]} */
  #spaces = [];
  /** @type {HTMLElement[]} */
  #columns = [];
  /** @type {Spot[][]} Where each card lies while its pile is not spread out. */
  #spots = [];
  /** @type {number | undefined} */
  #spread;
  /** @type {HTMLElement[]} */
  #held = [];
  #grid = gridFor(0, 0, 0);
  #tray = h("div", { class: "tray", hidden: true });
  element = h("div", { class: "scorpion" }, this.#tray);

  /** @param {boolean} isPlayable */
  constructor(isPlayable) {
    this.isPlayable = isPlayable;
    new ResizeObserver(() => this.#resize()).observe(this.element);
  }

  /** @param {Place} place */
  at({ pile, index }) {
    return this.cards[pile][index] ?? this.#spaces[pile];
  }

  /** The last card of a pile, or its space. @param {number} pile */
  end(pile) {
    return this.at({ pile, index: this.cards[pile].length - 1 });
  }

  /** @param {Element | null | undefined} element @returns {Place | undefined} */
  placeOf(element) {
    const pile = this.#columns.indexOf(/** @type {HTMLElement} */ (element?.parentElement));
    const index = this.cards[pile]?.indexOf(/** @type {HTMLElement} */ (element));
    return pile < 0 ? undefined : { pile, index };
  }

  /**
   * Whether a card is squeezed too thin to choose.
   * @param {Place} place
   * @param {Point} [finger] Where it touched, which may be just below the strip that it meant.
   */
  isCrowded({ pile, index }, finger) {
    const [cards, spots] = [this.piles[pile], this.#spots[pile]];
    /** @param {number} at */
    const isThin = (at) => spots[at]?.strip < (finger ? FINGER : THINNEST) && isKnown(cards[at]);
    if (index < 0 || cards.filter(isKnown).length < 2) return false;
    const isAtTheEdge = finger && this.#within(finger).y - spots[index].y < FINGER / 2;
    return isThin(index) || Boolean(isAtTheEdge && isThin(index - 1));
  }

  get spread() {
    return this.#spread;
  }

  /** Lays one pile out to be read, or none. */
  set spread(pile) {
    if (pile === this.#spread) return;
    this.#spread = pile;
    this.#arrange();
  }

  /** @param {Place} place @param {Point} corner Where the card's top left is, in the window. */
  hold({ pile, index }, corner) {
    const { x, y } = this.#within(corner);
    const spots = this.#spots[pile].slice(index);
    this.#held = this.cards[pile].slice(index);
    for (const [order, card] of this.#held.entries()) {
      card.classList.add("held");
      measureOut(card, { x, y: y + spots[order].y - spots[0].y });
    }
  }

  letGo() {
    for (const card of this.#held.splice(0)) {
      card.classList.remove("held");
      lift(card);
    }
    this.#arrange();
  }

  /** @param {Point} corner @param {number[]} targets */
  pileUnder(corner, targets) {
    return pileUnder(this.#within(corner), targets, this.#grid);
  }

  /** @param {string[][]} piles @param {boolean} animate */
  show(piles, animate) {
    if (!this.#columns.length) this.#build(piles.length);
    const loose = this.#takeOffWhatMoved(piles);
    /** @type {[HTMLElement, string[]][]} */
    const flights = [];
    for (const [pile, cards] of piles.entries()) {
      for (const card of cards.slice(this.cards[pile].length)) {
        const [element, from] = [...loose].find(([other]) => faceOf(other) === card) ?? [
          this.#create("card"),
        ];
        if (from) flights.push([element, from]);
        loose.delete(element);
        this.cards[pile].push(this.#columns[pile].appendChild(element));
      }
      this.#paint(pile, cards);
    }
    this.piles = piles;
    this.#arrange();
    if (!animate) return;
    for (const [card, from] of flights) land(card, from);
    const gone = [...loose.keys()].sort((a, b) => rankOf(faceOf(b)) - rankOf(faceOf(a)));
    sendOff(gone, this.element);
  }

  /** @param {string} kind */
  #create(kind) {
    return this.isPlayable
      ? h("button", { class: kind, tabindex: -1 })
      : h("span", { class: kind });
  }

  /** @param {number} count */
  #build(count) {
    this.cards = Array.from({ length: count }, () => []);
    this.#spaces = this.cards.map(() => this.#create("space"));
    this.#columns = this.#spaces.map((space, pile) => h("div", { "data-pile": pile }, space));
    this.element.append(...this.#columns);
    this.#resize();
  }

  /** @param {string[][]} piles @returns {Map<HTMLElement, string[]>} Where each card was. */
  #takeOffWhatMoved(piles) {
    const moved = this.cards.flatMap((cards, pile) => {
      const first = cards.findIndex((card, index) => {
        const [was, is] = [faceOf(card), piles[pile][index]];
        return !is || (was !== is && isKnown(was) && isKnown(is));
      });
      return first < 0 ? [] : cards.splice(first);
    });
    const origins = new Map(moved.map((card) => [card, whereIs(card)]));
    for (const card of moved) set(card, { class: "card", "data-mark": null }).remove();
    this.#held = this.#held.filter((card) => !origins.has(card));
    if (moved.length) this.#spread = undefined;
    return origins;
  }

  /** @param {number} pile @param {string[]} cards */
  #paint(pile, cards) {
    this.#spaces[pile].hidden = cards.length > 0;
    for (const [index, card] of cards.entries()) {
      const element = paint(this.cards[pile][index], card);
      element.classList.toggle("linked", follows(card, cards[index - 1]));
      if (!this.isPlayable) continue;
      const [name, count] = [cardName(card), cards.length - 1 - index];
      const label = count ? t("spokenBoard.buriedCard", { card: name, count }) : name;
      set(element, { "aria-label": label, "aria-hidden": card === FACE_DOWN && "true" });
    }
    if (!this.isPlayable) return;
    const count = cards.lastIndexOf(FACE_DOWN) + 1;
    const label = t(count ? "spokenBoard.pileWithFaceDown" : "spokenBoard.pile", {
      number: pile + 1,
      count,
    });
    set(this.#columns[pile], { role: "group", "aria-label": label });
    set(this.#spaces[pile], { "aria-label": t("spokenBoard.emptyPile") });
  }

  /** @param {Point} point */
  #within({ x, y }) {
    const box = this.element.getBoundingClientRect();
    return { x: x - box.x, y: y - box.y };
  }

  #resize() {
    const { element } = this;
    this.#grid = gridFor(this.cards.length, element.clientWidth, element.clientHeight);
    measureOut(element, { w: this.#grid.card });
    for (const [pile, space] of this.#spaces.entries()) measureOut(space, this.#grid.homes[pile]);
    element.classList.add("resizing");
    this.#arrange();
    // Reading the layout applies the new places before the cards may glide again.
    element.getBoundingClientRect();
    element.classList.remove("resizing");
  }

  #arrange() {
    this.#tray.hidden = this.#spread === undefined;
    this.#spots = this.piles.map((cards, pile) => stacked(cards, pile, this.#grid));
    for (const [pile, home] of this.#spots.entries()) {
      const onTray = pile === this.#spread ? this.#fillTray(pile) : [];
      const spots = [...home.slice(0, home.length - onTray.length), ...onTray];
      for (const [index, { x, y, ...size }] of spots.entries()) {
        const card = this.cards[pile][index];
        card.classList.toggle("on-tray", index >= home.length - onTray.length);
        set(card, { "--index-scale": indexScale(size.strip, this.#grid) });
        measureOut(card, this.#held.includes(card) ? size : { x, y, ...size });
      }
    }
  }

  /** @param {number} pile */
  #fillTray(pile) {
    const { tray, spots } = spreadOut(this.piles[pile].filter(isKnown).length, pile, this.#grid);
    measureOut(this.#tray, tray);
    return spots;
  }
}
