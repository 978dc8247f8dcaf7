/** The bar under the lobby and the results: who is ready, what has changed, and the buttons that start. */

import { pathOf } from "../../address.js";
import { summary } from "../../games/summary.js";
import { navigate } from "../../router.js";
import { Refused } from "../../sdk.js";
import { button } from "../../ui/buttons.js";
import { confirmThen, openDialog } from "../../ui/dialog.js";
import { h, keepFocusAbove, redraw, write } from "../../ui/dom.js";
import { dotted } from "../../ui/format.js";
import { row } from "../../ui/layout.js";
import { ownSeat } from "../../ui/people.js";
import { listed, measure, messagesIn, named, t } from "../../words.js";
import { isDecided, stillIn } from "../contest/contest_state.js";
import { sitOut, stateOf } from "./seats.js";
import {
  changesIn,
  FRESH_DEALS,
  isOwnDeal,
  settingRows,
  settingsList,
} from "./settings_in_words.js";

/** @import {Connection} from "../../sdk.js" */
/** @import {Room} from "../../../js/src/protocol.js" */

/** How many characters of each the bar shows. It has to leave most of a phone's screen to the page. */
const [NAMES_IN_BRIEF, CHANGES_IN_BRIEF] = [20, 56];

/**
 * As many whole items as fit in `width` characters, and at least one.
 * @param {string[]} items
 * @param {number} width
 * @param {(items: string[]) => string} join
 * @param {(count: number) => string} rest Stands for those that are left out.
 */
function firstFew(items, width, join, rest) {
  const shown = items.filter((_, at) => !at || join(items.slice(0, at + 1)).length <= width);
  const count = items.length - shown.length;
  return join(count ? [...shown, rest(count)] : shown);
}

/** @param {string[]} names @param {number} width */
const firstNames = (names, width) =>
  firstFew(names, width, listed, (count) => t("summary.moreNames", { count }));

/** @param {string[]} changes */
function changedLine(changes, width = Infinity) {
  const rest = (/** @type {number} */ count) => t("summary.moreChanges", { count });
  const shown = firstFew(changes, width, (items) => dotted(...items), rest);
  return dotted(t("summary.changed"), shown);
}

/** The names in each group of the room's people. @param {Room} room */
function namesByState({ players, race, removed, freed }) {
  const people = players.filter(({ strength }) => !strength);
  /** @param {{name: string}[]} group */
  const names = (group) => group.map(({ name }) => named(name));
  /** @param {ReturnType<typeof stateOf>} state */
  const who = (state) => names(people.filter((seat) => stateOf(seat) === state));
  const didNotLeave = [...players.map(({ id }) => id), ...removed, ...freed];
  const gone = (race?.racers ?? []).filter(
    ({ id, bot, ghost }) => !bot && !ghost && !didNotLeave.includes(id),
  );
  return {
    ready: who("ready"),
    waiting: who("waiting"),
    away: who("away"),
    left: names(gone),
    sittingOut: who("sittingOut"),
    bots: names(players.filter(({ strength }) => strength)),
    headStarts: players
      .filter(({ head_start_s }) => head_start_s)
      .map(({ name, head_start_s }) =>
        t("summary.ahead", { name: named(name), seconds: measure(head_start_s, "second") }),
      ),
  };
}

/** @param {ReturnType<typeof namesByState>} byState */
function inBrief(byState) {
  // Name those who are ready or those who are not, whichever are fewer.
  const readiness = byState.waiting.length < byState.ready.length ? "waiting" : "ready";
  return dotted(
    .../** @type {const} */ ([readiness, "left", "away"]).map(
      (group) =>
        byState[group].length &&
        t("summary.group", {
          label: t(`summary.groups.${group}`),
          names: firstNames(byState[group], NAMES_IN_BRIEF),
        }),
    ),
  );
}

/** @param {Room} room */
function inFull(room) {
  const changes = changesIn(room);
  const byState = namesByState(room);
  const groups = /** @type {(keyof typeof byState)[]} */ (Object.keys(byState));
  return [
    h("p", {}, summary(room.settings)),
    changes.length > 0 && h("p", { class: "warning" }, changedLine(changes)),
    h("h3", {}, t("seats.title")),
    settingsList(
      groups
        .filter((group) => byState[group].length)
        .map((group) => [t(`summary.groups.${group}`), listed(byState[group])]),
    ),
    h("h3", {}, t("settings.title")),
    settingsList(settingRows(room)),
  ];
}

/**
 * @param {Connection} connection
 * @param {boolean} standsAlone Whether the page shows no seats and rules of its own.
 */
function nextRaceSummary(connection, standsAlone) {
  const people = h("small");
  const changed = h("small", { class: "news" });
  const full = h("div", { class: "stack race-summary", tabindex: 0 });
  const open = () => {
    openDialog(t("next.title"), full);
    update();
  };
  const more = button(t("summary.more"), open, { class: "small" });

  function update() {
    const { room } = connection;
    const [byState, changes] = [namesByState(room), changesIn(room)];
    const hasCompany = room.players.length > 1 || byState.left.length > 0;
    const namesPlayers = hasCompany && Boolean(standsAlone || room.race);
    const { once } = room.settings.deal;
    const cards = isOwnDeal(room.settings) && t(once ? "summary.cardsOnce" : "summary.sameCards");
    write(people, namesPlayers ? dotted(inBrief(byState), cards) : "");
    write(changed, changes.length ? changedLine(changes, CHANGES_IN_BRIEF) : "");
    more.hidden = !people.textContent && !changed.textContent;
    if (full.isConnected) redraw(full, [byState, changes, settingRows(room)], () => inFull(room));
  }
  return { lines: [people, changed], more, update };
}

