/** Lending a player to an app, and taking them back. */

import { asShown, client } from "../../session.js";
import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { form } from "../../ui/fields.js";
import { moment } from "../../ui/format.js";
import { quiet, titledPanel } from "../../ui/layout.js";
import { attempt, toast } from "../../ui/notices.js";
import { appWords as text } from "../../words/apps.js";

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
      toast(text.disconnected);
      await refresh();
    };
    const label = name ?? text.unnamed;
    return h(
      "div",
      { class: "field", role: "group", "aria-label": label },
      h("span", {}, h("bdi", {}, label), h("br"), h("small", {}, text.since(moment(connected_at)))),
      button(text.disconnect, disconnect, { class: "small" }),
    );
  }

  const input = h("input", { autocomplete: "off" });
  const connect = button(text.connect, async () => {
    const name = input.value.trim() || undefined;
    const { code } = await asShown(() => client.createTransfer(undefined, { scope: "play", name }));
    const shown = h("p", { class: "code centred" }, code);
    const dialog = openDialog(text.connect, h("p", {}, text.how), shown);
    dialog.addEventListener("close", () => attempt(refresh));
    input.value = "";
  });
  const field = h("label", { class: "labelled" }, text.name, input);
  const asking = form({ class: "stack" }, () => connect.click(), field, connect);
  return titledPanel(text.title, quiet(text.why), list, asking);
}
