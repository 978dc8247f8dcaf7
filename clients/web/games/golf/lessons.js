import { messagesIn, t } from "../../words.js";
import { basics } from "../waste_game.js";

const COLUMNS = {
  ...messagesIn("lessons.golf.columns"),
  kind: "sample",
  picture: "JD,4S,5H > 6C",
};
const ENDS = {
  ...messagesIn("lessons.golf.ends"),
  picture: "QD > KS",
};

/** @type {import("../lessons.js").Course} */
export const course = {
  goal: t("lessons.golf.goal"),
  lessons: [basics.play, COLUMNS, ENDS, basics.draw],
  variant: ({ options }) => ({
    goal: t("lessons.clearMost", { count: 35 }),
    lessons: [basics.play, COLUMNS, Reflect.get(options, "wrap") ? basics.wrap : ENDS, basics.draw],
  }),
  keys: basics.keys,
};
