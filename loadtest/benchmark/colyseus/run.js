// One player's run through plain Tri Peaks, and the ranking of runs.

/** @typedef {{kind: "play", slot: number} | {kind: "draw"}} Move */

const RANKS = "A23456789TJQK";
const SLOTS = 28;
const DRAWS = 23;
const HUMAN_MS_A_MOVE = 150;
const FEWEST_MOVES_TO_TELL = 10;

/** The left one of the two slots that cover each slot above the bottom row. */
const LEFT_COVERS = [3, 5, 7, 9, 10, 12, 13, 15, 16, 18, 19, 20, 21, 22, 23, 24, 25, 26];
const COVERS = Array.from({ length: SLOTS }, (_, slot) =>
  slot < LEFT_COVERS.length ? 0b11 << LEFT_COVERS[slot] : 0,
);
/** @type {Move} */
const DRAW = { kind: "draw" };
/** @type {Move[]} */
const PLAYS = COVERS.map((_, slot) => ({ kind: "play", slot }));

export class Run {
  /** @type {{move: Move, atMs: number}[]} */
  steps = [];
  status = "playing";
  /** A bit for each slot that still has its card. */
  remaining = (1 << SLOTS) - 1;
  cardsLeft = SLOTS;
  stock = DRAWS;
  streak = 0;
  scoreReachedMs = 0;

  /**
   * @param {string} race
   * @param {string} player
   * @param {string[]} deck
   */
  constructor(race, player, deck) {
    this.race = race;
    this.player = player;
    this.deck = deck;
    /** @type {(string | null)[]} */
    this.slots = Array(SLOTS).fill("??");
    this.waste = deck[SLOTS];
    this.legal = this.#survey();
  }

  /**
   * Makes the move, and says whether it was legal.
   * @param {Move} wanted
   * @param {number} atMs
   */
  make(wanted, atMs) {
    const move = wanted.kind === "draw" ? DRAW : PLAYS[wanted.slot];
    if (!this.legal.includes(move)) return false;
    if (move.kind === "draw") {
      this.waste = this.deck[this.deck.length - this.stock--];
      this.streak = 0;
    } else {
      this.waste = this.deck[move.slot];
      this.slots[move.slot] = null;
      this.remaining ^= 1 << move.slot;
      this.cardsLeft--;
      this.streak++;
      this.scoreReachedMs = atMs;
    }
    this.steps.push({ move, atMs });
    this.legal = this.#survey();
    if (this.legal.length === 0) this.status = this.remaining ? "stuck" : "won";
    return true;
  }

  board() {
    return {
      race: this.race,
      n: this.steps.length,
      status: this.status,
      cards_left: this.cardsLeft,
      score: -this.cardsLeft,
      penalty_ms: 0,
      game: "tri_peaks",
      slots: this.slots,
      waste: this.waste,
      stock: this.stock,
      streak: this.streak,
      legal: this.legal,
    };
  }

  progress() {
    const { player, status, cardsLeft } = this;
    return { player, n: this.steps.length, status, cards_left: cardsLeft, score: -cardsLeft };
  }

  /** Turns up the uncovered cards, and gives the legal moves. */
  #survey() {
    /** @type {Move[]} */
    const legal = [];
    const top = RANKS.indexOf(this.waste[0]);
    for (let slot = 0; slot < SLOTS; slot++) {
      if (!(this.remaining & (1 << slot)) || this.remaining & COVERS[slot]) continue;
      this.slots[slot] = this.deck[slot];
      const gap = Math.abs(RANKS.indexOf(this.deck[slot][0]) - top);
      if (gap === 1 || gap === RANKS.length - 1) legal.push(PLAYS[slot]);
    }
    if (this.stock && this.remaining) legal.push(DRAW);
    return legal;
  }
}

/** @type {(a: Run, b: Run) => number} */
const byMerit = (a, b) => a.cardsLeft - b.cardsLeft || a.scoreReachedMs - b.scoreReachedMs;

/** @param {Run[]} runs */
export function rank(runs) {
  return runs.toSorted(byMerit).map((run) => {
    const moves = run.steps.length;
    const elapsedMs = run.steps.at(-1)?.atMs ?? 0;
    return {
      player: run.player,
      place: 1 + runs.filter((other) => byMerit(other, run) < 0).length,
      status: run.status,
      cards_left: run.cardsLeft,
      score: -run.cardsLeft,
      elapsed_ms: elapsedMs,
      too_fast: moves >= FEWEST_MOVES_TO_TELL && elapsedMs < moves * HUMAN_MS_A_MOVE,
    };
  });
}
