/** @type {import("../lessons.js").Course} */
export const course = {
  goal: "Everyone gets the same deal. Clear all three peaks before your friends do.",
  lessons: [
    {
      title: "One up or one down",
      text: "Tap a card that is one higher or lower than the card at the bottom. Suits don't matter.",
      picture: "6S 8D > 7H",
    },
    {
      title: "Aces go both ways",
      text: "An Ace is next to the King and to the 2, so a streak can go round and round.",
      picture: "KC 2D > AS",
    },
    {
      title: "Uncover the peaks",
      text: "A card turns over when both cards on top of it are gone.",
      kind: "peak",
      picture: "?? 9C TH",
    },
    {
      title: "Stuck? Draw",
      text: "Tap the face-down pile for a new card. You go through it only once.",
      picture: "?? > 4D",
    },
  ],
  keys: [
    ["A 2 … 9 0 J Q K", "Play a card of that rank"],
    ["← → Enter", "Choose a card, and play it"],
    ["D", "Draw"],
  ],
};
