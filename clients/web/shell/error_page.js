/** The page for when there is nothing to show, with a way onward. */

import { isSignedOut, startAfresh } from "../session.js";
import { button, linkButton } from "../ui/buttons.js";
import { quiet, row } from "../ui/layout.js";
import { explain } from "../ui/notices.js";
import { hasMessage, messagesIn, t } from "../words.js";
import { cardFan, heading, homeButton, narrowPage } from "./frame.js";
import { signInAddress } from "./player_fields.js";

/**
 * @param {unknown} error
 * @param {import("../ui/dom.js").Child[]} offers
 */
export function errorView(error, ...offers) {
  const { code = "" } = /** @type {{code?: string}} */ (error);
  if (code === "unauthorized" && isSignedOut()) {
    const signIn = linkButton(t("app.enterCode"), signInAddress(), { class: "primary" });
    return noticeView(
      messagesIn("player.signedOut"),
      signIn,
      button(t("player.afresh"), startAfresh),
    );
  }
  const known = hasMessage(`errors.${code}.title`) && messagesIn(`errors.${code}`);
  const limit = code === "rate_limited" && { title: t("app.limitReached"), text: explain(error) };
  if (!known) offers.push(button(t("app.tryAgain"), () => location.reload(), { class: "primary" }));
  if (code === "unauthorized") offers.push(linkButton(t("app.enterCode"), signInAddress()));
  const home = homeButton(offers.length ? "" : "primary");
  return noticeView(limit || known || messagesIn("errors.unreachable"), ...offers, home);
}

/** @param {{title: string, text: string}} message @param {import("../ui/dom.js").Child[]} offers */
export const noticeView = ({ title, text }, ...offers) =>
  narrowPage(cardFan(), heading(title), quiet(text), row(...offers));
