/** Signing in with a transfer's code or a recovery code. */

import { TRANSFER_LENGTH } from "../constants.js";
import { navigate } from "../router.js";
import { become, client, isUnauthorized, myId, myName } from "../session.js";
import { formPage, heading, narrowPage } from "../shell/frame.js";
import { recall, remember } from "../storage.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { dotted } from "../ui/format.js";
import { quiet } from "../ui/layout.js";
import { toast } from "../ui/notices.js";
import { nameTag } from "../ui/people.js";
import { WebClient } from "../web_client.js";
import { messagesIn, moment, named, t } from "../words.js";

/** @import {Arrival, History} from "../../js/src/protocol.js" */
/** @import {Visit} from "../router.js" */

const LATEST = { limit: 1 };
/** Finds the code in a saved recovery file, or in a message with a transfer's link. */
const CODE_AMID_WORDS = /(?:\w{4}-){7}\w{4}|\/move#[\w-]{10,}/;

/** The page of this app that sent the visitor here, if one did. */
function wayBack() {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  return /^\/(\w|$)/.test(next) ? next : undefined;
}

/** @param {Visit} visit @param {Arrival} arrival */
async function signIn({ signal }, { player, token, room }) {
  become(player, token);
  toast(t("signIn.welcome", { name: named(player.name) }));
  const next = wayBack();
  const [, invitedTo] = next?.match(/^\/r\/(\w+)\/?(\?|$)/) ?? [];
  // If the room won't have them, its own page says why.
  if (invitedTo) await client.send(invitedTo, { type: "join" }).catch(() => {});
  if (!signal.aborted) navigate(next ?? (room ? `/r/${room}` : "/me"), true);
}

/** @param {string} where @param {string} name @param {History} history @param {HTMLElement} choose */
function candidate(where, name, { total, races: [last] }, choose) {
  const career = dotted(
    total ? t("signIn.races", { count: total }) : t("signIn.noRaces"),
    last && t("signIn.lastPlayed", { when: moment(last.ended_at) }),
  );
  return h(
    "div",
    { class: "candidate tile", role: "group", "aria-label": where },
    h("small", {}, where),
    nameTag(name),
    h("p", {}, career),
    choose,
  );
}

/** Signs in as the code's player. If this browser has another player, it asks first. @param {Visit} visit @param {Arrival} arrival */
async function receive(visit, arrival) {
  const { show, signal } = visit;
  const newcomer = new WebClient(arrival.token);
  // An app's token must not replace what may be the player's only full one.
  if (arrival.scope === "play" && myId() === arrival.player.id) {
    await newcomer.signOut();
    toast(t("apps.notHere"));
    return navigate("/me", true);
  }
  if (!myId() || myId() === arrival.player.id) return signIn(visit, arrival);
  const [ours, theirs] = await Promise.all([
    client.getHistory(LATEST).catch((error) => {
      if (!isUnauthorized(error)) throw error;
    }),
    newcomer.getHistory(LATEST),
  ]);
  if (signal.aborted) return;
  // This browser's player has been signed out already, so there is nobody to lose.
  if (!ours) return signIn(visit, arrival);

  signal.addEventListener("abort", () => {
    if (recall("token") !== arrival.token) newcomer.signOut().catch(() => {});
  });
  const [old, arriving] = [myName() ?? "", arrival.player.name];
  const question =
    old === arriving
      ? messagesIn("signIn.replaceNamesake", { name: named(old) })
      : messagesIn("signIn.replace", { old: named(old), arriving: named(arriving) });
  const stay = button(question.no, () => navigate(wayBack() ?? "/me", true));
  const replace = button(question.yes, () => signIn(visit, arrival), { class: "danger" });
  const candidates = [
    candidate(t("signIn.here"), old, ours, stay),
    candidate(t("signIn.arriving"), arriving, theirs, replace),
  ];
  show(
    narrowPage(heading(question.title), quiet(t("signIn.replaceMeans")), ...candidates),
    t("app.enterCode"),
  );
}

/** A transfer's code works once, so what it gave is kept for a reload. @param {string} code @returns {Arrival | undefined} */
function claimed(code) {
  const kept = JSON.parse(recall("claimed") ?? "{}");
  return kept.code === code ? kept.arrival : undefined;
}

/** @param {Visit} visit */
export async function page(visit) {
  const linked = location.hash.slice(1);
  visit.signal.addEventListener("abort", () => remember({ claimed: "" }));
  const waiting = claimed(linked);
  if (waiting) return receive(visit, waiting);

  const input = h("input", {
    value: linked,
    autocapitalize: "characters",
    autocomplete: "one-time-code",
    spellcheck: "false",
    required: true,
    "data-focus": true,
  });

  // Only on a press: whatever fetches a link to preview it must not use the code up.
  async function claim() {
    if (!input.reportValidity()) return;
    const code = (CODE_AMID_WORDS.exec(input.value)?.[0] ?? input.value).replace(/.*#|[\s-]/g, "");
    const newcomer = new WebClient();
    const arrival = claimed(code) ?? (await newcomer.claimTransfer(code));
    if (visit.signal.aborted) return;
    // A recovery code must not be left in the browser's history or storage.
    if (code.length <= TRANSFER_LENGTH) {
      remember({ claimed: JSON.stringify({ code, arrival }) });
      history.replaceState(history.state, "", `#${code}`);
    }
    await receive(visit, arrival);
  }
  const go = button(t("signIn.go"), claim, { class: "primary" });
  const where = !linked && quiet(t("signIn.where"));
  const field = h("label", { class: "labelled" }, t("signIn.code"), input);
  visit.show(formPage(go, heading(t("app.enterCode")), where, field, go), t("app.enterCode"));
}
