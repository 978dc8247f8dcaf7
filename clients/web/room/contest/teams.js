/** Teams: who is in which, and how they scored. */

import { button } from "../../ui/buttons.js";
import { h, redraw } from "../../ui/dom.js";
import { choice } from "../../ui/fields.js";
import { attempt } from "../../ui/notices.js";
import { scoreTable, teamMark } from "../../ui/people.js";
import { percent, t } from "../../words.js";

/** @import {Room, Seat, TeamResult} from "../../../js/src/protocol.js" */
/** @import {Connection} from "../../sdk.js" */

/** Each team is named after its mark. @param {number | null | undefined} team */
export const teamName = (team) => (team ? t(`teams.name.${team}`) : "");

/** @param {Room} room */
const teamsIn = ({ settings }) => Array.from({ length: settings.teams }, (_, index) => index + 1);

/**
 * A team in the shape of a player, for a podium or a table.
 * @template {{team: number}} T
 * @param {T} row
 */
export const asEntrant = (row) => ({
  ...row,
  player: `team ${row.team}`,
  name: teamName(row.team),
  index: 0,
  note: "",
});

/** @param {number} team @param {string} figure @param {boolean} [isYours] */
export const teamChip = (team, figure, isYours) =>
  h(
    "li",
    { class: isYours ? "yours" : "" },
    teamMark(team),
    h("span", { class: "team-name" }, teamName(team)),
    " ",
    h("strong", {}, figure),
  );

/** @param {TeamResult[]} results @param {number | null} [yours] */
export function teamResultsTable(results, yours) {
  const rows = results.map((result) => ({
    ...asEntrant(result),
    note: t("teams.size", { count: result.racers }),
    cells: [percent(result.score)],
  }));
  const columns = [t("teams.columns.place"), t("teams.columns.team"), t("teams.columns.score")];
  return scoreTable(columns, rows, `team ${yours}`);
}

/** How many players each team has, and the host's button to shuffle them. @param {Connection} connection */
export function teamSizes(connection) {
  const element = h("div", { class: "team-sizes row" });

  function update() {
    const { room, you } = connection;
    const isHost = Boolean(you) && room.host === you;
    const sizes = teamsIn(room).map(
      (team) => room.players.filter((seat) => seat.team === team && !seat.sitting_out).length,
    );
    element.hidden = !sizes.length;
    redraw(element, [sizes, isHost], () => [
      h(
        "ul",
        { class: "team-chips", "aria-label": t("teams.title") },
        ...sizes.map((size, index) => teamChip(index + 1, String(size))),
      ),
      isHost && button(t("teams.shuffle"), () => connection.shuffleTeams(), { class: "small" }),
      isHost && h("small", {}, t("teams.howToMove")),
    ]);
  }
  return { element, update };
}

/** The host's way to move one player. @param {Connection} connection @param {Seat} seat */
export function teamField(connection, { id, team }) {
  if (!team) return null;
  const offered = Object.fromEntries(teamsIn(connection.room).map((n) => [n, teamName(n)]));
  const field = choice(t("teams.field"), offered, async (chosen) => {
    await attempt(() => connection.setTeam(id, Number(chosen)));
    field.set(connection.room.players.find((seat) => seat.id === id)?.team ?? team);
  });
  return field.set(team);
}
