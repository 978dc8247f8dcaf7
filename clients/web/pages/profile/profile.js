/** A player's own page. */

import { pathOf } from "../../address.js";
import { GAME_NAMES } from "../../games/catalog.js";
import { navigate } from "../../router.js";
import {
  asShown,
  asViewer,
  checkPlayer,
  client,
  forgetToken,
  isUnauthorized,
  myName,
  rename,
} from "../../session.js";
import { framed, heading, narrowPage } from "../../shell/frame.js";
import { nameField } from "../../shell/player_fields.js";
import { hasRecoveryCode, recoveryControls } from "../../shell/recovery.js";
import { saveFile } from "../../shell/sharing.js";
import { moveDeviceButton } from "../../shell/transfer.js";
import { remember } from "../../storage.js";
import { button, linkButton } from "../../ui/buttons.js";
import { confirmThen, openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { form } from "../../ui/fields.js";
import { quiet, row, titledPanel, twoColumns } from "../../ui/layout.js";
import { explain, toast } from "../../ui/notices.js";
import { FIRST_PAGE } from "../../ui/pager.js";
import { messagesIn, sentences, t } from "../../words.js";
import { appsPanel, loadApps } from "./apps.js";
import { historyPanel, recordsPanel, rivalsPanel } from "./career.js";
import { outingsPanel, ratingsPanel } from "./quick_races.js";

function renameForm() {
  const name = nameField({ value: myName(), placeholder: null, oninput: null });
  const save = button(t("profile.rename"), async () => {
    await rename(name.input.value);
    name.input.value = myName() ?? "";
    toast(t("profile.renamed"));
  });
  return form({ class: "panel beside" }, () => save.click(), name.element, save);
}

async function download() {
  const json = JSON.stringify(await asShown(() => client.exportMe()), null, 2);
  saveFile("tripeaks-data.json", "application/json", json);
}

async function erase() {
  const { token } = client;
  // Check the token first. If the delete is then refused as unauthorized, it can only be because
  // an earlier try deleted the player and its answer was lost.
  await client.getMe();
  if (client.token !== token) return;
  remember({ deleting: "yes" });
  await client.deleteMe().catch((error) => {
    if (!isUnauthorized(error)) throw error;
  });
  forgetToken(token);
}

async function deleteMe() {
  const status = h("p", { role: "status" }, t("profile.deleting.text"));
  const dialog = openDialog(t("profile.deleting.title"), status);
  try {
    await asShown(erase);
  } catch (error) {
    // The page is drawn afresh, and says what has become of the player.
    if (isUnauthorized(error)) return;
    if (!dialog.isConnected) throw error;
    status.textContent = sentences(explain(error), t("profile.deleting.unconfirmed"));
    const again = () => {
      dialog.close();
      return deleteMe();
    };
    status.after(button(t("app.tryAgain"), again));
    return;
  }
  if (!myName() && pathOf() === "/me") navigate("/");
}

/** @param {ReturnType<typeof recoveryControls>} recovery */
function devicesPanel(recovery) {
  async function revoke() {
    const { revoked: count } = await asShown(() => client.revokeOtherTokens());
    toast(count ? t("profile.revoked", { count }) : t("profile.noneRevoked"));
  }
  async function revokeAndCheckCode() {
    await revoke();
    if (!(await hasRecoveryCode())) recovery.offerAnother();
  }
  // The server voids a code that this device has never seen, since a thief may have made it.
  const revokeWithCare = async () =>
    (await hasRecoveryCode())
      ? confirmThen(messagesIn("profile.revokeQuestion"), revokeAndCheckCode)
      : revoke();
  const actions = h(
    "div",
    { class: "actions" },
    moveDeviceButton(),
    linkButton(t("app.enterCode"), "/move"),
    button(t("profile.revoke"), revokeWithCare),
    button(t("profile.export"), download),
    button(t("profile.delete"), () => confirmThen(messagesIn("profile.deleteQuestion"), deleteMe), {
      class: "grave",
    }),
  );
  return titledPanel(t("profile.devices"), quiet(t("profile.guest")), actions);
}

function strangerView() {
  const play = linkButton(t("profile.play"), "/", { class: "primary" });
  const ways = row(play, linkButton(t("app.enterCode"), "/move"));
  return narrowPage(heading(t("app.yourPage")), quiet(t("profile.stranger")), ways);
}

async function loadCareer() {
  await checkPlayer();
  if (!client.token) return null;
  return Promise.all([
    client.getRecords(),
    client.getHistory(FIRST_PAGE),
    client.getRivals(FIRST_PAGE),
    hasRecoveryCode(),
    Promise.all(GAME_NAMES.map((game) => client.getMyRating(game))),
    client.getOutings(FIRST_PAGE),
    loadApps(),
  ]);
}

/** @param {import("../../router.js").Visit} visit */
export async function page({ show }) {
  const career = await asViewer(loadCareer);
  if (!career) return show(strangerView(), t("app.yourPage"));
  const [records, history, rivals, isRecoverable, ratings, outings, apps] = career;
  const recovery = recoveryControls();
  recovery.show(isRecoverable);
  const hasRaced = ratings.some(({ races }) => races);
  const columns = twoColumns(
    [
      apps ? renameForm() : quiet(t("apps.onlyPlays")),
      ratingsPanel(ratings),
      hasRaced && outingsPanel(outings),
      recordsPanel(records, history),
      rivalsPanel(rivals),
    ],
    [
      historyPanel(history),
      apps && titledPanel(t("recovery.title"), recovery.element),
      apps && appsPanel(apps),
      apps && devicesPanel(recovery),
    ],
  );
  show(framed("profile", heading(t("app.yourPage")), columns), t("app.yourPage"));
}
