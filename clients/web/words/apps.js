/** The words of connected apps. */

export const appWords = {
  title: "Connected apps",
  why: "An app or a bot that you connect can race as you and see your results. It can't rename you, delete you or sign you out.",
  name: "The app's name",
  connect: "Connect an app",
  how: "Enter this code in the app. It works once, within 10 minutes.",
  unnamed: "An app with no name",
  /** @param {string} when */
  since: (when) => `Connected on ${when}`,
  disconnect: "Disconnect",
  disconnected: "The app is disconnected",
  onlyPlays: "This browser is connected as an app, so it can only play.",
  notHere: "That code was for an app, and is now used up. Make another for the app.",
};
