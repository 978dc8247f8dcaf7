/** The playground's own player and socket. It is no SDK: it resends nothing, and hides nothing. */

import { SERVER } from "../address.js";
import { headersOf } from "./curl.js";
import { Mistake } from "./mistakes.js";
import { words } from "./words.js";

/** @import {Request} from "./curl.js" */
/** @import {Json, Schema, Specs} from "./specs.js" */

/**
 * @typedef {object} Entry Something that crossed the network, or happened to the socket.
 * @property {"sent" | "received" | "event"} way
 * @property {string} title
 * @property {any} [body]
 * @property {Schema} [schema]
 * @property {Request} [request] What does the same over REST.
 * @property {string} [fault] The id of the reference's row for its error code or close code.
 */

const NO_CLOSE_FRAME = 1006;
const FIRST_FINAL_CLOSE = 4500;

/** A proxy in front of the server may answer with a page. @param {string} text */
function read(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text || undefined;
  }
}

export class Caller {
  /** Kept only in memory, apart from the web app's player. @type {Json | undefined} */
  credentials;
  /** @type {Json | undefined} */
  room;
  /** @type {Json | undefined} */
  board;
  nextId = 1;
  /** @type {WebSocket | undefined} */
  #socket;
  /** The room that the server has turned this player out of, or has lost. @type {string | undefined} */
  #gone;
  #specs;
  #report;

  /** @param {Specs} specs @param {(entry?: Entry) => void} report Called after every change. */
  constructor(specs, report) {
    this.#specs = specs;
    this.#report = report;
  }

