/** The games, and what a page can say of each without loading its code. */

import { about as golf } from "./golf/about.js";
import { about as triPeaks } from "./tri_peaks/about.js";
import { about as tripleScorpion } from "./triple_scorpion/about.js";

/** @import {Progress, Settings, SettingsChange} from "../../js/src/protocol.js" */

/**
 * @typedef {Settings["game"]} GameName
 * @typedef {Pick<Progress, "cards_left" | "score">} Counts
 * @typedef {object} Option
 * @property {string} label
 * @property {Record<number, string>} [choices] With none, it is a switch.
 * @property {(value: number) => string} short Its name beside a record.
 */
/**
 * @typedef {object} About
 * @property {string} title
 * @property {() => Promise<{game: any}>} code
 * @property {() => Promise<{course: any}>} lessons
 * @property {{title: string, detail: string, settings: SettingsChange}[]} presets
 * @property {Record<string, Option>} options
 * @property {Record<string, string>} deals By difficulty, or "random".
 * @property {Record<string, string>} scorings
 * @property {Record<string, string>} bots By strength.
 * @property {string} mainRule Enough for somebody who has never played to begin.
 * @property {boolean} findsSlips Whether its solver can name the move that lost a run.
 * @property {string} plot The title of the chart of its `level`.
 * @property {(settings: Settings) => (string | false)[]} variant In sentences.
 * @property {(settings: Settings) => string} goal A sentence, for when the winner is not the first to finish.
 * @property {(settings: Settings) => string | false} prices What earns and costs points.
 * @property {(counts: Counts, scoring: Settings["scoring"]) => string} figure
 */

/** @type {Record<GameName, About>} The first is the default. */
export const GAMES = { tri_peaks: triPeaks, triple_scorpion: tripleScorpion, golf };
export const GAME_NAMES = /** @type {GameName[]} */ (Object.keys(GAMES));

/** How far somebody has got. @type {(counts: Counts, settings: Pick<Settings, "game" | "scoring">) => string} */
export const figureOf = (counts, { game, scoring }) => GAMES[game].figure(counts, scoring);
