import { triPeaks } from "../../../js/src/rules/tri_peaks.js";
import { wasteGame } from "../waste_game.js";

export const game = wasteGame(triPeaks);
