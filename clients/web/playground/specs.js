/** The served OpenAPI and AsyncAPI documents, which are all that the playground knows of the API. */

import { SERVER } from "../address.js";

/**
 * @typedef {Record<string, any>} Json
 * @typedef {{node: Json, spec: Json}} Schema A schema, and the document that its `$ref`s point into.
 * @typedef {{name: string, description: string, example?: Json, schema?: Schema}} Described
 * @typedef {Described & {method: string, path: string, answers: Json}} Route
 */

/** Follows `$ref`s. What stands beside one wins. @param {Json} spec @param {Json} node @returns {Json} */
export function resolve(spec, node) {
  const { $ref, ...beside } = node;
  if (!$ref) return node;
  let target = spec;
  for (const step of $ref.split("/").slice(1))
    target = target[decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~")];
  return { ...resolve(spec, target), ...beside };
}

/** The name of the type that a schema refers to. @param {Json} node @returns {string | undefined} */
export function nameOf(node) {
  return node.$ref?.split("/").at(-1) ?? node.allOf?.map(nameOf).find(Boolean);
}

/** One schema, with its `allOf` merged in. @param {Schema} schema @returns {Json} */
export function flatten({ node, spec }) {
  const { allOf = [], ...whole } = resolve(spec, node);
  for (const { properties = {}, required = [], ...rest } of allOf.map((/** @type {Json} */ part) =>
    flatten({ node: part, spec }),
  )) {
    const fields = { ...whole.properties };
    for (const [name, field] of Object.entries(properties))
      fields[name] = { description: fields[name]?.description, ...field };
    Object.assign(whole, rest, {
      properties: fields,
      required: [...(whole.required ?? []), ...required],
    });
  }
  return whole;
}

/**
 * The member of a union that a value is, by its constant fields. Any other schema is its own.
 * @param {Schema} schema
 * @param {Json | undefined} value
 * @returns {Schema | undefined}
 */
export function narrow(schema, value) {
  const { oneOf, anyOf } = flatten(schema);
  /** @type {Json[] | undefined} */
  const members = oneOf ?? anyOf;
  if (!members) return schema;
  return members
    .map((node) => narrow({ node, spec: schema.spec }, value))
    .find((member) => member && isTagged(member, value));
}

/** @param {Schema} schema @param {Json | undefined} value */
function isTagged(schema, value) {
  const { properties } = flatten(schema);
  return (
    properties &&
    Object.entries(properties).every(([name, field]) => {
      const tag = resolve(schema.spec, field).const;
      return tag === undefined || tag === value?.[name];
    })
  );
}

/** A union has the example of its first member. @param {Schema} schema @returns {Json} */
function exampleOf(schema) {
  const { examples, oneOf } = flatten(schema);
  return examples?.[0] ?? (oneOf ? exampleOf({ node: oneOf[0], spec: schema.spec }) : {});
}

export class Specs {
  static async fetch() {
    const [rest, socket] = await Promise.all(
      ["/openapi.json", "/asyncapi.json"].map(async (path) => (await fetch(SERVER + path)).json()),
    );
    return new Specs(rest, socket);
  }

  #rest;

  /** @param {Json} rest @param {Json} socket */
  constructor(rest, socket) {
    this.#rest = rest;
    this.commands = framesOf(socket, "commands");
    this.messages = framesOf(socket, "messages");
    /** @type {string} */
    this.socketPath = socket.channels.room.address;
    /** @type {Route[]} */
    this.routes = Object.entries(rest.paths).flatMap(([path, operations]) =>
      Object.entries(operations).map(([verb, operation]) => {
        const [method, schema] = [verb.toUpperCase(), bodyOf(rest, operation.requestBody)];
        const example = schema && exampleOf(schema);
        const { description, responses: answers } = operation;
        return { name: `${method} ${path}`, method, path, description, schema, example, answers };
      }),
    );
  }

  /** @param {{method: string, path: string}} request */
  routeOf({ method, path }) {
    const steps = path.split("?")[0].split("/");
    const fits = (/** @type {string[]} */ wanted) =>
      wanted.length === steps.length &&
      wanted.every((step, index) => step === steps[index] || step.startsWith("{"));
    return this.routes.find((route) => route.method === method && fits(route.path.split("/")));
  }

  /** @param {Route | undefined} route @param {number} status */
  answerOf(route, status) {
    const { answers } = route ?? this.routes[0];
    return bodyOf(this.#rest, answers[status] ?? (status >= 400 ? answers["4XX"] : undefined));
  }
}

/** @param {Json} spec @param {string} operation @returns {Described[]} */
function framesOf(spec, operation) {
  return spec.operations[operation].messages.map((/** @type {Json} */ link) => {
    const { name, description, payload, examples } = resolve(spec, link);
    const example = examples?.[0].payload ?? { type: name };
    return { name, description, example, schema: { node: payload, spec } };
  });
}

/** @param {Json} spec @param {Json | undefined} body @returns {Schema | undefined} */
function bodyOf(spec, body) {
  return body && { node: Object.values(resolve(spec, body).content)[0].schema, spec };
}
