import { lessons } from "../games/lessons.js";
import { framed, heading, homeButton } from "../shell/frame.js";
import { panel } from "../ui/layout.js";
import { t } from "../words.js";

/** @param {import("../router.js").Visit} visit */
export async function page({ show }) {
  const title = t("howToPlay.title");
  show(framed("how-to", panel(heading(title), await lessons("h2"), homeButton())), title);
}
