/** The playground of the API reference: try the API, and watch what crosses the network. */

import { h, keepFresh } from "../ui/dom.js";
import { countPressesOnce } from "../ui/presses.js";
import { Caller } from "./caller.js";
import { editorPanel } from "./editor.js";
import { logPanel } from "./log.js";
import { movesPanel, setUpPanel } from "./race.js";
import { Specs } from "./specs.js";

const POLL_MS = 1000;

export async function playground() {
  const [specs] = await Promise.all([Specs.fetch(), loadStyles()]);
  countPressesOnce(false);
  const log = logPanel();
  const caller = new Caller(specs, (entry) => {
    if (entry) log.add(entry);
    update();
  });
  const panels = [setUpPanel(caller), movesPanel(caller), editorPanel(caller, specs)];
  function update() {
    for (const panel of panels) panel.update();
  }
  update();
  keepFresh(() => caller.poll(), new AbortController().signal, POLL_MS);
  const [setUp, ...controls] = panels.map(({ element }) => element);
  return h("div", { class: "playground" }, setUp, h("div", {}, ...controls), log.element);
}

function loadStyles() {
  const href = import.meta.resolve("./playground.css");
  return new Promise((onload, onerror) => {
    document.head.append(h("link", { rel: "stylesheet", href, onload, onerror }));
  });
}
