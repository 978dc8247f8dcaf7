export const replayWords = {
  replay: {
    title: "Replay",
    raced: (/** @type {string} */ when) => `Raced ${when}`,
    link: "Link to this replay",
    controls: "Playback",
    play: "Play",
    pause: "Pause",
    time: "Race time",
    speed: "Speed",
    speeds: { 1: "1×", 2: "2×", 4: "4×", 8: "8×" },
    move: (/** @type {number} */ n) => `Move ${n}`,
    /** @param {string} time @param {string} sum */
    counts: (time, sum) => `Time: ${time} (${sum || "no lag credit"})`,
    raceIt: "Race this deal",
    back: "Back to the room",
    othersReady: (/** @type {number} */ count) => `${count} ready for the next race`,
    toStandings: "Back to the standings",
  },
};
