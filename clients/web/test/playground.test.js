import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { asCurl } from "../playground/curl.js";
import { Mistake, parse } from "../playground/mistakes.js";
import { flatten, nameOf, narrow, Specs } from "../playground/specs.js";

const published = (name) =>
  JSON.parse(readFileSync(new URL(`../../../protocol/spec/${name}.json`, import.meta.url), "utf8"));
const specs = new Specs(published("openapi"), published("asyncapi"));

test("a mistake in JSON is placed and explained", () => {
  const cases = {
    "": "Line 1, column 1: expected a value, but the text ends.",
    '{\n  "a": 1,\n}': "Line 2, column 9: JSON allows no comma after the last item.",
    '{"a": 1\n "b": 2}': 'Line 2, column 2: expected a comma or }, but found "b".',
    "{a: 1}": "Line 1, column 2: expected a field's name in double quotes, but found a.",
    '{"a" 1}': "Line 1, column 6: expected a colon, but found 1.",
    '{"a": True}': "Line 1, column 7: expected a value, but found True.",
    '{"a": 01}': "Line 1, column 7: expected a value, but found 01.",
    '{"a": [1}': "Line 1, column 9: expected a comma or ], but found }.",
    "{“a”: 1}": 'Line 1, column 2: JSON takes only straight double quotes, like "this".',
    "{} // hi": "Line 1, column 4: JSON has no comments.",
    "[\u00a01]": "Line 1, column 2: expected a value, but found an unusual space.",
    "{}}": "Line 1, column 3: expected nothing more, but found }.",
  };
  for (const [source, message] of Object.entries(cases))
    assert.throws(() => parse(source), { message });
});

test("whichever character is lost from some JSON, it is either read or explained", () => {
  const whole = '{"a": [1.5e3, -2, true, null, {}], "b\\"": "\\u00e9\\n😀"}';
  for (let at = 0; at < whole.length; at++) {
    try {
      parse(whole.slice(0, at) + whole.slice(at + 1));
    } catch (error) {
      assert.ok(error instanceof Mistake, `without character ${at}: ${error}`);
    }
  }
});

test("every frame's example has a schema with its fields, and every command one over REST", () => {
  const route = specs.routeOf({ method: "POST", path: "/v1/rooms/K7M2QX/commands?x=1" });
  for (const { example, schema } of [...specs.commands, ...specs.messages]) {
    const { properties } = flatten(narrow(schema, example));
    assert.ok(Object.keys(example).every((field) => field in properties));
  }
  for (const { example, schema } of specs.commands)
    assert.equal(nameOf(narrow(route.schema, example).node), nameOf(schema.node));
  assert.equal(route.example.type, "join");
  assert.equal(nameOf(specs.answerOf(undefined, 404).node), "Problem");
});

test("curl is told that an IPv6 address is no pattern", () => {
  const command = asCurl({ method: "GET", path: "/v1/server" }, "http://[::1]:8000");
  assert.equal(command, "curl --globoff -X GET 'http://[::1]:8000/v1/server'");
});
