/** The words of "how to play", which load only when they are needed. */

export const lessonWords = {
  keyboard: "With a keyboard",
  keys: [
    ["U", "Undo, where it is allowed"],
    ["H", "Ask for a hint, when playing alone"],
    ["R", "Have a screen reader read the board"],
  ],
};
