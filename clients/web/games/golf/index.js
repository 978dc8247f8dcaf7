import { golf } from "../../../js/src/rules/golf.js";
import { wasteGame } from "../waste_game.js";

export const game = wasteGame(golf);
