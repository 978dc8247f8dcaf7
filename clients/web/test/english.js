/** Import this first, to give words.js the catalog that a browser would have fetched. */

import { readFileSync } from "node:fs";

const flattened = (group, prefix = "") =>
  Object.entries(group).flatMap(([name, value]) =>
    typeof value === "string" ? [[prefix + name, value]] : flattened(value, `${prefix}${name}.`),
  );

const english = JSON.parse(readFileSync(new URL("../locales/en.json", import.meta.url)));
globalThis.catalog = { language: "en", messages: Object.fromEntries(flattened(english)) };
