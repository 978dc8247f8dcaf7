/** Moving a player to another device: the code that the old one shows. */

import { SERVER } from "../address.js";
import { asShown, client } from "../session.js";
import { button } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { words } from "../words/common.js";
import { installWords } from "../words/install.js";
import { pageWords } from "../words/pages.js";
import { linkBox, reachWarning, sharedOrigin } from "./sharing.js";

const text = pageWords.signIn;

/** @param {string} [room] */
async function offerTransfer(room) {
  const [{ code }, shared] = await Promise.all([
    asShown(() => client.createTransfer(room)),
    sharedOrigin(),
  ]);
  const { origin } = shared;
  const half = code.length / 2;
  document.querySelector("dialog")?.close();
  openDialog(
    words.moveDevice,
    h("p", {}, text.how(`${origin.replace(/^\w+:\/\//, "")}/move`), room && ` ${text.withSeat}`),
    h("p", { class: "code centred" }, `${code.slice(0, half)} ${code.slice(half)}`),
    // A fragment reaches no server, so the code stays out of logs.
    linkBox(text.link, `${origin}/move#${code}`),
    h("small", {}, text.caution),
    shared.isPrivate && reachWarning(shared),
  );
}

/** Only Safari needs one: elsewhere, an installed app shares the browser's player. */
export const installButton = () =>
  Reflect.get(navigator, "standalone") === false &&
  Boolean(client.token) &&
  button(installWords.title, offerInstall, { class: "plain" });

async function offerInstall() {
  const { code } = await asShown(() => client.createTransfer());
  // A whole new document, since that page has a manifest of its own.
  location.assign(`${SERVER}/install#${code}`);
}

/** @param {string} [room] Where the other device should go. */
export const moveDeviceButton = (room) => button(words.moveDevice, () => offerTransfer(room));
