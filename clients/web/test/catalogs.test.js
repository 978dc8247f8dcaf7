/** The catalogs in `locales/` agree with the source and with each other. It needs only Node. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const WEB = new URL("..", import.meta.url);
const PAGES = "../../server/tripeaks_server/gateway/pages.py";
const FORM = /_(zero|one|two|few|many|other)$/;
const COUNTS = Array.from({ length: 1000 }, (_, count) => count);

const read = (path) => readFileSync(new URL(path, WEB), "utf8");
const stem = (key) => key.replace(FORM, "");
const noFaults = (faults) => assert.ok(!faults.length, [...new Set(faults)].join("\n"));
const placeholders = (message) => [...new Set(message.match(/{+[^{}]*}*|}+/g))].sort();

const flattened = (group, prefix = "") =>
  Object.entries(group).flatMap(([name, value]) =>
    typeof value === "string" ? [[prefix + name, value]] : flattened(value, `${prefix}${name}.`),
  );
const catalog = (tag) => Object.fromEntries(flattened(JSON.parse(read(`locales/${tag}.json`))));
const english = catalog("en");

/** The code from an opening bracket to the comma or bracket that ends the first argument. */
function firstArgument(code) {
  let depth = 0;
  for (const { 0: mark, index } of code.matchAll(/[,()[\]{}]/g)) {
    if ("([{".includes(mark)) depth += 1;
    else if (depth === 0) return code.slice(0, index);
    else if (mark !== ",") depth -= 1;
  }
  return code;
}

/** Each key that a file asks for, with a `*` for whatever a template or a group leaves open. */
function keysIn(code) {
  return [...code.matchAll(/(?<![\w$]|def )(t|say|messagesIn)\(/g)].flatMap((call) => {
    const argument = firstArgument(code.slice(call.index + call[0].length));
    const literals = argument
      .replace(/\$?{[^{}]*}/g, "*")
      .matchAll(/(?<![!=]== ?)["'`]([\w.*-]+)["'`]/g);
    const keys = [...literals].map(([, key]) => (call[1] === "messagesIn" ? `${key}.*` : key));
    return keys.filter((key) => /^\w+\./.test(key));
  });
}

function keysOfPreviews(code) {
  const named = code.matchAll(
    /page\((?:request|"[^"]*"), "(\w+)"|preview(?:: str)? = "(\w+)"(?: if \w+ else "(\w+)")?/g,
  );
  const previews = [...named].flatMap((found) => found.slice(1).filter(Boolean));
  return previews.flatMap((name) => [`preview.${name}.title`, `preview.${name}.pitch`]);
}

const scripts = readdirSync(WEB, { recursive: true }).filter(
  (path) => path.endsWith(".js") && !/^(built|test)\b/.test(path),
);
const uses = [
  ["language.name", "languages.py"],
  ...scripts.flatMap((path) => keysIn(read(path)).map((key) => [key, path])),
  ...[...keysIn(read(PAGES)), ...keysOfPreviews(read(PAGES))]
    .filter((key) => !key.startsWith("preview.*"))
    .map((key) => [key, "pages.py"]),
].map(([key, path]) => {
  const pattern = new RegExp(`^${key.replaceAll(".", "\\.").replaceAll("*", "[^.]+")}$`);
  return { key, path, pattern };
});
const stems = [...new Set(Object.keys(english).map(stem))];

test("English has every key that the source uses", () => {
  const missing = uses.filter(({ pattern }) => !stems.some((key) => pattern.test(key)));
  noFaults(missing.map(({ key, path }) => `en: ${key} is missing, and ${path} uses it`));
});

test("the source uses every key that English has", () => {
  const unused = stems.filter((key) => !uses.some(({ pattern }) => pattern.test(key)));
  noFaults(unused.map((key) => `en: ${key} is not used`));
});

function faultsOf(tag, messages) {
  const rules = new Intl.PluralRules(tag);
  const forms = rules.resolvedOptions().pluralCategories;
  const countsOf = (form) => COUNTS.filter((count) => rules.select(count) === form).length;
  const wanted = stems.flatMap((key) =>
    key in english
      ? [{ key, model: english[key] }]
      : forms.map((form) => ({ key: `${key}_${form}`, model: english[`${key}_other`], form })),
  );

  const faults = wanted.flatMap(({ key, model = "", form }) => {
    // French, for one, has a `many` that only millions take.
    const isOptional = form === "many" && countsOf(form) === 0;
    if (!messages[key]) return isOptional ? [] : [`${key} is missing`];
    // A form that means one number may spell it out. Russian's `one` is for 21 too, so it may not.
    const matters = (name) => name !== "{{count}}" || !form || countsOf(form) !== 1;
    const [has, needs] = [messages[key], model].map((each) =>
      placeholders(each).filter(matters).join(" "),
    );
    return has === needs ? [] : [`${key} has the placeholders [${has}], and needs [${needs}]`];
  });
  for (const key of Object.keys(messages)) {
    if (wanted.some((each) => each.key === key)) continue;
    const isPlural = `${stem(key)}_other` in english;
    faults.push(
      `${key} is ${isPlural ? `none of the forms ${forms.join(", ")}` : "not in English"}`,
    );
  }
  if (!["ltr", "rtl"].includes(messages["language.direction"])) {
    faults.push("language.direction must be ltr or rtl");
  }
  return faults.map((fault) => `${tag}: ${fault}`);
}

for (const file of readdirSync(new URL("locales", WEB))) {
  const tag = file.replace(/\.json$/, "");
  test(`${tag} has English's keys and placeholders, and its own plural forms`, () =>
    noFaults(faultsOf(tag, catalog(tag))));
}

test("the checks find a missing key, an extra one, a lost placeholder and a wrong form", () => {
  const plural = stems.find((key) => english[`${key}_other`]?.includes("{{count}}"));
  const { "app.close": _, ...broken } = english;
  const changes = { "no.such": "key", "ordinal.one": "{{plaze}}", [`${plural}_one`]: "one" };
  const faults = faultsOf("ru", { ...broken, ...changes, [`${plural}_two`]: "two" }).join("\n");
  for (const key of ["app.close", "no.such", "ordinal.one"]) assert.ok(faults.includes(key), key);
  for (const form of ["one has", "two is none", "few is missing"]) {
    assert.ok(faults.includes(`ru: ${plural}_${form}`), form);
  }
  const code = 't(is(a, "b") ? "c.d" : "e.f", { g: "h.i" }); messagesIn("j"); split("k.l")';
  assert.deepEqual(keysIn(code), ["c.d", "e.f", "j.*"]);
});
