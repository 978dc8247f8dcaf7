import { messagesIn, t } from "../../words.js";

/** @type {import("../lessons.js").Course} */
export const course = {
  goal: t("lessons.triple_scorpion.goal"),
  lessons: [
    {
      ...messagesIn("lessons.triple_scorpion.suit"),
      kind: "sample",
      picture: "JC,7H:picked,2S:carried > 4D,QS,8H:target",
    },
    {
      ...messagesIn("lessons.triple_scorpion.kings"),
      kind: "sample",
      picture: "??,KS:picked,5D:carried > _",
    },
    {
      ...messagesIn("lessons.triple_scorpion.links"),
      kind: "sample",
      picture: "KD,QD,JD … 3D,2D,AD",
    },
    {
      ...messagesIn("lessons.triple_scorpion.look"),
      kind: "sample",
      picture: "4C,TS:higher,6H 9S:picked,KH,3D AH,8S:lower,QC",
    },
  ],
  variant: ({ options }) => ({
    goal: t("lessons.triple_scorpion.goalOnPiles", { count: Reflect.get(options, "piles") }),
  }),
  keys: [
    ["← → ↑ ↓", t("keyboard.browse")],
    ["A 2 … 9 0 J Q K", t("keyboard.findRank")],
    [t("keyboard.enterKey"), t("keyboard.move")],
    [t("keyboard.escapeKey"), t("keyboard.putDown")],
  ],
};
