/** Lending a player to an app, and taking them back. */

import { TRANSFER_MS } from "../../constants.js";
import { asShown, client } from "../../session.js";
import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { form } from "../../ui/fields.js";
import { quiet, titledPanel } from "../../ui/layout.js";
import { attempt, toast } from "../../ui/notices.js";
import { moment, t } from "../../words.js";

/** @import {App} from "../../../js/src/protocol.js" */

/** Null if this browser has an app's token itself. */
export const loadApps = () =>
  client.getApps().then(
    ({ apps }) => apps,
    (error) => (error.code === "not_for_apps" ? null : Promise.reject(error)),
  );

/** @param {App[]} apps */
export function appsPanel(apps) {
  const list = h("div", { class: "fields" }, ...apps.map(appRow));
  const refresh = async () =>
    list.replaceChildren(...((await asShown(loadApps)) ?? []).map(appRow));

  /** @param {App} app */
  function appRow({ id, name, connected_at }) {
    const disconnect = async () => {
      await asShown(() => client.revokeApp(id));
      toast(t("apps.disconnected"));
      await refresh();
    };
    const since = t("apps.since", { when: moment(connected_at) });
    const label = name ?? t("apps.unnamed");
    return h(
      "div",
      { class: "field", role: "group", "aria-label": label },
      h("span", {}, h("bdi", {}, label), h("br"), h("small", {}, since)),
      button(t("apps.disconnect"), disconnect, { class: "small" }),
    );
  }

  const input = h("input", { autocomplete: "off" });
  const connect = button(t("apps.connect"), async () => {
    const name = input.value.trim() || undefined;
    const { code } = await asShown(() => client.createTransfer(undefined, { scope: "play", name }));
    const shown = h("p", { class: "code centred" }, code);
    const dialog = openDialog(
      t("apps.connect"),
      h("p", {}, t("apps.how", { count: TRANSFER_MS / 60_000 })),
      shown,
    );
    dialog.addEventListener("close", () => attempt(refresh));
    input.value = "";
  });
  const field = h("label", { class: "labelled" }, t("apps.name"), input);
  const asking = form({ class: "stack" }, () => connect.click(), field, connect);
  return titledPanel(t("apps.title"), quiet(t("apps.why")), list, asking);
}
