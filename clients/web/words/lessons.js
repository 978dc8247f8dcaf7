/** The words of "how to play", which load only when they are needed. */

export const lessonWords = {
  tri_peaks: {
    goal: "Everyone gets the same deal. Clear all three peaks before your friends do.",
    /** @type {Record<string, string[]>} */
    lessons: {
      play: [
        "One up or one down",
        "Tap a card that is one higher or lower than the card at the bottom. Suits don't matter.",
      ],
      wrap: [
        "Aces go both ways",
        "An Ace is next to the King and to the 2, so a streak can go round and round.",
      ],
      uncover: ["Uncover the peaks", "A card turns over when both cards on top of it are gone."],
      draw: ["Stuck? Draw", "Tap the face-down pile for a new card. You go through it only once."],
    },
    keys: [
      ["A 2 … 9 0 J Q K", "Play a card of that rank"],
      ["← → Enter", "Choose a card, and play it"],
      ["D", "Draw"],
    ],
  },
  triple_scorpion: {
    goal: "Three packs, all on the table. Build twelve runs from King down to Ace, each in one suit.",
    /** @type {Record<string, string[]>} */
    lessons: {
      shift: [
        "Down in suit",
        "Tap or drag any face-up card to a pile that ends in the next higher card of its suit. Whatever lies on it comes along.",
      ],
      king: [
        "Kings fill the gaps",
        "Only a King starts an empty pile. A face-down card turns over once it is bare.",
      ],
      run: [
        "Link up a run",
        "Each card on its next higher one is a link. A whole run, King to Ace, leaves the table.",
      ],
      look: [
        "Look before you move",
        "Hold a card to light up its neighbours in suit. Tap a tightly squeezed pile to spread it out.",
      ],
    },
    keys: [
      ["← → ↑ ↓", "Go from pile to pile, and along one"],
      ["A 2 … 9 0 J Q K", "Go to the next card of that rank"],
      ["Enter", "Move the card, or choose where it goes"],
      ["Esc", "Put the card down"],
    ],
  },
  keyboard: "With a keyboard",
  keys: [
    ["U", "Undo, where it is allowed"],
    ["H", "Ask for a hint, when playing alone"],
    ["R", "Have a screen reader read the board"],
  ],
};
