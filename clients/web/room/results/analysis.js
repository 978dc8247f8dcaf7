/** What the solver says of a finished race: whether it could be won, and the move that lost a run. */

import { FACE_DOWN } from "../../../js/src/rules/cards.js";
import { cardPicture } from "../../games/card.js";
import { GAMES } from "../../games/catalog.js";
import { playOut } from "../../games/game.js";
import { client } from "../../session.js";
import { fetched } from "../../shell/fetched.js";
import { linkButton } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { shortCard } from "../../ui/format.js";
import { messagesIn, spaced, t } from "../../words.js";
import { ownRunIn } from "../race/own_run.js";

/** @import {Analysis, Board, Move, Race, Replay, Result, RunAnalysis} from "../../../js/src/protocol.js" */
/** @import {Game} from "../../games/game.js" */

/**
 * Which message names a move, and the face of the card that it plays, if it plays one.
 * @param {Move | null} move
 * @param {string | null} card
 */
function nameOf(move, card) {
  if (!card) return { kind: move?.kind === "draw" ? "draw" : "otherMove", card: "" };
  return { kind: "card", card: shortCard(card) };
}

/** @param {RunAnalysis} slip */
function slipVerdict({ lost_at, better_move, better_card }) {
  const { kind, card } = nameOf(better_move, better_card);
  return t(`analysis.slip.${kind}`, { move: lost_at ?? 0, card });
}

/** @param {Analysis} analysis */
function dealVerdict({ winnable, par, most_cards }) {
  if (winnable) return par ? t("analysis.deal.par", { count: par }) : t("analysis.deal.winnable");
  if (winnable === null) return t("analysis.deal.unknown");
  if (most_cards === null) return t("analysis.deal.unwinnable");
  return t("analysis.deal.atBest", { count: most_cards });
}

/**
 * @param {Analysis} analysis
 * @param {Pick<Result, "player" | "status">} run
 * @returns {string} Empty if there is nothing to say.
 */
export function verdictOn(analysis, { player, status }) {
  const found = analysis.runs.find((run) => run.player === player);
  if (!found || !analysis.winnable || status === "won") return "";
  return found.lost_at ? slipVerdict(found) : t("analysis.stillAlive");
}

/**
 * The board before the move that lost a player's run, with the card played and the better one.
 * @param {Analysis} analysis
 * @param {Replay} replay
 * @param {Game} game
 * @param {string | null} player
 */
export function slipFigure(analysis, replay, game, player) {
  const slip = analysis.runs.find((each) => each.player === player);
  const run = replay.runs.find((each) => each.player === player);
  if (!run || !slip?.lost_at || !slip.better_move || !verdictOn(analysis, run)) return null;
  const moves = run.moves.map(({ move }) => move);
  const [board, move] = [playOut(game, replay, moves)[slip.lost_at - 1], moves[slip.lost_at - 1]];
  return slipOn(board, move, slip, game);
}

/**
 * @param {Board} board As it was before the move that lost the run.
 * @param {Move} move
 * @param {RunAnalysis} slip
 * @param {Game} game
 */
function slipOn(board, move, slip, game) {
  const played = "slot" in move && "slots" in board ? board.slots[move.slot] : null;
  /** @param {string} kind @param {string | null} card @param {string} label */
  const choice = (kind, card, label) =>
    h("span", { class: kind }, cardPicture(card ?? FACE_DOWN), label);
  const [made, better] = [nameOf(move, played), nameOf(slip.better_move, slip.better_card)];
  const caption = [
    choice("played", played, t(`analysis.played.${made.kind}`, made)),
    choice("better", slip.better_card, t(`analysis.better.${better.kind}`, better)),
  ];
  const label = t("analysis.position", { move: slip.lost_at ?? 0 });
  return boardFigure(board, game, label, caption, slip.better_move);
}

/**
 * @param {Analysis} analysis
 * @param {string | false} bestLineLink
 * @param {string} [verdict]
 * @param {Element | null} [figure] What the verdict is about.
 */
export function analysisView(analysis, bestLineLink, verdict, figure) {
  return h(
    "div",
    { class: "analysis" },
    verdict && h("p", {}, h("strong", {}, verdict)),
    figure,
    h("p", {}, spaced(dealVerdict(analysis)), h("small", {}, t("analysis.caveat"))),
    analysis.line &&
      bestLineLink &&
      linkButton(
        t(analysis.par ? "analysis.playBestLine" : "analysis.playWinningLine"),
        bestLineLink,
        { icon: "bulb", class: "small" },
      ),
  );
}

/**
 * What a racer may see of a lost run while its deal is still secret: the move that lost it, on
 * the board where it was made. If this tab never saw that board, it shows the last one.
 * @param {Pick<Race, "id" | "settings">} race
 * @param {Board | null} board The run's last, if it can still be had.
 * @param {Game} game
 */
export function ownBoard(race, board, game) {
  const figure =
    board && boardFigure(board, game, t("analysis.lastBoard"), [t("analysis.lastBoard")]);
  if (!GAMES[race.settings.game].findsSlips) return [figure];
  const verdict = fetched(async () => {
    const slip = await client.getMyAnalysis(race.id);
    const n = slip.lost_at;
    const run = ownRunIn(race.id);
    const [before, move] = n ? [run.boards.get(n - 1), run.moves.get(n)] : [];
    if (before && move) figure?.replaceWith(slipOn(before, move, slip, game));
    // Only a deal that is known to be winnable was surely still alive.
    const wasAlive = race.settings.deal.kind === "winnable";
    const said = n ? slipVerdict(slip) : t(wasAlive ? "analysis.stillAlive" : "analysis.noSlip");
    return [h("p", {}, h("strong", {}, spaced(said)), h("small", {}, t("analysis.caveat")))];
  }, messagesIn("analysis.fetching"));
  return [verdict, figure];
}

/** @param {Board} board @param {Game} game @param {string} label @param {(Node | string)[]} caption @param {Move | null} [highlighted] */
function boardFigure(board, game, label, caption, highlighted) {
  const table = game.view();
  table.show(board, false);
  if (highlighted) table.point(highlighted);
  const props = { class: "run felt slip", "aria-label": label };
  return h("figure", props, h("figcaption", {}, ...caption), table.element);
}