/** What the next race is waiting for. @param {Room} room @param {boolean} isRematch */
function statusOf(room, isRematch) {
  const { ready, waiting, away, bots } = namesByState(room);
  const { max_players, auto_start, series, knockout } = room.settings;
  const racers = ready.length + waiting.length;
  const comeBack =
    away.length > 1
      ? t("next.status.awaitingOthers")
      : away[0] && t("next.status.awaitingPlayer", { name: away[0] });
  if (racers + bots.length < 2)
    return isRematch || max_players === 1 ? "" : comeBack || t("next.status.awaitingFriend");
  if (!waiting.length) return (auto_start && comeBack) || t("next.status.awaitingHost");
  if (isRematch && !ready.length) return "";
  const standsAlone = isRematch && series.kind === "none" && !knockout;
  const counts = { count: ready.length, racers };
  return t(standsAlone ? "next.status.readyForRematch" : "next.status.ready", counts);
}

/**
 * If another device has just started the race, this page is about to show it: that is no error.
 * @param {Promise<void>} command
 */
const unlessStarted = (command) =>
  command.catch((error) => {
    if (!(error instanceof Refused && error.reason === "race_is_on")) throw error;
  });

/** The names of those who are away, and have a place in a contest to lose by it. @param {Room} room */
function absentContenders({ players, series, settings }) {
  const away = players.filter((seat) => !seat.connected && !seat.sitting_out);
  const table = series && !isDecided(series) ? stillIn(series) : null;
  // A knockout's first race decides who is in it, but a series can be joined later.
  return away
    .filter(({ id }) => (table ? table.some(({ player }) => player === id) : settings.knockout))
    .map(({ name }) => named(name));
}

/**
 * @param {Connection} connection
 * @param {boolean} isRematch
 * @param {() => Promise<boolean>} [useTypedDeal] Comes before Ready and Start, and may stop them.
 */
export function nextRaceBar(connection, isRematch, useTypedDeal = async () => true) {
  const buttons = row();
  const note = h("p", { role: "status" });
  const brief = nextRaceSummary(connection, isRematch);
  const news = h("div", { class: "next-news" }, note, brief.more, ...brief.lines);
  const element = h(
    "section",
    { class: "next-race", "aria-label": t("next.title") },
    news,
    buttons,
  );
  keepFocusAbove(element);

  function start(sameDeal = false) {
    const go = () => unlessStarted(connection.start({ sameDeal }));
    const absent = absentContenders(connection.room);
    if (!absent.length) return go();
    const question = messagesIn("next.withoutQuestion", { names: firstNames(absent, 40) });
    const text = connection.room.settings.knockout ? question.inKnockout : question.inSeries;
    confirmThen({ ...question, text }, go);
  }
  const startNow = async () => (await useTypedDeal()) && start();
  /** @param {boolean} on */
  async function getReady(on) {
    if (!on || (await useTypedDeal())) await unlessStarted(connection.ready(on));
  }
  const useFreshDeals = () => connection.configure(FRESH_DEALS);
  async function dealAfresh() {
    if (isOwnDeal(connection.room.settings)) await unlessStarted(useFreshDeals());
    await startNow();
  }

  function update() {
    const { room, you } = connection;
    const me = ownSeat(connection);
    const [isHost, isAlone] = [room.host === you, room.players.length === 1];
    const status = statusOf(room, isRematch);
    redraw(note, status, () => [status]);
    const isSolo = isAlone && (isRematch || room.settings.max_players === 1);
    const isOwn = isOwnDeal(room.settings);
    const rematch = room.series
      ? t(isDecided(room.series) ? "series.again" : "series.goOn")
      : t("next.rematch");
    const mayRepeat = isRematch && room.race?.settings.game === room.settings.game;
    brief.update();
    news.classList.toggle("silent", !status && brief.more.hidden === true);
    redraw(buttons, [me?.ready, me?.sitting_out, isHost, isSolo, rematch, isOwn, mayRepeat], () => {
      if (!me) return [button(t("next.takeSeat"), () => navigate(pathOf()), { class: "primary" })];
      const label = me.ready ? t("next.notReady") : isRematch ? rematch : t("next.ready");
      const leads = isSolo || me.sitting_out;
      const dealsAfresh = isSolo && (isRematch || !isOwn);
      const [startLabel, onStart] = dealsAfresh
        ? [t("next.newDeal"), dealAfresh]
        : [t("next.start"), startNow];
      const offersFresh = isRematch && isOwn && !isSolo;
      return [
        !leads &&
          button(label, () => getReady(!me.ready), {
            class: me.ready ? "" : "primary",
            "data-key": "ready",
          }),
        me.sitting_out && !isHost && button(t("next.joinIn"), () => sitOut(connection, false)),
        isHost && button(startLabel, onStart, { class: leads ? "primary" : "" }),
        isHost && offersFresh && button(t("next.freshDeals"), useFreshDeals),
        isHost && mayRepeat && !offersFresh && button(t("next.sameDeal"), () => start(true)),
      ];
    });
  }
  return { element, update };
}
