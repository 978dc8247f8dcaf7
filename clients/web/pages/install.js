/**
 * Where the app starts from a phone's home screen, and the page that puts it there.
 *
 * On an iPhone, an installed app has storage of its own, and so no player. Safari is therefore sent
 * to this page with a transfer's code in the address, which the new icon keeps and opens.
 */

import { TRANSFER_MS } from "../constants.js";
import { navigate } from "../router.js";
import { Refused } from "../sdk.js";
import { become, myId } from "../session.js";
import { heading, narrowPage } from "../shell/frame.js";
import { linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { quiet, row } from "../ui/layout.js";
import { WebClient } from "../web_client.js";
import { t } from "../words.js";

/** @param {import("../router.js").Visit} visit */
export async function page({ show, signal }) {
  const code = location.hash.slice(1);
  // Only Safari has this. It is true in an installed app, and false in the browser.
  const isInstalled = Reflect.get(navigator, "standalone");
  if (isInstalled === false && code) return show(instructions(), t("install.title"));
  if (isInstalled && !myId() && code) await claim(code);
  if (isInstalled && !myId()) show(welcome(), t("install.welcome"));
  else if (!signal.aborted) navigate("/", true);
}

/** @param {string} code */
async function claim(code) {
  try {
    const { player, token } = await new WebClient().claimTransfer(code);
    become(player, token);
  } catch (error) {
    if (!(error instanceof Refused && error.code === "transfer_not_found")) throw error;
  }
}

const instructions = () =>
  narrowPage(
    heading(t("install.title")),
    h("p", {}, t("install.how")),
    h("p", {}, t("install.soon", { count: TRANSFER_MS / 60_000 })),
    h("small", {}, t("install.caution")),
    linkButton(t("install.done"), "/"),
  );

const welcome = () =>
  narrowPage(
    heading(t("install.welcome")),
    quiet(t("install.apart")),
    row(
      linkButton(t("app.enterCode"), "/move?next=/", { class: "primary" }),
      linkButton(t("install.afresh"), "/"),
    ),
  );
