/** Ready-made rules, from which each game makes its own. */

/** @import {Settings, SettingsChange} from "../../js/src/protocol.js" */

/** @type {(options: SettingsChange["options"], minutes: number) => SettingsChange} */
export const strict = (options, minutes) => ({
  options,
  scoring: "time",
  undo: false,
  time_limit_s: minutes * 60,
  finish_window_s: 60,
});

/** @type {typeof strict} */
export const relaxed = (options, minutes) => ({
  ...strict(options, minutes),
  undo: true,
  finish_window_s: minutes * 60,
});

/** @param {SettingsChange} preset @param {Settings} settings */
export function isInForce(preset, settings) {
  return Object.entries(preset).every(
    ([key, value]) => JSON.stringify(Reflect.get(settings, key)) === JSON.stringify(value),
  );
}
