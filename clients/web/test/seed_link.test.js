import "./english.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { findSeedLink, seedLink } from "../games/seed_link.js";
import { Client, roomCode } from "../sdk.js";

const link = (game, options, seed = "a") => seedLink("http://h", { game, options }, seed);

test("a seed's link names only the options that are not the default", () => {
  assert.equal(
    link("tri_peaks", { extra_row: false, alternate_colors: true }),
    "http://h/seed/tri_peaks?seed=a&alternate_colors=1",
  );
  assert.equal(link("triple_scorpion", { piles: 14 }), "http://h/seed/triple_scorpion?seed=a");
  assert.match(link("triple_scorpion", { piles: 13 }), /\?seed=a&piles=13$/);
});

test("any seed survives its link, which ends in no punctuation", () => {
  for (const seed of ["fré & co #1+2", "(go!)", "the end."]) {
    const url = link("tri_peaks", {}, seed);
    assert.equal(new URL(url).searchParams.get("seed"), seed);
    assert.match(url, /\w$/);
  }
});

test("a link is read inside a sentence", () => {
  const sentences = readFileSync(new URL("../../../tests/support/sentences.json", import.meta.url));
  for (const sentence of JSON.parse(sentences)) {
    const pasted = (url) => sentence.replaceAll("LINK", url);
    for (const seed of ["1", "1.", "(go!)", "a_", "wait...", "fré & co"]) {
      for (const options of [{}, { extra_row: true }]) {
        const read = findSeedLink(pasted(link("tri_peaks", options, seed)));
        assert.deepEqual([read.deal.seed, read.options], [seed, options], sentence);
      }
    }
    const invite = pasted("http://[::1]:8000/r/K7M2QX/screen");
    assert.deepEqual([roomCode(invite), new Client(invite).url], ["K7M2QX", "http://[::1]:8000"]);
    assert.equal(new Client("h").challengeLink(pasted("http://h/c/abc")), "http://h/c/abc");
  }
});
