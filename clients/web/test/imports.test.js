import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

const WEB = new URL("..", import.meta.url);

/** A folder or file may import from its own layer and from those below it. */
const LAYERS = [
  ["main.js"],
  ["pages"],
  ["room/views.js", "room/follow.js", "room/keep_seat.js"],
  ["room/news.js"],
  ["room/quick"],
  ["room/results"],
  ["room/lobby"],
  ["room/race"],
  ["room/watching"],
  ["room/contest"],
  ["room/chat"],
  ["room/quick_race.js", "room/memory.js"],
  ["router.js"],
  ["shell"],
  ["session.js", "web_client.js"],
  ["games"],
  ["playground"],
  ["ui", "preferences.js"],
  ["storage.js", "words.js"],
  ["sdk.js", "constants.js", "address.js"],
];

const sources = new Map(
  readdirSync(WEB, { recursive: true })
    .filter((path) => path.endsWith(".js") && !/^(test|boot|built)\//.test(path))
    .map((path) => [path, readFileSync(new URL(path, WEB), "utf8").replace(/\/\*\*.*?\*\//gs, "")]),
);

/**
 * The app's own modules that one imports, at once or later. The SDK is reached through sdk.js,
 * except for the games' rules, of which the tables and replays need more than the package exports.
 */
const importsOf = (path) =>
  [...sources.get(path).matchAll(/"(\.\.?\/[^"]+\.js)"/g)]
    .map(([, relative]) => posix.join(posix.dirname(path), relative))
    .filter((target) => !target.startsWith(path === "sdk.js" ? "../js/" : "../js/src/rules/"));

function layerOf(path) {
  const layer = LAYERS.findLastIndex((names) => names.some((name) => path.startsWith(name)));
  assert.notEqual(layer, -1, `${path} is in no layer`);
  return layer;
}

test("imports run one way through the layers", () => {
  const upward = [...sources.keys()].flatMap((path) =>
    importsOf(path)
      .filter((target) => layerOf(target) < layerOf(path))
      .map((target) => `${path} imports ${target}`),
  );
  assert.deepEqual(upward, []);
});

test("no imports close a circle", () => {
  const cleared = new Set();
  const follow = (path, trail) => {
    assert.ok(!trail.includes(path), [...trail, path].join(" > "));
    if (cleared.has(path)) return;
    for (const target of importsOf(path)) follow(target, [...trail, path]);
    cleared.add(path);
  };
  for (const entry of ["main.js", "playground/loader.js"]) follow(entry, []);
  assert.deepEqual(cleared, new Set(sources.keys()), "every module is in use");
});

test("the web app loads none of the playground, which takes from it only addresses, elements and presses", () => {
  const isInside = (path) => path.startsWith("playground/");
  const crossing = [...sources.keys()].flatMap((path) =>
    importsOf(path).filter((target) => isInside(target) !== isInside(path)),
  );
  assert.deepEqual(new Set(crossing), new Set(["address.js", "ui/dom.js", "ui/presses.js"]));
});

test("outside a game's own folder, only the catalog names it", () => {
  const naming = [...sources]
    .filter(([path]) => !/^games\/\w+\//.test(path))
    .filter(([, source]) => /tri_peaks|triple_scorpion|extra_row|alternate_colors/.test(source))
    .map(([path]) => path);
  assert.deepEqual(naming, ["games/catalog.js"]);
});

test("only address.js knows where the app is, so that it works under a path", () => {
  const atTheRoot = /location\.(origin|pathname)|(fetch|assign|open)\(["`]\/|\.(href|src) = ["`]\//;
  const assuming = [...sources].filter(([, source]) => atTheRoot.test(source));
  assert.deepEqual(
    assuming.map(([path]) => path),
    [],
  );
});
