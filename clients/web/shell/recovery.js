/** Making a recovery code, on a player's own page or when a race's results offer one. */

import { SERVER } from "../address.js";
import { asShown, asViewer, client, identity, myId, myName } from "../session.js";
import { recall, remember } from "../storage.js";
import { button } from "../ui/buttons.js";
import { confirmThen, openLastingDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { quiet, row, stack, titledPanel } from "../ui/layout.js";
import { toast } from "../ui/notices.js";
import { messagesIn, shownName, t } from "../words.js";
import { copyFrom, saveFile, sharedOrigin } from "./sharing.js";

/** `--share` gets a new address of this kind each time, which a browser takes for a new site. */
const TUNNEL = /\.trycloudflare\.com(\/|$)/;

export const hasRecoveryCode = () =>
  asViewer(async () => Boolean(client.token && (await client.getMe()).has_recovery_code));

/** Makes a code, which voids any other, and shows it for the only time. */
async function makeCode() {
  const { code } = await asShown(() => client.createRecoveryCode());
  remember({ recoveryOffer: myId() ?? "" });
  const props = { class: "secret", readonly: true, rows: 2, "aria-label": t("recovery.title") };
  const box = h("textarea", props, code);
  const title = t("recovery.fileTitle", { name: shownName(myName() ?? "") });
  const file = `${title}\n\n${code}\n\n${t("recovery.how")}\n`;
  const copy = button(t("invite.copy"), () => copyFrom(box), { icon: "copy" });
  const close = () => dialog.close();
  const dialog = openLastingDialog(
    t("recovery.yours"),
    h("p", {}, t("recovery.keepIt")),
    box,
    row(
      copy,
      button(t("recovery.save"), () => saveFile("tripeaks-recovery-code.txt", "text/plain", file)),
    ),
    h("small", {}, t("recovery.how")),
    button(t("recovery.done"), close, { class: "primary" }),
  );
  copy.focus();
  identity.addEventListener("player", close);
  dialog.addEventListener("close", () => identity.removeEventListener("player", close));
}

/** The part of a player's own page. `show` says whether they have a code. */
export function recoveryControls() {
  const element = stack();
  const make = () => makeCode().then(() => show(true));
  const replace = () => confirmThen(messagesIn("recovery.replaceQuestion"), make);
  // Another device may have made one since this page was drawn.
  const makeFirst = async () => ((await hasRecoveryCode()) ? replace() : make());

  /** @param {boolean} exists */
  function show(exists) {
    const key = { "data-key": "recovery" };
    redraw(element, exists, () => [
      quiet(t(exists ? "recovery.exists" : "recovery.why")),
      exists
        ? button(t("recovery.replace"), replace, key)
        : button(t("recovery.make"), makeFirst, key),
    ]);
  }

  /** For when the code that they had has been voided. */
  function offerAnother() {
    show(false);
    confirmThen(messagesIn("recovery.voidedQuestion"), make, "primary");
  }
  return { element, show, offerAnother };
}

/** The player who was last found to have no code, and whether the server's address will change. */
let lacking = { player: "", isTunnel: false };

/** Asks ahead of the results, since an offer that came late would push their buttons down. */
export async function prepareRecoveryOffer() {
  const player = myId();
  if (!player || recall("recoveryOffer") === player) return;
  try {
    const [hasCode, { origin }] = await Promise.all([hasRecoveryCode(), sharedOrigin()]);
    lacking = { player: hasCode ? "" : player, isTunnel: TUNNEL.test(origin) };
  } catch {
    // With no answer, a later race makes the offer.
  }
}

/**
 * Offers a code to a player who has none, after one race only: their first win, or their first race
 * on a server whose address will change. It takes neither the focus nor a press.
 * @param {string} race Its offer outlasts a reload.
 * @param {boolean} hasWon
 */
export function recoveryOffer(race, hasWon) {
  const player = myId();
  const [offeredTo, offeredFor] = recall("recoveryOffer")?.split(" ") ?? [];
  const isTunnel = lacking.isTunnel || TUNNEL.test(SERVER);
  const isDue = lacking.player === player && (hasWon || isTunnel);
  if (!(offeredTo === player ? offeredFor === race : isDue)) return null;
  remember({ recoveryOffer: `${player} ${race}` });

  function withdraw() {
    remember({ recoveryOffer: player ?? "" });
    element.hidden = true;
  }
  async function accept() {
    if (await hasRecoveryCode()) toast(t("recovery.exists"));
    else await makeCode();
    withdraw();
  }
  function decline() {
    withdraw();
    toast(t("recovery.later"));
  }
  const element = titledPanel(
    t(hasWon ? "recovery.keepWin" : "recovery.keepPlayer"),
    quiet(t(isTunnel ? "recovery.whyInTunnel" : "recovery.why")),
    row(
      button(t("recovery.make"), accept, { class: "small" }),
      button(t("recovery.decline"), decline, { class: "small plain" }),
    ),
  );
  return element;
}
