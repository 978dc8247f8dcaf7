import { client } from "../session.js";
import { framed, heading } from "../shell/frame.js";
import { button, linkButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { confetti } from "../ui/motion.js";
import { explain } from "../ui/notices.js";
import { sounds } from "../ui/sound.js";
import { raceWords } from "../words/race.js";
import { resultWords } from "../words/results.js";
import { chart } from "./chart.js";
import { chatPanel } from "./chat.js";
import { hindsight, verdictOn } from "./hindsight.js";
import { nextRaceBar } from "./next_race.js";
import { finishersIn, photoFinishes, podium, resultsTable } from "./podium.js";
import { crowning, seriesPanel } from "./series.js";

/** @import {Race} from "../../js/src/protocol.js" */
/** @import {Game} from "../games/game.js" */
/** @import {Connection} from "../sdk.js" */

/**
 * @param {Connection} connection
 * @param {Race} race
 * @param {Game} game
 * @param {() => void} toLobby
 */
export function resultsView(connection, race, game, toLobby) {
  const text = resultWords.results;
  const { you } = connection;
  const finishers = finishersIn(connection);
  const firsts = finishers.filter(({ place }) => place === 1);
  const mine = firsts.find(({ player }) => player === you);
  const isSolo = finishers.length === 1;
  // Clearing the board has had its celebration already.
  if (mine && mine.status !== "won" && !isSolo && !race.called_off) sounds.win();
  if ((!isSolo || mine?.status === "won") && !race.called_off) confetti();

  const story = h("div", { class: "story stack" });
  client.getReplay(race.id).then(
    (replay) => fill(story, chart(replay, game, you)),
    (error) => fill(story, h("p", { class: "quiet" }, explain(error))),
  );
  const replayLink = `/replay/${race.id}?room=${connection.room.code}`;
  const lesson = h("div");
  client.getAnalysis(race.id).then(
    (analysis) => {
      const own = finishers.find(({ player }) => player === you);
      fill(lesson, hindsight(analysis, `${replayLink}&line`, own && verdictOn(analysis, own)));
    },
    () => lesson.remove(),
  );
  const parts = [chatPanel(connection), nextRaceBar(connection, true), seriesPanel(connection)];
  const title =
    isSolo && mine
      ? raceWords.race.verdicts[mine.status]
      : text.winners(
          firsts.map(({ name }) => name),
          Boolean(mine),
        );
  const element = framed(
    "results",
    crowning(connection),
    h(
      "div",
      { class: "columns" },
      h(
        "div",
        { class: "stack" },
        h(
          "section",
          { class: "panel felt stack centred" },
          heading(race.called_off ? text.calledOff : title),
          race.cut_short && h("p", {}, text.cutShort(race.called_off)),
          ...photoFinishes(finishers, race.settings),
          podium(finishers, race.settings),
        ),
        parts[2].element,
        h("section", { class: "panel" }, resultsTable(finishers, race.settings, you)),
      ),
      h(
        "div",
        { class: "stack" },
        h(
          "section",
          { class: "panel stack" },
          h("h2", {}, text.chart),
          story,
          lesson,
          h(
            "div",
            { class: "row" },
            linkButton(text.replay, replayLink, {
              icon: "play",
              class: "small",
            }),
            button(text.toLobby, toLobby, { icon: "sliders", class: "small" }),
          ),
        ),
        parts[0].element,
      ),
    ),
    parts[1].element,
  );

  function update() {
    for (const part of parts) part.update();
  }
  return { element, update };
}
