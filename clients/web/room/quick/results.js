/** A quick race's results. Its deal is still secret, so they show only what needs no deck. */

import { fetched } from "../../shell/fetched.js";
import { framed, heading } from "../../shell/frame.js";
import { recoveryOffer } from "../../shell/recovery.js";
import { linkButton } from "../../ui/buttons.js";
import { fill, h, keepFocusAbove } from "../../ui/dom.js";
import { panel, quiet, row, twoColumns } from "../../ui/layout.js";
import { messagesIn, moment, ordinal, t } from "../../words.js";
import { chatPanel } from "../chat/chat.js";
import { quickButton } from "../quick_race.js";
import { givenUpOn } from "../race/own_run.js";
import { ownBoard } from "../results/analysis.js";
import { celebrate, outcome } from "../results/outcome.js";
import { resultsTable } from "../results/podium.js";
import { skipTo } from "../results/results.js";
import { showGhostNews } from "./ghost_news.js";
import { ratingChange } from "./rating.js";

/** @import {Race} from "../../../js/src/protocol.js" */
/** @import {Game} from "../../games/game.js" */
/** @import {Connection} from "../../sdk.js" */

/** @param {Connection} connection @param {Race} race */
function replayOffer(connection, { id, opens_at }) {
  if (opens_at && opens_at > connection.now())
    return quiet(t("quick.replaySecret", { when: moment(opens_at) }));
  return linkButton(t("results.replay"), `/replay/${id}`, { icon: "play", class: "small" });
}

/**
 * @param {Connection} connection
 * @param {Race} race
 * @param {Game} game
 */
export function quickResultsView(connection, race, game) {
  const { you, room, board } = connection;
  const { finishers, title, remarks, stand } = outcome(connection, race);
  const own = finishers.find(({ player }) => player === you);
  const hasWon = own?.place === 1;
  if (hasWon) celebrate(race, own.status !== "won");
  const isRated = own && room.quick?.rated;
  const ended = givenUpOn(connection);

  const news = h("p", { class: "ghost-news quiet centred", hidden: true });
  if (isRated) showGhostNews(news);
  const chat = chatPanel(connection);
  const bar = h("section", { class: "next-race", "aria-label": t("next.title") });
  const again = quickButton(race.settings.game, own && t("quick.again"));
  fill(bar, row(again, linkButton(t("quick.home"), "/")));
  keepFocusAbove(bar);

  const headline = h(
    "section",
    { class: "panel felt stack centred" },
    heading(title),
    skipTo(bar),
    ...remarks,
    stand,
  );
  const placing =
    own &&
    panel(
      h("h2", {}, t("quick.run.placed", { place: ordinal(own.place), racers: finishers.length })),
      ended && h("p", { class: "warning" }, h("strong", {}, ended.title), h("br"), ended.text),
      isRated && fetched(() => ratingChange(race), messagesIn("rating.fetching")),
      news,
    );
  const run = panel(
    own && h("h2", {}, t("quick.run.title")),
    ...(board && board.status !== "won" ? ownBoard(race, board, game) : []),
    replayOffer(connection, race),
  );
  const columns = twoColumns(
    [headline, placing, panel(...resultsTable(finishers, race.settings, you))],
    [run, own && recoveryOffer(race.id, hasWon), chat.element],
  );
  const element = framed("results quick", columns, bar);
  return { element, update: chat.update };
}
