/** Moving a player to another device: the code that the old one shows. */

import { SERVER } from "../address.js";
import { TRANSFER_MS } from "../constants.js";
import { asShown, client } from "../session.js";
import { button } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { sentences, t } from "../words.js";
import { linkBox, reachWarning, sharedOrigin } from "./sharing.js";

/** @param {string} [room] */
async function offerTransfer(room) {
  const [{ code }, shared] = await Promise.all([
    asShown(() => client.createTransfer(room)),
    sharedOrigin(),
  ]);
  const { origin } = shared;
  const address = `${origin.replace(/^\w+:\/\//, "")}/move`;
  const half = code.length / 2;
  document.querySelector("dialog")?.close();
  openDialog(
    t("app.moveDevice"),
    h("p", {}, sentences(t("signIn.how", { address }), room && t("signIn.withSeat"))),
    h("p", { class: "code centred" }, `${code.slice(0, half)} ${code.slice(half)}`),
    // A fragment reaches no server, so the code stays out of logs.
    linkBox(t("signIn.link"), `${origin}/move#${code}`),
    h("small", {}, t("signIn.caution", { count: TRANSFER_MS / 60_000 })),
    shared.isPrivate && reachWarning(shared),
  );
}

/** Only Safari needs one: elsewhere, an installed app shares the browser's player. */
export const installButton = () =>
  Reflect.get(navigator, "standalone") === false &&
  Boolean(client.token) &&
  button(t("install.title"), offerInstall, { class: "plain" });

async function offerInstall() {
  const { code } = await asShown(() => client.createTransfer());
  // A whole new document, since that page has a manifest of its own.
  location.assign(`${SERVER}/install#${code}`);
}

/** @param {string} [room] Where the other device should go. */
export const moveDeviceButton = (room) => button(t("app.moveDevice"), () => offerTransfer(room));
