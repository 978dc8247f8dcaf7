/** A room's table over its races: tonight's, this month's or all of them. */

import { keepSeat } from "../room/keep_seat.js";
import { navigate } from "../router.js";
import { myId, visitor } from "../session.js";
import { framed, titleBar } from "../shell/frame.js";
import { linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { stopwatch } from "../ui/format.js";
import { panel, quiet } from "../ui/layout.js";
import { FIRST_PAGE, pager } from "../ui/pager.js";
import { racerNote, scoreTable } from "../ui/people.js";
import { isolated, messagesIn, number, percent, t } from "../words.js";

/** @import {PageQuery, Table} from "../../js/src/protocol.js" */

/** Days and months begin at this local hour, so that midnight does not cut an evening in two. */
const DAWN_HOUR = 6;

/** The instant at which each period began. */
function periods() {
  const now = new Date();
  now.setHours(now.getHours() - DAWN_HOUR);
  const dawn = (/** @type {number} */ day) =>
    new Date(now.getFullYear(), now.getMonth(), day, DAWN_HOUR).getTime();
  return { tonight: dawn(now.getDate()), month: dawn(1), all: 0 };
}

/** @param {Table} page */
function table({ rows }) {
  const shown = rows.map((row, index) => {
    const best = row.best_time_ms === null ? "–" : stopwatch(row.best_time_ms);
    const cells = [
      number(row.races),
      number(row.wins),
      best,
      row.share === null ? "–" : percent(row.share),
    ];
    return { ...row, index, note: racerNote(row), cells };
  });
  return scoreTable(Object.values(messagesIn("table.columns")), shown, myId());
}

/** @type {import("../router.js").Page} */
export async function page({ show, signal }, typed) {
  const starts = Object.entries(periods());
  const asked = new URLSearchParams(location.search).get("period");
  const [period, since] = starts.find(([name]) => name === asked) ?? starts[0];
  /** @param {PageQuery} query */
  const load = (query) => visitor.getTable(typed, { since, ...query });
  const [room, first] = await Promise.all([visitor.getRoom(typed), load(FIRST_PAGE)]);
  if (signal.aborted) return;
  const home = `/r/${room.code}`;
  const turnTo = (/** @type {string} */ name) => navigate(`${home}/table?period=${name}`, true);
  // Between club nights, an empty table would look as if the races were lost.
  if (!asked && !first.total) return turnTo("all");
  keepSeat(room.code, signal, () => {}).catch(() => {});

  const switches = starts.map(([name]) => {
    const label = t(`table.periods.${name}`);
    const isOn = name === period;
    const props = { "aria-pressed": String(isOn), "data-focus": isOn && Boolean(asked) };
    return h("button", { type: "button", onclick: () => turnTo(name), ...props }, label);
  });
  const title = room.settings.title || t("lobby.room", { code: room.code });
  const csv = { class: "small", download: `table-${room.code}-${period}.csv` };
  show(
    framed(
      "club",
      titleBar(
        title,
        linkButton(t("replay.back"), home, { class: "small" }),
        linkButton(t("lobby.races"), `${home}/races`, { class: "small" }),
        first.total > 0 && linkButton(t("table.download"), `${home}/table.csv?since=${since}`, csv),
      ),
      h("div", { class: "segments" }, ...switches),
      panel(
        first.total ? pager(first, load, table) : h("h2", {}, t("table.empty")),
        quiet(t("table.how")),
      ),
    ),
    t("table.title", { room: isolated(title) }),
  );
}
