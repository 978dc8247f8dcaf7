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
import { named } from "../../words/grammar.js";
import { roomWords } from "../../words/room.js";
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

const summaryText = roomWords.summary;
/** How many characters of each the bar shows. It has to leave most of a phone's screen to the page. */
const [NAMES_IN_BRIEF, CHANGES_IN_BRIEF] = [20, 56];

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
      .map(({ name, head_start_s }) => summaryText.ahead(name, head_start_s)),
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
        summaryText.group(summaryText.groups[group], byState[group], NAMES_IN_BRIEF),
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
    changes.length > 0 && h("p", { class: "warning" }, summaryText.changed(changes)),
    h("h3", {}, roomWords.seats.title),
    settingsList(
      groups
        .filter((group) => byState[group].length)
        .map((group) => [summaryText.groups[group], byState[group].join(", ")]),
    ),
    h("h3", {}, roomWords.settings.title),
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
    openDialog(roomWords.next.title, full);
    update();
  };
  const more = button(summaryText.more, open, { class: "small" });

  function update() {
    const { room } = connection;
    const [byState, changes] = [namesByState(room), changesIn(room)];
    const hasCompany = room.players.length > 1 || byState.left.length > 0;
    const namesPlayers = hasCompany && Boolean(standsAlone || room.race);
    const { once } = room.settings.deal;
    const cards =
      isOwnDeal(room.settings) && (once ? summaryText.cardsOnce : summaryText.sameCards);
    write(people, namesPlayers ? dotted(inBrief(byState), cards) : "");
    write(changed, changes.length ? summaryText.changed(changes, CHANGES_IN_BRIEF) : "");
    more.hidden = !people.textContent && !changed.textContent;
    if (full.isConnected) redraw(full, [byState, changes, settingRows(room)], () => inFull(room));
  }
  return { lines: [people, changed], more, update };
}

const text = roomWords.next;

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
    .map(({ name }) => name);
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
  const element = h("section", { class: "next-race", "aria-label": text.title }, news, buttons);
  keepFocusAbove(element);

  function start(sameDeal = false) {
    const go = () => unlessStarted(connection.start({ sameDeal }));
    const absent = absentContenders(connection.room);
    if (!absent.length) return go();
    confirmThen(text.withoutQuestion(absent, connection.room.settings.knockout), go);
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
    const status = text.status(namesByState(room), room.settings, isRematch);
    redraw(note, status, () => [status]);
    const isSolo = isAlone && (isRematch || room.settings.max_players === 1);
    const { goOn, again } = roomWords.series;
    const isOwn = isOwnDeal(room.settings);
    const rematch = room.series ? (isDecided(room.series) ? again : goOn) : text.rematch;
    const mayRepeat = isRematch && room.race?.settings.game === room.settings.game;
    brief.update();
    news.classList.toggle("silent", !status && brief.more.hidden === true);
    redraw(buttons, [me?.ready, me?.sitting_out, isHost, isSolo, rematch, isOwn, mayRepeat], () => {
      if (!me) return [button(text.takeSeat, () => navigate(pathOf()), { class: "primary" })];
      const label = me.ready ? text.notReady : isRematch ? rematch : text.ready;
      const leads = isSolo || me.sitting_out;
      const dealsAfresh = isSolo && (isRematch || !isOwn);
      const [startLabel, onStart] = dealsAfresh
        ? [text.newDeal, dealAfresh]
        : [text.start, startNow];
      const offersFresh = isRematch && isOwn && !isSolo;
      return [
        !leads &&
          button(label, () => getReady(!me.ready), {
            class: me.ready ? "" : "primary",
            "data-key": "ready",
          }),
        me.sitting_out && !isHost && button(text.joinIn, () => sitOut(connection, false)),
        isHost && button(startLabel, onStart, { class: leads ? "primary" : "" }),
        isHost && offersFresh && button(text.freshDeals, useFreshDeals),
        isHost && mayRepeat && !offersFresh && button(text.sameDeal, () => start(true)),
      ];
    });
  }
  return { element, update };
}
