/** @import {Course, Lesson} from "../lessons.js" */

/** @type {Lesson} */
const ALTERNATING = {
  title: "One up or down, in the other colour",
  text: "Tap a card that is one higher or lower than the card at the bottom. Red goes on black, and black on red.",
  picture: "6S 8C > 7H",
};
/** @type {Lesson} */
const STREAKS = {
  title: "Streaks score",
  text: "Cards played in a row score 1, 2, 3 and so on, until you draw. The three peaks add 15, 15 and 30.",
  picture: "4C 5H 6S",
};

/** @type {Course} */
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
  variant({ options, scoring }) {
    const [first, ...rest] = course.lessons;
    return {
      goal: `Clear as many of the ${Reflect.get(options, "extra_row") ? 39 : 28} cards as you can.`,
      lessons: [
        Reflect.get(options, "alternate_colors") ? ALTERNATING : first,
        ...rest,
        ...(scoring === "streak" ? [STREAKS] : []),
      ],
    };
  },
  keys: [
    ["A 2 … 9 0 J Q K", "Play a card of that rank"],
    ["← → Enter", "Choose a card, and play it"],
    ["D", "Draw"],
  ],
};
