/** Ready-made rules for each game. */

/** @import {Settings, SettingsChange} from "../../js/src/protocol.js" */

const PLAIN = { extra_row: false, alternate_colors: false };

/**
 * @param {SettingsChange["options"]} options
 * @param {number} minutes
 * @returns {SettingsChange}
 */
const strict = (options, minutes) => ({
  options,
  scoring: "time",
  undo: false,
  time_limit_s: minutes * 60,
  finish_window_s: 60,
});

/** @type {typeof strict} */
const relaxed = (options, minutes) => ({
  ...strict(options, minutes),
  undo: true,
  finish_window_s: minutes * 60,
});

/** @type {Record<Settings["game"], Record<string, SettingsChange>>} */
export const PRESETS = {
  tri_peaks: {
    classic: strict(PLAIN, 5),
    relaxed: relaxed(PLAIN, 25),
    hard: strict({ ...PLAIN, extra_row: true }, 5),
  },
  triple_scorpion: {
    classic: strict({ piles: 14 }, 30),
    relaxed: relaxed({ piles: 14 }, 60),
    sprint: { options: { piles: 14 }, scoring: "cards", undo: false, time_limit_s: 300 },
  },
};

/** @param {SettingsChange} preset @param {Settings} settings */
export function isInForce(preset, settings) {
  return Object.entries(preset).every(
    ([key, value]) => JSON.stringify(Reflect.get(settings, key)) === JSON.stringify(value),
  );
}
