/** The words of a race that is on. */

import { duration } from "./grammar.js";

export const raceWords = {
  race: {
    standings: "Standings",
    time: "Time",
    timeLeft: "Ends in",
    limit: (/** @type {number} */ seconds) => `Time limit: ${duration(seconds)}.`,
    hintCosts: "Take a hint, and this game sets no record.",
    hinted: "You took a hint, so this game sets no record.",
    undo: (/** @type {number} */ penalty) => (penalty ? `Undo (+${penalty} s)` : "Undo"),
    nothingToUndo: "There is nothing to undo",
    hint: "Hint (this run then sets no record)",
    onlyUndo: "No moves left: undo, or resign",
    resign: "Resign",
    /** @param {number} round @param {number} rounds */
    round: (round, rounds) => `Round ${round} of ${rounds}`,
    backToEvent: "Back to the event",
    resignQuestion: {
      title: "Resign?",
      text: "You will be ranked by how far you got.",
      yes: "Yes, resign",
      no: "Keep playing",
    },
    end: "End the race",
    endQuestion: {
      title: "End the race?",
      text: "Everyone is ranked by how far they have got, and it sets no record.",
      yes: "End it now",
      no: "Let it run",
    },
    callOff: "Call it off",
    callOffQuestion: {
      title: "Call the race off?",
      text: "It ends now, sets no record, and does not count in the series.",
      yes: "Call it off now",
      no: "Let it run",
    },
    verdicts: {
      playing: "",
      won: "You cleared it!",
      stuck: "No moves left",
      resigned: "You resigned",
      timed_out: "Time's up",
      watching: "A race is on",
    },
    yourTurnSoon: "A rival has a head start. Your cards come in",
    othersGoOn: "The others are still racing.",
    creditMayTell: "The others are still racing, and lag credit may yet change the places.",
    nextRace: "You are watching this one.",
    watching: "You are watching.",
    chooseBoard: "Choose a name to see that board.",
    watch: (/** @type {string} */ name) => `Watch ${name}`,
    ownBoard: "Your board",
  },
  screen: {
    stream: "For a stream",
    locked: "This room is locked.",
    full: "This room is full.",
    close: "Neck and neck!",
    photoFinish: (/** @type {number} */ ms) => `A photo finish: won by ${ms / 1000} s.`,
  },
};
