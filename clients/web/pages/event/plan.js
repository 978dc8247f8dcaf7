/** Planning an event. With `?again=ID`, the form starts as that event, a week later. */

import { GAME_NAMES, GAMES } from "../../games/catalog.js";
import { navigate } from "../../router.js";
import { Refused } from "../../sdk.js";
import { asPlayer, client, myId, visitor } from "../../session.js";
import { formPage, gameSwitch, heading } from "../../shell/frame.js";
import { nameField } from "../../shell/player_fields.js";
import { button } from "../../ui/buttons.js";
import { fill, h, write } from "../../ui/dom.js";
import { choice, disclosure, toggle } from "../../ui/fields.js";
import { quiet } from "../../ui/layout.js";
import { duration, t } from "../../words.js";

const FIVE_MINUTES_MS = 300_000;

/** A date and time in this device's zone. @param {number} instant */
export function startField(instant) {
  const local = new Date(instant - new Date(instant).getTimezoneOffset() * 60_000);
  const input = h("input", { type: "datetime-local", value: local.toISOString().slice(0, 16) });
  function read() {
    if (!input.value)
      throw Refused.of(
        { code: "invalid", reason: "start_needed", params: {} },
        "no start was chosen",
      );
    return new Date(input.value).getTime();
  }
  return { read, element: h("label", { class: "labelled" }, t("event.plan.start"), input) };
}

/** The same time on the clock in a week to come, even if the clocks change. @param {number} instant */
function nextWeek(instant) {
  const date = new Date(instant);
  do date.setDate(date.getDate() + 7);
  while (date.getTime() < Date.now());
  return date.getTime();
}

/** A round lasts its whole limit, so it gets less time than a race. @param {keyof typeof GAMES} game */
const briskLimit = (game) =>
  Number(GAMES[game].presets[0].settings.time_limit_s) > 600 ? 300 : 120;

/** @type {import("../../router.js").Page} */
export async function page({ show }) {
  const again = new URLSearchParams(location.search).get("again");
  const last = again ? await visitor.getEvent(again, { limit: 1 }) : undefined;
  const [first] = GAME_NAMES;
  const plan = {
    game: last?.settings.game ?? first,
    rounds: last?.rounds ?? 3,
    time_limit_s: last?.settings.time_limit_s ?? briskLimit(first),
    break_s: last?.break_s ?? 30,
    for_bots: last?.for_bots ?? false,
  };
  let deal = last ? (last.settings.deal.difficulty ?? "random") : "easy";
  const soon = (Math.ceil(Date.now() / FIVE_MINUTES_MS) + 1) * FIVE_MINUTES_MS;
  const start = startField(last ? nextWeek(last.starts_at) : soon);
  const title = h("input", {
    value: last?.title,
    placeholder: t("event.plan.untitled"),
    "data-focus": true,
  });
  const [name, length, more] = [nameField(), quiet(), h("div", { class: "fields" })];

  function showLength() {
    const seconds = plan.rounds * (plan.time_limit_s + plan.break_s) - plan.break_s;
    write(length, t("event.plan.lasts", { count: Math.ceil(seconds / 60) }));
  }
  /** @type {(label: string, key: "rounds" | "time_limit_s" | "break_s", values: number[]) => HTMLElement} */
  function amount(label, key, values) {
    const spell = key === "rounds" ? String : duration;
    const offered = Object.fromEntries(values.map((value) => [value, spell(value)]));
    const field = choice(label, offered, (value) => {
      plan[key] = Number(value);
      showLength();
    });
    return field.set(plan[key], spell(plan[key]));
  }
  const games = gameSwitch((game) => {
    if (plan.time_limit_s === briskLimit(plan.game)) plan.time_limit_s = briskLimit(game);
    plan.game = game;
    showGame();
  });
  function showGame() {
    games.show(plan.game);
    showLength();
    fill(
      more,
      amount(t("event.plan.limit"), "time_limit_s", [60, 120, 180, 300, 600, 1200, 1800]),
      amount(t("event.plan.pause"), "break_s", [15, 30, 60, 120, 300]),
      choice(t("event.plan.deal"), GAMES[plan.game].deals, (value) => (deal = value)).set(deal),
      toggle(t("event.plan.forBots"), (on) => (plan.for_bots = on)).set(plan.for_bots),
    );
  }

  async function create() {
    const body = /** @type {import("../../../js/src/protocol.js").NewEvent} */ ({
      ...(last?.settings.game === plan.game && last.settings),
      generated_names: last?.settings.generated_names,
      ...plan,
      title: title.value.trim() || t("event.plan.untitled"),
      starts_at: start.read(),
      deal: deal === "random" ? { kind: deal } : { kind: "winnable", difficulty: deal },
    });
    const { id } = await asPlayer(() => client.createEvent(body), name.input.value);
    navigate(`/e/${id}`, true);
  }
  const go = button(t("event.plan.create"), create, { class: "primary" });
  showGame();
  const view = formPage(
    go,
    heading(t("event.plan.heading")),
    quiet(t("event.plan.how")),
    h("label", { class: "labelled" }, t("event.plan.title"), title),
    start.element,
    games.element,
    amount(t("event.plan.rounds"), "rounds", [1, 2, 3, 4, 5, 6, 8, 10, 15, 20]),
    disclosure(t("event.plan.more"), {}, "open", more),
    !myId() && name.element,
    length,
    go,
  );
  view.classList.add("event-plan");
  show(view, t("event.plan.heading"));
}
