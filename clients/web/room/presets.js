/** Ready-made rules. */

/** @import {Settings, SettingsChange} from "../../js/src/protocol.js" */

const PLAIN = { extra_row: false, alternate_colors: false };

/** @type {Record<string, SettingsChange>} */
export const PRESETS = {
  classic: {
    game: "tri_peaks",
    options: PLAIN,
    scoring: "time",
    undo: false,
    time_limit_s: 300,
    finish_window_s: 60,
  },
  relaxed: {
    game: "tri_peaks",
    options: PLAIN,
    scoring: "time",
    undo: true,
    time_limit_s: 1500,
    finish_window_s: 1500,
  },
  hard: {
    game: "tri_peaks",
    options: { ...PLAIN, extra_row: true },
    scoring: "time",
    undo: false,
    time_limit_s: 300,
    finish_window_s: 60,
  },
};

/** @param {Settings} settings */
export function presetOf(settings) {
  /** @type {Record<string, unknown>} */
  const current = { ...settings };
  return Object.keys(PRESETS).find((name) =>
    Object.entries(PRESETS[name]).every(
      ([key, value]) => JSON.stringify(current[key]) === JSON.stringify(value),
    ),
  );
}