  get socketState() {
    if (!this.#socket) return "closed";
    return this.#socket.readyState === WebSocket.CONNECTING ? "connecting" : "open";
  }

  async signUp() {
    const body = JSON.stringify({ name: words.playerName, bot: true });
    const answer = await this.call({ method: "POST", path: "/v1/players", body });
    if (!answer?.token) return;
    this.disconnect();
    this.credentials = answer;
    this.room = this.board = undefined;
    this.#report();
  }

  async makeRoom() {
    if (!this.credentials) throw new Mistake(words.needs.player);
    await this.call(this.request("POST", "/v1/rooms", "{}"));
  }

  /** @param {string} method @param {string} path @param {string} [body] @returns {Request} */
  request(method, path, body) {
    return { method, path, body, token: this.credentials?.token };
  }

  /** @param {string} command As JSON. */
  requestFor(command) {
    return this.request("POST", `/v1/rooms/${this.#code}/commands`, command);
  }

  /** What a socket's frame does, as a request: a `join`'s token moves to a header. @param {string} frame */
  restFormOf(frame) {
    const { token, ...command } = read(frame) ?? {};
    return token ? { ...this.requestFor(JSON.stringify(command)), token } : this.requestFor(frame);
  }

  /** Gives the answer's body. A room that the request made is joined. @param {Request} request */
  async call(request) {
    const { method, path, body } = request;
    const route = this.#specs.routeOf(request);
    const sent = { title: `${method} ${path}`, body: read(body ?? ""), schema: route?.schema };
    this.#reportSent({ way: "sent", ...sent, request });
    let status, answer;
    try {
      const response = await fetch(SERVER + path, { method, body, headers: headersOf(request) });
      [status, answer] = [response.status, read(await response.text())];
    } catch {
      this.#report({ way: "event", title: words.log.noAnswer, request });
      throw new Mistake(words.needs.server);
    }
    const schema = this.#specs.answerOf(route, status);
    const fault = status >= 400 && answer?.code ? `error-${answer.code}` : undefined;
    const isCurrent = request.token === this.credentials?.token;
    if (isCurrent && path.startsWith(`/v1/rooms/${this.room?.code}/`)) this.#follow(answer);
    const title = `${status} ${fault ? answer.code : path}`;
    this.#report({ way: "received", title, body: answer, schema, request, fault });
    if (isCurrent && status === 201 && answer?.phase) {
      [this.room, this.board] = [answer, undefined];
      this.connect();
    }
    return answer;
  }

  /** With no socket, news has to be asked for. Only an answer that brings some is logged. */
  async poll() {
    if (this.#socket || !this.room || this.#gone === this.room.code) return;
    const { code } = this.room;
    const request = this.request("GET", `/v1/rooms/${code}/snapshot`);
    const response = await fetch(SERVER + request.path, { headers: headersOf(request) }).catch(
      () => null,
    );
    if ([401, 403, 404].includes(response?.status ?? 0)) this.#gone = code;
    const body = response?.ok && (await response.json().catch(() => null));
    if (!body || this.room?.code !== code) return;
    const hasNewBoard = body.board && body.board.race !== this.board?.race;
    if (body.room.version <= this.room.version && !hasNewBoard) return;
    this.#follow({ ...body, type: "room" });
    const schema = this.#specs.answerOf(this.#specs.routeOf(request), 200);
    this.#report({ way: "received", title: `200 ${request.path}`, body, schema, request });
  }

  /** Opens a new socket, in place of any other. @param {string} [join] Its first frame. */
  connect(join = JSON.stringify({ type: "join", token: this.credentials?.token })) {
    const room = this.#code;
    const path = this.#specs.socketPath.replace("{code}", room);
    this.#gone = undefined;
    this.disconnect();
    const socket = new WebSocket(SERVER.replace("http", "ws") + path);
    socket.onopen = () => {
      this.#report({ way: "event", title: words.log.opened, body: socket.url });
      this.send(join);
    };
    socket.onmessage = ({ data }) => this.#receive(read(data));
    socket.onclose = ({ code, reason }) => {
      if (this.#socket === socket) this.#socket = undefined;
      if (code >= FIRST_FINAL_CLOSE) this.#gone = room;
      const title = words.log.closed(code);
      const body = { code, reason: code === NO_CLOSE_FRAME ? words.log.cutOff : reason };
      this.#report({ way: "event", title, body, fault: `close-${code}` });
    };
    this.#socket = socket;
    this.#report();
  }

  disconnect() {
    this.#socket?.close(1000);
    this.#socket = undefined;
    this.#report();
  }

  /** Sends the text just as it is, so that the server judges what was typed. @param {string} text */
  send(text) {
    const request = this.restFormOf(text);
    if (this.#socket?.readyState !== WebSocket.OPEN) throw new Mistake(words.needs.socket);
    this.#socket.send(text);
    const body = read(text);
    const command = this.#specs.commands.find(({ name }) => name === body?.type);
    const title = command?.name ?? "?";
    this.#reportSent({ way: "sent", title, body, schema: command?.schema, request });
  }

  /** @returns {string} */
  get #code() {
    if (!this.room) throw new Mistake(this.credentials ? words.needs.room : words.needs.player);
    return this.room.code;
  }

  /** @param {Entry} entry */
  #reportSent(entry) {
    if (entry.body?.id === this.nextId) this.nextId += 1;
    this.#report(entry);
  }

  /** @param {Json} message */
  #receive(message) {
    this.#follow(message);
    const { schema } = this.#specs.messages.find(({ name }) => name === message.type) ?? {};
    const fault = message.type === "error" ? `error-${message.code}` : undefined;
    const title = fault ? `error ${message.code}` : message.type;
    this.#report({ way: "received", title, body: message, schema, fault });
  }

  /** @param {Json | undefined} message */
  #follow(message) {
    const { type, room, board } = message ?? {};
    if (type === "snapshot") [this.room, this.board] = [room, board ?? undefined];
    if (type === "room" && room.version > this.room?.version) this.room = room;
    // An answer over REST can be overtaken by the socket.
    const isStale = board?.race === this.board?.race && board?.n < this.board?.n;
    if (board && !isStale && type !== "rival_board") this.board = board;
  }
}
