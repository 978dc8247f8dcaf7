/** Which of its views a room shows: the lobby, the race or the results. */

import { prepareRecoveryOffer } from "../shell/recovery.js";
import { ownSeat } from "../ui/people.js";
import { resendLines } from "./chat/unsent_lines.js";
import { follow } from "./follow.js";
import { lobbyView } from "./lobby/lobby.js";
import { noteDeal } from "./lobby/settings_in_words.js";
import { cancelOnLeaving, matchmakingView } from "./quick/matchmaking.js";
import { quickResultsView } from "./quick/results.js";
import { recordOwnRun } from "./race/own_run.js";
import { raceView } from "./race/race.js";
import { resultsView } from "./results/results.js";

/** How long a finished race stays on screen before its results, so that the last card is seen to land. */
export const LINGER_MS = 1400;

/**
 * @param {import("../router.js").Visit} visit
 * @param {import("../sdk.js").Connection} connection
 */
export function showRoom(visit, connection) {
  let lingering = "";
  // Somebody who arrives after a race wants the lobby, not the results of strangers.
  const { race: last, phase, host } = connection.room;
  const me = ownSeat(connection);
  const looksOn = !me || me.sitting_out || me.id === host;
  const missedIt = phase === "results" && !looksOn && !last?.racers.some(({ id }) => id === me.id);
  let dismissed = missedIt ? last?.id : "";
  const { quick } = connection.room;
  if (quick || connection.room.challenge) recordOwnRun(connection);
  if (quick) cancelOnLeaving(visit.signal, connection);
  resendLines(connection);

  const chooseAgain = follow(visit, connection, () => {
    const { race, phase, challenge } = connection.room;
    noteDeal(connection.room);
    // An attempt at a challenge has no lobby or results of its own: the challenge's page is both.
    const challengePage = challenge && `/c/${challenge}`;
    // A Redis failover can undo the end of a race, and then the race must show again.
    if (phase !== "results") dismissed = "";
    if (quick && !race) return ["matchmaking", () => matchmakingView(connection)];
    if (!race || phase === "lobby" || race.id === dismissed)
      return challengePage || ["lobby", (_, signal) => lobbyView(connection, signal)];
    if (phase !== "results" && lingering !== race.id) prepareRecoveryOffer();
    if (phase !== "results") lingering = race.id;
    else if (lingering === race.id) setTimeout(moveOn, LINGER_MS, race.id);
    if (lingering === race.id)
      return [race.id, (game, signal) => raceView(connection, race, game, signal)];
    if (challengePage) return challengePage;
    // Results are drawn afresh when a name in them changes, as it does when its player is deleted.
    const names = [connection.room.settings.generated_names, race.racers.map(({ name }) => name)];
    const results = `results ${race.id} ${names}`;
    if (quick) return [results, (game) => quickResultsView(connection, race, game)];
    const toLobby = () => {
      dismissed = race.id;
      chooseAgain();
    };
    return [results, (game) => resultsView(connection, race, game, toLobby)];
  });

  /** @param {string} from */
  function moveOn(from) {
    if (lingering === from) lingering = "";
    chooseAgain();
  }
}
