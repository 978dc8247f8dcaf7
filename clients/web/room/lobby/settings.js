/** The lobby's Rules panel. The host has presets and every setting, and the others read them. */

import { MAX_PLAYERS, MAX_TEAMS } from "../../constants.js";
import { GAMES } from "../../games/catalog.js";
import { isInForce } from "../../games/presets.js";
import { contestName, seriesName, summary } from "../../games/summary.js";
import { gameSwitch } from "../../shell/frame.js";
import { confirmThen } from "../../ui/dialog.js";
import { h, redraw, write } from "../../ui/dom.js";
import { choice, disclosure, toggle } from "../../ui/fields.js";
import { quiet, stack } from "../../ui/layout.js";
import { attempt } from "../../ui/notices.js";
import { ownSeat } from "../../ui/people.js";
import { messagesIn, t } from "../../words.js";
import { isDecided } from "../contest/contest_state.js";
import { memoryOf } from "../memory.js";
import { sitOut } from "./seats.js";
import { seedOrDeck } from "./seed_or_deck.js";
import {
  applies,
  dealName,
  seatLimit,
  settingRows,
  settingsList,
  teamsName,
  timeSpan,
} from "./settings_in_words.js";

/** @import {Room, Settings, SettingsChange} from "../../../js/src/protocol.js" */
/** @import {Connection} from "../../sdk.js" */

/** @type {Settings["series"][]} */
const SERIES = [
  { kind: "none" },
  ...[2, 3, 5].map((wins) => ({ kind: /** @type {const} */ ("first_to"), wins })),
  ...[3, 5, 10].map((races) => ({ kind: /** @type {const} */ ("points"), races })),
];
const SERIES_BY_NAME = new Map(SERIES.map((series) => [seriesName(series), series]));

/** @typedef {[name: string, show: () => HTMLElement]} Field `show` gives it with its latest value. */

/**
 * The fields under "All settings", for the room's present game.
 * @param {Connection} connection
 * @param {(command: () => Promise<unknown>) => void} run
 * @returns {Field[]}
 */
