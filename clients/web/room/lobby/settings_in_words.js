/** Every setting in words, and what has changed since the last race. */

import { MAX_PLAYERS } from "../../constants.js";
import { GAMES } from "../../games/catalog.js";
import { contestName } from "../../games/summary.js";
import { h } from "../../ui/dom.js";
import { duration, measure, named, number, t } from "../../words.js";
import { memoryOf } from "../memory.js";

/** @import {Room, Settings, SettingsChange} from "../../../js/src/protocol.js" */

const ONLY_BY_TIME = ["finish_window_s", "lag_credit", "undo"];
const ONLY_WITH_OTHERS = [
  "finish_window_s",
  "lag_credit",
  "open_boards",
  "auto_start",
  "chat",
  "locked",
  "sitOut",
];

/** @type {SettingsChange} */
export const FRESH_DEALS = { deal: { kind: "winnable" } };

/** Whether the host chose the cards. @param {Settings} settings */
export const isOwnDeal = ({ deal }) => deal.kind === "seed" || deal.kind === "deck";

/** @typedef {[label: string, value: string, isChanged?: boolean]} SettingRow */

/** Whether a setting has any effect, given the others. @param {string} name @param {Settings} settings */
export function applies(name, { scoring, undo, max_players }) {
  if (name === "undo_penalty_s") return undo;
  if (ONLY_BY_TIME.includes(name) && scoring !== "time") return false;
  return max_players > 1 || !ONLY_WITH_OTHERS.includes(name);
}

/** @param {boolean} on */
const yesOrNo = (on) => t(on ? "settings.yes" : "settings.no");

/** @param {number} seconds */
export const timeSpan = (seconds) => (seconds ? duration(seconds) : t("settings.zeroTime"));

/** @param {number} most */
export const seatLimit = (most) =>
  most < MAX_PLAYERS ? number(most) : t("settings.mostSeats", { most });

/** @param {number} count */
export const teamsName = (count) => t(count ? "teams.count" : "teams.none", { count });

/** @param {Settings} settings */
export function dealName(settings) {
  const { kind, difficulty, choice = 0, once } = settings.deal;
  if (!isOwnDeal(settings)) return GAMES[settings.game].deals[difficulty ?? kind];
  const variant = `${kind}${choice > 1 ? "Numbered" : ""}${once ? "Once" : ""}`;
  return t(`settings.hostsOwn.${variant}`, { choice });
}

/**
 * The value of each setting that applies, by its label.
 * @param {Settings} settings
 * @returns {Map<string, string>}
 */
function describe(settings) {
  const { options, scoring } = settings;
  const about = GAMES[settings.game];
  /** @param {"time_limit_s" | "finish_window_s" | "undo_penalty_s" | "countdown_s"} name */
  const span = (name) =>
    applies(name, settings) && [t(`settings.${name}`), timeSpan(settings[name])];
  /** @param {"lag_credit" | "auto_start" | "chat"} name */
  const flag = (name) =>
    applies(name, settings) && [t(`settings.${name}`), yesOrNo(settings[name])];
  const [prices, hasOthers] = [about.prices(settings), settings.max_players > 1];
  const rows = [
    [t("settings.game"), about.title],
    ...Object.entries(about.options).map(([name, { label, choices }]) => {
      const value = Reflect.get(options, name);
      return [label, choices ? choices[value] : yesOrNo(value)];
    }),
    [t("settings.deal"), dealName(settings)],
    [t("settings.scoring"), about.scorings[scoring]],
    prices && [t("settings.prices"), prices],
    span("time_limit_s"),
    span("finish_window_s"),
    flag("lag_credit"),
    [t("settings.undo"), yesOrNo(settings.undo)],
    span("undo_penalty_s"),
    hasOthers && [t("series.title"), contestName(settings)],
    hasOthers && [t("teams.title"), teamsName(settings.teams)],
    hasOthers && [t("generatedNames.title"), yesOrNo(settings.generated_names)],
    hasOthers && [t("settings.open_boards"), t(`settings.watchers.${settings.open_boards}`)],
    span("countdown_s"),
    flag("auto_start"),
    flag("chat"),
  ];
  return new Map(/** @type {[string, string][]} */ (rows.filter(Boolean)));
}

/**
 * Remembers the room's deal setting, so that a later change to it can be pointed out. A race's own
 * settings won't do, because they call any deal that is raced again a "deck". Before the first
 * race, it remembers which seed or deck was chosen first.
 * @param {Room} room
 */
export function noteDeal({ code, race, phase, settings }) {
  if (!race && isOwnDeal(settings)) memoryOf(code).firstChoice ??= settings.deal.choice;
  if (race && (phase === "countdown" || phase === "racing"))
    memoryOf(code).dealt = { race: race.id, deal: settings.deal };
}

/** The settings that a change is measured from. @param {Room} room @returns {Settings} */
function earlierSettings({ code, race, settings }) {
  const { dealt, firstChoice = settings.deal.choice } = memoryOf(code);
  if (!race) return { ...settings, deal: { ...settings.deal, choice: firstChoice } };
  if (dealt?.race === race.id) return { ...race.settings, deal: dealt.deal };
  const { kind, once, choice } = race.settings.deal;
  const mayBeRepeat = kind === "deck" && !once;
  return mayBeRepeat ? { ...race.settings, deal: { ...settings.deal, choice } } : race.settings;
}

/** @param {Room} room */
function changedSettings(room) {
  const before = describe(earlierSettings(room));
  return [...describe(room.settings)].filter(([label, value]) => before.get(label) !== value);
}

/**
 * How the next race differs from the last, in its rules, bots and head starts.
 * @param {Room} room
 */
export function changesIn(room) {
  const { race, players } = room;
  const [game, rules] = [true, false].map((wanted) =>
    changedSettings(room)
      .filter(([label]) => (label === t("settings.game")) === wanted)
      .map(([label, value]) => t("changes.setting", { label, value })),
  );
  if (!race) return rules;
  const before = new Map(race.racers.map((racer) => [racer.id, racer]));
  const isSeated = (/** @type {string} */ id) => players.some((seat) => seat.id === id);
  return [
    ...game,
    ...players
      .filter(({ id, head_start_s }) => head_start_s !== (before.get(id)?.head_start_s ?? 0))
      .map(({ name, head_start_s }) =>
        t(head_start_s ? "changes.headStart" : "changes.noHeadStart", {
          name: named(name),
          seconds: measure(head_start_s, "second"),
        }),
      ),
    ...players
      .filter(({ id, bot }) => bot && !before.has(id))
      .map(({ name }) => t("changes.botAdded", { name: named(name) })),
    ...race.racers
      .filter(({ id, bot }) => bot && !isSeated(id))
      .map(({ name }) => t("changes.botGone", { name: named(name) })),
    ...rules,
  ];
}

/** @param {SettingRow[]} rows */
export function settingsList(rows) {
  const mark = () => h("span", { class: "badge changed" }, t("changes.mark"));
  const items = rows.map(([label, value, isChanged]) =>
    h("div", {}, h("dt", {}, label, isChanged && mark()), h("dd", {}, value)),
  );
  return h("dl", { class: "settings-list" }, ...items);
}

/**
 * Every setting, and whether it has changed since the last race.
 * @param {Room} room
 * @returns {SettingRow[]}
 */
export function settingRows(room) {
  const changed = new Map(changedSettings(room));
  const rows = describe(room.settings)
    .set(t("settings.max_players"), seatLimit(room.settings.max_players))
    .set(t("settings.locked"), yesOrNo(room.locked));
  return [...rows].map(([label, value]) => [label, value, changed.has(label)]);
}
