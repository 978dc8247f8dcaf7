import { messagesIn, t } from "../../words.js";
import { basics } from "../waste_game.js";

/** @import {Course, Lesson} from "../lessons.js" */

/** @type {Lesson} */
const ALTERNATING = {
  ...messagesIn("lessons.tri_peaks.alternating"),
  picture: "6S 8C > 7H",
};
/** @type {Lesson} */
const STREAKS = {
  ...messagesIn("lessons.tri_peaks.streaks"),
  picture: "4C 5H 6S",
};

/** @type {Course} */
export const course = {
  goal: t("lessons.tri_peaks.goal"),
  lessons: [
    basics.play,
    basics.wrap,
    {
      ...messagesIn("lessons.tri_peaks.peaks"),
      kind: "peak",
      picture: "?? 9C TH",
    },
    basics.draw,
  ],
  variant({ options, scoring }) {
    const [first, ...rest] = course.lessons;
    return {
      goal: t("lessons.clearMost", { count: Reflect.get(options, "extra_row") ? 39 : 28 }),
      lessons: [
        Reflect.get(options, "alternate_colors") ? ALTERNATING : first,
        ...rest,
        ...(scoring === "streak" ? [STREAKS] : []),
      ],
    };
  },
  keys: basics.keys,
};
