import assert from "node:assert/strict";
import { test } from "node:test";
import { seedLink } from "../games/seed_link.js";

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
