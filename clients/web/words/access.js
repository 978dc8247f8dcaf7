/** The words of a private server. */

export const accessWords = {
  title: "This server is private",
  text: "Enter its access code. Whoever invited you will know it.",
  again:
    "It needs an access code that you have not given yet. Your name and records are still here.",
  code: "Access code",
  go: "Continue",
  wrong: "That is not the access code.",
};
