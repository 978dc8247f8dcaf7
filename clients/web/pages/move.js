/** Moving a player to another device: the page on the new one. */

import { navigate } from "../router.js";
import { client, myId, myName, rememberPlayer } from "../session.js";
import { framed, heading } from "../shell/frame.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { form } from "../ui/fields.js";
import { toast } from "../ui/notices.js";
import { WebClient } from "../web_client.js";
import { words } from "../words/common.js";
import { lateWords } from "../words/pages.js";

/** @import {Arrival} from "../../js/src/protocol.js" */

const text = lateWords.move;

/** @param {Arrival} arrival */
function settleIn({ player, token, room }) {
  client.token = token;
  rememberPlayer(player);
  toast(text.welcome(player.name));
  navigate(room ? `/r/${room}` : "/me", true);
}

/** @param {Arrival} arrival @param {WebClient} newcomer */
function replacementWarning(arrival, newcomer) {
  const question = text.replace(myName() ?? "", arrival.player.name);
  const stay = async () => {
    await newcomer.signOut();
    navigate("/me", true);
  };
  return h(
    "section",
    { class: "panel stack centred" },
    heading(question.title),
    h("p", { class: "quiet" }, question.text),
    button(question.no, stay),
    button(question.yes, () => settleIn(arrival), { class: "danger" }),
  );
}

/** @param {import("../router.js").Visit} visit */
export function page({ show }) {
  const code = h("input", {
    value: location.hash.slice(1),
    autocapitalize: "characters",
    autocomplete: "one-time-code",
    spellcheck: "false",
    required: true,
    "data-focus": true,
  });
  history.replaceState(history.state, "", location.pathname);

  // Only on a press: whatever fetches a link to preview it must not use the code up.
  async function claim() {
    if (!code.reportValidity()) return;
    const newcomer = new WebClient();
    const arrival = await newcomer.claimTransfer(code.value);
    if (!myId() || myId() === arrival.player.id) settleIn(arrival);
    else show(framed("narrow", replacementWarning(arrival, newcomer)), words.enterCode);
  }
  const go = button(text.go, claim, { class: "primary" });
  const panel = form(
    { class: "panel stack centred" },
    () => go.click(),
    heading(words.enterCode),
    !code.value && h("p", { class: "quiet" }, text.where),
    h("label", { class: "labelled" }, text.code, code),
    go,
  );
  show(framed("narrow", panel), words.enterCode);
}
