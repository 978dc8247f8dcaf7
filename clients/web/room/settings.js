/** The rules in plain words: presets for the host, with every setting behind them. */

import { h, set, write } from "../ui/dom.js";
import { choice, toggle } from "../ui/fields.js";
import { attempt } from "../ui/notices.js";
import { words } from "../words.js";
import { PRESETS, presetOf } from "./presets.js";
import { MOST_SEATS } from "./seats.js";

/** @import {SettingsChange} from "../../js/src/protocol.js" */
/** @import {Connection} from "../sdk.js" */

const text = words.settings;

/** @typedef {[show: () => HTMLElement, applies: () => boolean]} Field */

/**
 * @param {Connection} connection
 * @param {(command: () => Promise<unknown>) => void} run
 * @returns {Field[]}
 */
function createFields(connection, run) {
  const now = () => connection.room.settings;
  /** @param {object} change */
  const configure = (change) =>
    run(() => connection.configure(/** @type {SettingsChange} */ (change)));
  const isTimed = () => now().scoring === "time";
  const hasCompany = () => now().max_players > 1;

  /** @param {"undo" | "auto_start" | "chat"} name @param {() => boolean} applies @returns {Field} */
  const flag = (name, applies) => {
    const field = toggle(text[name], (on) => configure({ [name]: on }));
    return [() => field.set(now()[name]), applies];
  };
  /** @param {"extra_row" | "alternate_colors"} name @returns {Field} */
  const option = (name) => {
    const field = toggle(text[name], (on) =>
      configure({ options: { ...now().options, [name]: on } }),
    );
    return [() => field.set(Reflect.get(now().options, name)), () => name in now().options];
  };
  /**
   * @param {"time_limit_s" | "finish_window_s" | "undo_penalty_s" | "countdown_s" | "max_players"} name
   * @param {number[]} values
   * @returns {Field}
   */
  const amount = (name, values, applies = () => true) => {
    const spell = name === "max_players" ? String : words.duration;
    const offered = Object.fromEntries(values.map((value) => [value, spell(value)]));
    const field = choice(text[name], offered, (value) => configure({ [name]: Number(value) }));
    return [() => field.set(now()[name], spell(now()[name])), applies];
  };
  const scoring = choice(text.scoring, text.scorings, (value) => configure({ scoring: value }));
  const locked = toggle(text.locked, (on) => run(() => connection.lock(on)));
  const sitOut = toggle(text.sitOut, (on) => run(() => connection.sitOut(on)));
  const mySeat = () => connection.room.players.find(({ id }) => id === connection.you);

  return [
    option("extra_row"),
    option("alternate_colors"),
    [() => scoring.set(now().scoring), () => true],
    amount("time_limit_s", [60, 120, 180, 300, 600, 1500, 1800, 3600]),
    amount("finish_window_s", [0, 15, 30, 60, 120, 300, 1500], () => isTimed() && hasCompany()),
    flag("undo", isTimed),
    amount("undo_penalty_s", [0, 2, 5, 10, 30], () => now().undo),
    amount("countdown_s", [0, 3, 5, 10]),
    amount("max_players", [2, 4, 8, 16, 32, 48, MOST_SEATS]),
    flag("auto_start", hasCompany),
    flag("chat", hasCompany),
    [() => locked.set(connection.room.locked), hasCompany],
    [() => sitOut.set(mySeat()?.sitting_out ?? false), hasCompany],
  ];
}

/** @param {Connection} connection */
export function settingsPanel(connection) {
  let underWay = 0;
  /** @param {() => Promise<unknown>} command */
  const run = async (command) => {
    underWay++;
    await attempt(command);
    underWay--;
    update();
  };
  const fields = createFields(connection, run);
  const presets = Object.entries(PRESETS).map(([name, change]) => {
    const [title, detail] = text.presets[name];
    const onclick = () => run(() => connection.configure(change));
    return h(
      "button",
      { type: "button", "data-preset": name, onclick },
      h("strong", {}, title),
      h("small", {}, detail),
    );
  });
  const summary = h("p", { class: "quiet" });
  const list = h("div", { class: "fields" });
  const chooser = h("div", { class: "presets" }, ...presets);
  const more = h("details", {}, h("summary", {}, text.more), list);
  const element = h(
    "section",
    { class: "panel stack rules" },
    h("h2", {}, text.title),
    chooser,
    summary,
    more,
  );

  function update() {
    const { settings, host } = connection.room;
    chooser.hidden = more.hidden = host !== connection.you;
    write(summary, text.summary(settings));
    for (const preset of presets) {
      set(preset, { "aria-pressed": String(preset.dataset.preset === presetOf(settings)) });
    }
    // A field would jump back to its old value while its change is on the way.
    if (underWay) return;
    for (const [show, applies] of fields) {
      const field = show();
      field.hidden = !applies();
      if (!field.parentNode) list.append(field);
    }
  }
  return { element, update };
}
