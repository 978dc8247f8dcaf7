import { svg } from "./dom.js";

const SPEAKER = "M4 9v6h4l5 4V5L8 9z";
const PATHS = {
  bolt: "M13 3 5 14h6l-1 7 9-11h-6z",
  bulb: "M9 18h6m-5 3h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  check: "m5 13 4.5 4.5L19 7",
  close: "M6 6l12 12M18 6 6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  flag: "M6 21V4m0 1h12l-3 4 3 4H6",
  help: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4m0 3.5v.1M12 2a10 10 0 1 0 .1 0",
  more: "M5 12h.1M12 12h.1M19 12h.1",
  muted: `${SPEAKER}m13 1 4 5m0-5-4 5`,
  pause: "M8 5v14M16 5v14",
  person: "M12 4a4 4 0 1 0 .1 0M4.5 21c0-8 15-8 15 0",
  play: "M7 4.5v15L19 12z",
  screen: "M3 5h18v11H3zm5 15h8",
  send: "M4 12h15m-6-6 6 6-6 6",
  share: "M12 15V3M8 7l4-4 4 4M6 11H5v10h14V11h-1",
  sliders: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6",
  sound: `${SPEAKER}m12.5 0a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12`,
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5m10-5h4c0 4-2 5-4 5m-5 4v5m-4 0h8",
  undo: "M9 5 4 10l5 5m-5-5h10a5 5 0 0 1 0 10h-3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const props = { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", props, svg("path", { d: PATHS[name] }));
}
