/** The rules in plain words: presets for the host, with every setting behind them. */

import { h, redraw, write } from "../ui/dom.js";
import { choice, toggle } from "../ui/fields.js";
import { gameSwitch } from "../ui/game_switch.js";
import { attempt } from "../ui/notices.js";
import { words } from "../words/common.js";
import { isInForce, PRESETS } from "./presets.js";
import { MOST_SEATS } from "./seats.js";

/** @import {Settings, SettingsChange} from "../../js/src/protocol.js" */
/** @import {Connection} from "../sdk.js" */

const text = words.settings;

/** @type {Settings["series"][]} */
const SERIES = [
  { kind: "none" },
  ...[2, 3, 5].map((wins) => ({ kind: /** @type {const} */ ("first_to"), wins })),
  ...[3, 5, 10].map((races) => ({ kind: /** @type {const} */ ("points"), races })),
];
const SERIES_BY_NAME = new Map(SERIES.map((series) => [words.series.name(series), series]));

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
  /**
   * The choices that depend on the game.
   * @param {Settings["game"]} game
   * @returns {Field[]}
   */
  const ofGame = (game) => {
    const scoring = choice(text.scoring, text.scorings[game], (value) =>
      configure({ scoring: value, free_draws: true }),
    );
    const deal = choice(text.deal, text.deals[game], (value) =>
      configure({
        deal: value === "random" ? { kind: value } : { kind: "winnable", difficulty: value },
      }),
    );
    const applies = () => now().game === game;
    const { hostsDeal } = text;
    return [
      [() => deal.set(now().deal.difficulty ?? now().deal.kind, hostsDeal), applies],
      [() => scoring.set(now().scoring), applies],
    ];
  };
  const piles = choice(text.piles, text.layouts, (value) =>
    configure({ options: { piles: Number(value) } }),
  );
  const locked = toggle(text.locked, (on) => run(() => connection.lock(on)));
  const sitOut = toggle(text.sitOut, (on) => run(() => connection.sitOut(on)));
  const mySeat = () => connection.room.players.find(({ id }) => id === connection.you);

  return [
    option("extra_row"),
    option("alternate_colors"),
    [() => piles.set(Reflect.get(now().options, "piles") ?? 14), () => "piles" in now().options],
    ...ofGame("tri_peaks"),
    ...ofGame("triple_scorpion"),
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
  const games = gameSwitch((game) => run(() => connection.configure({ game })));
  const summary = h("p", { class: "quiet" });
  const list = h("div", { class: "fields" });
  const presets = h("div", { class: "presets" });
  const series = choice(
    words.series.title,
    Object.fromEntries([...SERIES_BY_NAME.keys()].map((name) => [name, name])),
    (name) => run(() => connection.configure({ series: SERIES_BY_NAME.get(name) })),
  );
  const chooser = h("div", { class: "stack" }, games.element, presets, series.set(""));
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
    games.show(settings.game);
    redraw(presets, settings, () =>
      Object.entries(PRESETS[settings.game]).map(([name, preset]) => {
        const [title, detail] = text.presets[settings.game][name];
        const onclick = () => run(() => connection.configure(preset));
        const props = {
          type: "button",
          "data-key": name,
          "aria-pressed": String(isInForce(preset, settings)),
          onclick,
        };
        return h("button", props, h("strong", {}, title), h("small", {}, detail));
      }),
    );
    // A field would jump back to its old value while its change is on the way.
    if (underWay) return;
    series.set(words.series.name(settings.series)).hidden = settings.max_players === 1;
    for (const [show, applies] of fields) {
      const field = show();
      field.hidden = !applies();
      if (!field.parentNode) list.append(field);
    }
  }
  return { element, update };
}
