/** The host's way to give the room a title, which makes it a club. */

import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h, redraw, write } from "../../ui/dom.js";
import { form } from "../../ui/fields.js";
import { quiet } from "../../ui/layout.js";
import { explain } from "../../ui/notices.js";
import { t } from "../../words.js";

/** @import {Connection} from "../../sdk.js" */

/** @param {Connection} connection */
function askForTitle(connection) {
  const input = h("input", {
    value: connection.room.settings.title,
    placeholder: t("naming.example"),
  });
  const problem = h("p", { class: "warning", role: "alert", hidden: true });
  /** @param {unknown} error */
  function refuse(error) {
    problem.hidden = false;
    write(problem, explain(error));
  }
  const save = () =>
    connection.configure({ title: input.value }).then(() => dialog.close(), refuse);
  const label = h("label", { class: "labelled" }, t("naming.label"), input);
  const submit = h("button", { class: "button primary" }, t("naming.save"));
  const fields = form({ class: "stack" }, save, label, problem, submit);
  const dialog = openDialog(t("naming.name"), quiet(t("naming.why")), fields);
  input.focus();
  input.select();
}

/** @param {Connection} connection */
export function namingButton(connection) {
  const element = h("div", { class: "naming" });
  function update() {
    const label = connection.room.settings.title ? t("naming.rename") : t("naming.name");
    const props = { class: "plain small", "data-key": "naming" };
    element.hidden = connection.room.host !== connection.you;
    redraw(element, label, () => [button(label, () => askForTitle(connection), props)]);
  }
  return { element, update };
}
