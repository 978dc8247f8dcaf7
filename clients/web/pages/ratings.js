/** A game's leaderboard of ratings. */

import { FIRST_RATING, PROVISIONAL_RACES } from "../constants.js";
import { GAME_NAMES, GAMES } from "../games/catalog.js";
import { ratingFigure, standingOf } from "../room/quick/rating.js";
import { quickButton } from "../room/quick_race.js";
import { navigate } from "../router.js";
import { asViewer, client, myId } from "../session.js";
import { errorView } from "../shell/error_page.js";
import { framed, gameSwitch, heading } from "../shell/frame.js";
import { h } from "../ui/dom.js";
import { panel, quiet } from "../ui/layout.js";
import { FIRST_PAGE, pager } from "../ui/pager.js";
import { scoreTable } from "../ui/people.js";
import { messagesIn, t } from "../words.js";

/** @import {PageQuery, Ratings} from "../../js/src/protocol.js" */

/** @param {Ratings} page */
function table({ ratings }) {
  const rows = ratings.map(({ place, player: { id, name }, rating }, index) => ({
    player: id,
    name,
    index,
    note: id === myId() ? t("matchmaking.you") : "",
    place,
    cells: [rating],
  }));
  return scoreTable(Object.values(messagesIn("leaderboard.columns")), rows, myId());
}

/** @type {import("../router.js").Page} */
export async function page({ show }, asked) {
  const game = GAME_NAMES.find((name) => name === asked);
  if (!game) return show(errorView({ code: "not_found" }));
  /** @param {PageQuery} query */
  const load = (query) => asViewer(() => client.getRatings(game, query));
  const [first, own] = await Promise.all([
    load(FIRST_PAGE),
    asViewer(async () => (client.token ? client.getMyRating(game) : null)),
  ]);
  const games = gameSwitch((chosen) => navigate(`/ratings/${chosen}`, true));
  games.show(game);
  show(
    framed(
      "ratings",
      heading(t("leaderboard.title")),
      games.element,
      own?.races
        ? h(
            "section",
            { class: "panel" },
            h("h2", {}, t("leaderboard.yours")),
            h("div", { class: "rated" }, ratingFigure(own.rating), h("small", {}, standingOf(own))),
          )
        : null,
      panel(
        first.total ? pager(first, load, table) : h("h2", {}, t("leaderboard.empty")),
        quiet(t("leaderboard.how", { rating: String(FIRST_RATING), count: PROVISIONAL_RACES })),
        quickButton(game),
      ),
    ),
    t("rating.leaderboardOf", { game: GAMES[game].title }),
  );
}
