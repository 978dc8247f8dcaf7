/** Asking for a private server's access code, and downloading files from such a server. */

import { SERVER } from "../address.js";
import { Client, Refused } from "../sdk.js";
import { client, forgetToken, isUnauthorized, myId, visitor } from "../session.js";
import { cardFan, formPage, heading } from "../shell/frame.js";
import { saveFile } from "../shell/sharing.js";
import { remember } from "../storage.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { quiet } from "../ui/layout.js";
import { attempt } from "../ui/notices.js";
import { fetchPastGate, gate } from "../web_client.js";
import { t } from "../words.js";

export function guardAccess() {
  gate.addEventListener("closed", askForCode, { once: true });
  // The home page reads nothing, so a newcomer would be asked only after filling it in.
  if (!visitor.accessCode) closeGateIfPrivate().catch(() => {});
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link?.download) return;
    event.preventDefault();
    attempt(() => download(link));
  });
}

async function closeGateIfPrivate() {
  const server = await (await fetch(`${SERVER}/v1/server`)).json();
  if (server.private) gate.dispatchEvent(new Event("closed"));
}

/** A plain link would send neither the token nor the code. @param {HTMLAnchorElement} link */
async function download(link) {
  const headers = { "Tripeaks-Access-Code": encodeURIComponent(visitor.accessCode ?? "") };
  const response = await fetchPastGate(link.href, { headers });
  if (!response.ok) {
    const problem = await response.json();
    throw Refused.of(problem, problem.detail);
  }
  const name = /filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1];
  saveFile(
    name ?? link.download,
    response.headers.get("Content-Type") ?? "",
    await response.blob(),
  );
}

/**
 * Any small read tries a code. With the token, the server also notes that the player has given it.
 * @param {string} accessCode
 * @returns {Promise<unknown>}
 */
async function offer(accessCode) {
  // The player must hear at once that they have guessed too often.
  const asker = new Client(SERVER, { token: client.token, accessCode, timing: { retryForMs: 0 } });
  return asker.getRatings(undefined, { limit: 1 }).catch((error) => {
    if (!(isUnauthorized(error) && asker.token)) throw error;
    forgetToken(asker.token);
    return offer(accessCode);
  });
}

function askForCode() {
  const input = h("input", {
    type: "password",
    autocomplete: "off",
    required: true,
  });
  const fault = h("p", { role: "alert" });
  async function enter() {
    if (!input.reportValidity()) return;
    try {
      await offer(input.value);
    } catch (error) {
      if (!(error instanceof Refused && error.code === "private_server")) throw error;
      fault.textContent = t("access.wrong");
      return input.select();
    }
    remember({ access: input.value });
    location.reload();
  }
  const go = button(t("access.go"), enter, { class: "primary" });
  const field = h("label", { class: "labelled" }, t("access.code"), input);
  const why = quiet(myId() ? t("access.again") : t("access.text"));
  const view = formPage(go, cardFan(), heading(t("access.title")), why, field, fault, go);
  // A link would lose the invite in the address.
  view.querySelector("a")?.removeAttribute("href");
  // The router keeps the old stage, so that nothing which it draws can take this one's place.
  document.querySelector(".stage")?.replaceWith(h("div", { class: "stage" }, view));
  input.focus();
}
