import { lessons } from "../games/lessons.js";
import { framed, heading } from "../shell/frame.js";
import { linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { words } from "../words/common.js";

/** @param {import("../router.js").Visit} visit */
export async function page({ show }) {
  const play = linkButton(words.startYourOwn, "/", { class: "primary" });
  show(
    framed(
      "how-to",
      h(
        "section",
        { class: "panel stack" },
        heading(words.howToPlay.title),
        await lessons("h2"),
        play,
      ),
    ),
    words.howToPlay.title,
  );
}
