/** @type {import("../lessons.js").Course} */
export const course = {
  goal: "Three packs, all on the table. Build twelve runs from King down to Ace, each in one suit.",
  lessons: [
    {
      title: "Down in suit",
      text: "Tap or drag any face-up card to a pile that ends in the next higher card of its suit. Whatever lies on it comes along.",
      kind: "sample",
      picture: "JC,7H:picked,2S:carried > 4D,QS,8H:target",
    },
    {
      title: "Kings fill the gaps",
      text: "Only a King starts an empty pile. A face-down card turns over once it is bare.",
      kind: "sample",
      picture: "??,KS:picked,5D:carried > _",
    },
    {
      title: "Link up a run",
      text: "Each card on its next higher one is a link. A whole run, King to Ace, leaves the table.",
      kind: "sample",
      picture: "KD,QD,JD … 3D,2D,AD",
    },
    {
      title: "Look before you move",
      text: "Hold a card to light up its neighbours in suit. Tap a tightly squeezed pile to spread it out.",
      kind: "sample",
      picture: "4C,TS:higher,6H 9S:picked,KH,3D AH,8S:lower,QC",
    },
  ],
  variant: ({ options }) => ({
    goal: `Three packs, on ${Reflect.get(options, "piles")} piles. Build twelve runs from King down to Ace, each in one suit.`,
  }),
  keys: [
    ["← → ↑ ↓", "Go from pile to pile, and along one"],
    ["A 2 … 9 0 J Q K", "Go to the next card of that rank"],
    ["Enter", "Move the card, or choose where it goes"],
    ["Esc", "Put the card down, even in mid-drag"],
  ],
};