function createFields(connection, run) {
  const now = () => connection.room.settings;
  const about = GAMES[now().game];
  /** @param {object} change */
  const configure = (change) =>
    run(() => connection.configure(/** @type {SettingsChange} */ (change)));

  /** @param {"undo" | "lag_credit" | "auto_start" | "chat"} name @returns {Field} */
  const flag = (name) => {
    const field = toggle(t(`settings.${name}`), (on) => configure({ [name]: on }));
    return [name, () => field.set(now()[name])];
  };
  /** @type {(entry: [string, import("../../games/catalog.js").Option]) => Field} */
  const option = ([name, { label, choices }]) => {
    /** @param {boolean | number} value */
    const change = (value) => configure({ options: { ...now().options, [name]: value } });
    const field = choices
      ? choice(label, choices, (value) => change(Number(value)))
      : toggle(label, change);
    return [name, () => field.set(/** @type {never} */ (Reflect.get(now().options, name)))];
  };
  /**
   * @param {"time_limit_s" | "finish_window_s" | "undo_penalty_s" | "countdown_s" | "max_players"} name
   * @param {number[]} values
   * @returns {Field}
   */
  const amount = (name, values) => {
    const spell = name === "max_players" ? seatLimit : timeSpan;
    const offered = Object.fromEntries(values.map((value) => [value, spell(value)]));
    const field = choice(t(`settings.${name}`), offered, (value) =>
      configure({ [name]: Number(value) }),
    );
    return [name, () => field.set(now()[name], spell(now()[name]))];
  };
  const scoring = choice(t("settings.scoring"), about.scorings, (value) =>
    configure({ scoring: value }),
  );
  const deal = choice(t("settings.deal"), about.deals, (value) =>
    configure({
      deal: value === "random" ? { kind: value } : { kind: "winnable", difficulty: value },
    }),
  );
  const watchers = choice(t("settings.open_boards"), messagesIn("settings.watchers"), (value) =>
    configure({ open_boards: value }),
  );
  const locked = toggle(t("settings.locked"), (on) => run(() => connection.lock(on)));
  const sitsOut = toggle(t("settings.sitOut"), (on) => run(() => sitOut(connection, on)));

  return [
    ...Object.entries(about.options).map(option),
    ["deal", () => deal.set(now().deal.difficulty ?? now().deal.kind, dealName(now()))],
    ["scoring", () => scoring.set(now().scoring)],
    amount("time_limit_s", [60, 120, 180, 300, 600, 1500, 1800, 3600]),
    amount("finish_window_s", [0, 15, 30, 60, 120, 300, 1500]),
    flag("lag_credit"),
    flag("undo"),
    amount("undo_penalty_s", [0, 2, 5, 10, 30]),
    ["open_boards", () => watchers.set(now().open_boards)],
    amount("countdown_s", [0, 3, 5, 10]),
    amount("max_players", [2, 4, 8, 16, 32, 48, MAX_PLAYERS]),
    flag("auto_start"),
    flag("chat"),
    ["locked", () => locked.set(connection.room.locked)],
    ["sitOut", () => sitsOut.set(ownSeat(connection)?.sitting_out ?? false)],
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
  /** @type {Field[]} */
  let fields = [];
  const games = gameSwitch((game) => {
    const { settings } = connection.room;
    if (game === settings.game || settings.deal.kind !== "deck") return configure({ game });
    const question = messagesIn("settings.dropDeckQuestion", { game: GAMES[game].title });
    confirmThen(question, () => configure({ game }));
  });
  const inWords = quiet();
  const list = h("div", { class: "fields" });
  const presets = h("div", { class: "presets" });

  /** @param {SettingsChange} change */
  const configure = (change) => run(() => connection.configure(change));

  /** A change of series, knockout or teams wipes the table. @param {SettingsChange} contest */
  function changeContest(contest) {
    const change = () => configure(contest);
    const table = connection.room.series;
    if (!table || isDecided(table)) return change();
    // Put the field back to the running contest until the host confirms.
    update();
    confirmThen(messagesIn("settings.wipeQuestion", { count: table.races }), change);
  }
  const series = choice(
    t("series.title"),
    Object.fromEntries([...SERIES_BY_NAME.keys()].map((name) => [name, name])),
    (name) => changeContest({ series: SERIES_BY_NAME.get(name), knockout: false }),
  );
  const group = groupSettings(configure, changeContest);
  const chooser = stack(games.element, presets, series.set(""));
  const more = disclosure(
    t("settings.more"),
    memoryOf(connection.room.code),
    "showsSettings",
    list,
  );
  const deal = seedOrDeck(connection);
  const [forHost, readOnly] = [h("div", {}, group.element), h("div")];
  const element = h(
    "section",
    { class: "panel stack rules" },
    h("h2", {}, t("settings.title")),
    chooser,
    inWords,
    forHost,
    deal.element,
    more,
    readOnly,
  );

  function update() {
    const { settings, host } = connection.room;
    readOnly.hidden = host === connection.you;
    chooser.hidden = forHost.hidden = more.hidden = deal.element.hidden = !readOnly.hidden;
    const rows = settingRows(connection.room);
    redraw(readOnly, rows, () => [settingsList(rows)]);
    deal.update();
    write(inWords, summary(settings));
    games.show(settings.game);
    redraw(presets, settings, () =>
      GAMES[settings.game].presets.map(({ title, detail, settings: preset }) => {
        const onclick = () => run(() => connection.configure(preset));
        const props = {
          type: "button",
          "data-key": title,
          "aria-pressed": String(isInForce(preset, settings)),
          onclick,
        };
        return h("button", props, h("strong", {}, title), h("small", {}, detail));
      }),
    );
    // A field would jump back to its old value while its change is on the way.
    if (underWay) return;
    series.set(contestName(settings)).hidden = settings.max_players === 1;
    group.show(connection.room);
    redraw(list, settings.game, () => {
      fields = createFields(connection, run);
      return fields.map(([, show]) => show());
    });
    for (const [name, show] of fields) show().hidden = !applies(name, settings);
  }
  return { element, update, useTypedDeal: deal.useTyped };
}

// One team is the same as none, so it is not offered.
const COUNTS = [...Array(MAX_TEAMS + 1).keys()].filter((count) => count !== 1);
const TEAM_COUNTS = Object.fromEntries(COUNTS.map((count) => [count, teamsName(count)]));

/** @param {HTMLElement} field @param {string} id @param {string} how */
function explained(field, id, how) {
  field.querySelector("input, select")?.setAttribute("aria-describedby", id);
  return h("div", { class: "explained" }, field, h("small", { id }, how));
}

/**
 * @param {(change: SettingsChange) => void} configure
 * @param {(change: SettingsChange) => void} changeContest For a change that wipes a series' table.
 */
function groupSettings(configure, changeContest) {
  const isKnockout = toggle(t("knockout.title"), (on) => changeContest({ knockout: on }));
  const teamCount = choice(t("teams.title"), TEAM_COUNTS, (count) =>
    changeContest({ teams: +count }),
  );
  const hasNames = toggle(t("generatedNames.title"), (on) => configure({ generated_names: on }));
  const forTheHost = h("small", {}, t("generatedNames.notForStandIns"));
  const element = h(
    "div",
    { class: "group-settings" },
    h("h3", {}, t("contest.title")),
    explained(isKnockout.set(false), "about-knockout", t("knockout.how")),
    explained(teamCount.set(0), "about-teams", t("teams.how")),
    explained(hasNames.set(false), "about-names", t("generatedNames.how")),
    forTheHost,
  );

  /** @param {Room} room */
  function show({ settings, host_stands_in }) {
    element.hidden = settings.max_players === 1;
    isKnockout.set(settings.knockout);
    teamCount.set(settings.teams);
    hasNames.set(settings.generated_names).control?.toggleAttribute("disabled", host_stands_in);
    forTheHost.hidden = !host_stands_in;
  }
  return { element, show };
}
