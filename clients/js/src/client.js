/** @import * as Wire from "./protocol.js" */
/** @import {Retrying, Server, Timing} from "./timing.js" */
import { challengeId, eventId, roomCode, serverUrl } from "./address.js";
import { Connection } from "./connection.js";
import { Refused, TripeaksError, Unreachable } from "./errors.js";
import { Listeners } from "./listeners.js";
import { newKey } from "./outbox.js";
import { loginHeader, openSocket, splitLogin } from "./password.js";
import { Backoff, DEFAULT_TIMING } from "./timing.js";

// What a proxy answers while it has no gateway to offer. Those from 520 are Cloudflare's.
const PASSING_STATUS = /^(429|50[234]|52\d|530)$/;

/**
 * @typedef {object} ClientOptions
 * @property {string | null} [token] Resumes a player.
 * @property {string | null} [accessCode] A private server's, unless the player has given it before.
 * @property {new (url: string) => any} [WebSocket] Where there is no global one.
 * @property {typeof fetch} [fetch]
 * @property {Partial<Timing>} [timing]
 */

/** @typedef {Partial<Wire.PageQuery>} Page Which part of a list to get. */

/** @typedef {{afterRace?: number}} JoinOptions Finished races are given from after this number. */

/** @type {(path: string, page?: Page) => string} */
function paged(path, { offset = 0, limit } = {}) {
  const query = new URLSearchParams({ offset: String(offset) });
  if (limit !== undefined) query.set("limit", String(limit));
  return `${path}?${query}`;
}

/** One player's, or one anonymous visitor's, access to a server. */
export class Client {
  /** @type {Server} */
  #server;
  #options;
  #login;
  /** @type {Listeners<{retrying: Retrying}>} */
  #listeners = new Listeners();

  /**
   * @param {string} url The server's address, or a link to a room, challenge or event on it. A
   *   proxy's password goes in it, as in `https://user:password@host/`.
   * @param {ClientOptions} [options]
   */
  constructor(url, options = {}) {
    const timing = { ...DEFAULT_TIMING, ...options.timing };
    /** @param {Retrying} retry */
    const tell = (retry) => this.#listeners.emit("retrying", retry);
    const { address, login } = splitLogin(url);
    this.#login = login;
    this.#server = {
      url: serverUrl(address),
      timing,
      reached: false,
      tell,
      isUp: () => this.#isUp(),
    };
    this.#options = options;
    this.token = options.token ?? null;
    this.accessCode = options.accessCode ?? null;
  }

  get url() {
    return this.#server.url;
  }

  /**
   * Hears of every retry, by its connections too, until the returned function is called.
   * @param {"retrying"} name
   * @param {(retry: Retrying) => void} listener
   */
  on(name, listener) {
    return this.#listeners.add(name, listener);
  }

  /** @param {string} room */
  inviteLink(room) {
    return `${this.url}/r/${roomCode(room)}`;
  }

  /** @param {string} challenge */
  challengeLink(challenge) {
    return `${this.url}/c/${challengeId(challenge)}`;
  }

  /** @param {string} event */
  eventLink(event) {
    return `${this.url}/e/${eventId(event)}`;
  }

  /**
   * Becomes a new guest. Store `token` to be the same player later.
   * @param {string} name
   * @param {{bot?: boolean}} [options] A bot is labelled, and kept off leaderboards.
   */
  async signUp(name, { bot = false } = {}) {
    /** @type {Wire.Credentials} */
    const { player, token } = await this.#call("POST", "players", { name, bot });
    this.token = token;
    return player;
  }

  /** @returns {Promise<Wire.Profile>} */
  getMe() {
    return this.#call("GET", "players/me");
  }

  /** @type {(name: string) => Promise<Wire.Profile>} */
  async rename(name) {
    return this.#call("PATCH", "players/me", { name });
  }

  /** Deletes your tokens, records, history and standings. */
  deleteMe() {
    return this.#giveUpToken("players/me");
  }

  /** Revokes this client's token. */
  signOut() {
    return this.#giveUpToken("players/me/token");
  }

  /**
   * Signs out every other device, and voids a recovery code that this one has never seen.
   * @returns {Promise<Wire.Revocation>}
   */
  revokeOtherTokens() {
    return this.#call("DELETE", "players/me/other-tokens");
  }

  /**
   * Makes a one-time code that signs another device in as you, and may send it to a room.
   * With the scope "play", it connects an app that can only play, listed under `name`.
   * @type {(room?: string, options?: Omit<Wire.NewTransfer, "room">) => Promise<Wire.Transfer>}
   */
  async createTransfer(room, options) {
    const body = { ...options, ...(room && { room: roomCode(room) }) };
    return this.#call("POST", "players/me/transfers", body);
  }

  /** The apps that can play as you. @returns {Promise<Wire.Apps>} */
  getApps() {
    return this.#call("GET", "players/me/apps");
  }

  /** Also closes its sockets. @type {(app: string) => Promise<Wire.Revocation>} */
  async revokeApp(app) {
    return this.#call("DELETE", `players/me/apps/${encodeURIComponent(app)}`);
  }

  /**
   * Makes a lasting code that signs any device in as you, and voids the one before.
   * @returns {Promise<Wire.RecoveryCode>}
   */
  createRecoveryCode() {
    return this.#call("POST", "players/me/recovery-code");
  }

  /**
   * Becomes the player who made a transfer or a recovery code.
   * @param {string} code As typed, or a link with it in the fragment.
   */
  async claimTransfer(code) {
    /** @type {Wire.Arrival} */
    const arrival = await this.#call("POST", "devices", { code: code.split("#").pop() });
    this.token = arrival.token;
    return arrival;
  }

  /** @returns {Promise<Wire.Records>} */
  getRecords() {
    return this.#call("GET", "players/me/records");
  }

  /** @type {(page?: Page) => Promise<Wire.History>} */
  async getHistory(page) {
    return this.#call("GET", paged("players/me/history", page));
  }

  /** @type {(page?: Page) => Promise<Wire.Rivals>} */
  async getRivals(page) {
    return this.#call("GET", paged("players/me/rivals", page));
  }

  /** @returns {Promise<Wire.Export>} */
  exportMe() {
    return this.#call("GET", "players/me/export");
  }

  /** @returns {Promise<Wire.ServerInfo>} */
  getServer() {
    return this.#call("GET", "server");
  }

  /**
   * @param {Wire.SettingsChange} [settings]
   * @returns {Promise<Wire.Room>}
   */
  createRoom(settings = {}) {
    return this.#call("POST", "rooms", settings);
  }

  /** @type {(room: string) => Promise<Wire.Room>} */
  async getRoom(room) {
    return this.#call("GET", `rooms/${roomCode(room)}`);
  }

  /** @type {(room: string) => Promise<Wire.Snapshot>} */
  async getSnapshot(room) {
    return this.#call("GET", `rooms/${roomCode(room)}/snapshot`);
  }

  /** For a room's host. @type {(room: string) => Promise<Wire.RemovedPlayers>} */
  async getRemoved(room) {
    return this.#call("GET", `rooms/${roomCode(room)}/removed`);
  }

  /**
   * Sends one command over REST, with no socket.
   * @type {(room: string, command: Wire.Command) => Promise<Wire.Ack | Wire.Snapshot>}
   */
  async send(room, command) {
    return this.#call("POST", `rooms/${roomCode(room)}/commands`, command);
  }

  /** @type {(race: string) => Promise<Wire.Replay>} */
  async getReplay(race) {
    return this.#call("GET", `races/${encodeURIComponent(race)}`);
  }

  /** @type {(race: string) => Promise<Wire.Analysis>} */
  async getAnalysis(race) {
    return this.#call("GET", `races/${encodeURIComponent(race)}/analysis`);
  }

  /**
   * The move that lost your own run, even while the deal is secret.
   * @type {(race: string) => Promise<Wire.RunAnalysis>}
   */
  async getMyAnalysis(race) {
    return this.#call("GET", `races/${encodeURIComponent(race)}/analysis/me`);
  }

  /** @type {(room: string, page?: Page) => Promise<Wire.RoomRaces>} */
  async getRoomRaces(room, page) {
    return this.#call("GET", paged(`rooms/${roomCode(room)}/races`, page));
  }

  /**
   * A room's table, over all its races or those from an instant on.
   * @type {(room: string, query?: Page & {since?: number}) => Promise<Wire.Table>}
   */
  async getTable(room, { since, ...page } = {}) {
    const path = paged(`rooms/${roomCode(room)}/table`, page);
    return this.#call("GET", since === undefined ? path : `${path}&since=${since}`);
  }

  /** @type {(page?: Page) => Promise<Wire.MyRooms>} */
  async getMyRooms(page) {
    return this.#call("GET", paged("players/me/rooms", page));
  }

  /** Takes a room off your list. @type {(room: string) => Promise<Wire.MyRooms>} */
  async dropMyRoom(room) {
    return this.#call("DELETE", `players/me/rooms/${roomCode(room)}`);
  }

  /** For its creator: closes it for good. @type {(room: string) => Promise<Wire.MyRooms>} */
  async deleteRoom(room) {
    return this.#call("DELETE", `rooms/${roomCode(room)}`);
  }

  /**
   * Finds a room with others who want a quick race. Join it, and the race starts by itself.
   * @type {(game?: Wire.Settings["game"]) => Promise<Wire.Room>}
   */
  async createQuickRace(game = "tri_peaks") {
    return this.#call("POST", "quick-races", { game });
  }

  /** @type {(game?: Wire.Settings["game"]) => Promise<Wire.Rating>} */
  async getMyRating(game = "tri_peaks") {
    return this.#call("GET", `players/me/ratings/${encodeURIComponent(game)}`);
  }

  /** @type {(game?: Wire.Settings["game"], page?: Page) => Promise<Wire.Ratings>} */
  async getRatings(game = "tri_peaks", page = {}) {
    return this.#call("GET", paged(`ratings/${encodeURIComponent(game)}`, page));
  }

  /** @type {(page?: Page) => Promise<Wire.Outings>} */
  async getOutings(page) {
    return this.#call("GET", paged("players/me/outings", page));
  }

  /** @type {(settings?: Wire.NewChallenge) => Promise<Wire.Challenge>} */
  async createChallenge(settings = {}) {
    return this.#call("POST", "challenges", settings);
  }

  /** @type {(challenge: string, page?: Page) => Promise<Wire.Challenge>} */
  async getChallenge(challenge, page) {
    return this.#call("GET", paged(`challenges/${challengeId(challenge)}`, page));
  }

  /** @type {(game: Wire.Settings["game"], page?: Page) => Promise<Wire.Challenge>} */
  async getDaily(game, page) {
    return this.#call("GET", paged(`daily/${encodeURIComponent(game)}`, page));
  }

  /**
   * Your room for a challenge: join it and `start`. Asking again gives the same room.
   * @type {(challenge: string) => Promise<Wire.Room>}
   */
  async createAttempt(challenge) {
    return this.#call("POST", `challenges/${challengeId(challenge)}/attempts`);
  }

  /**
   * For its creator: takes no more attempts. Its deal opens once those under way have ended.
   * @type {(challenge: string) => Promise<Wire.Challenge>}
   */
  async closeChallenge(challenge) {
    return this.#call("POST", `challenges/${challengeId(challenge)}/close`);
  }

  /** @type {(plan: Wire.NewEvent) => Promise<Wire.Event>} */
  async createEvent(plan) {
    return this.#call("POST", "events", plan);
  }

  /** @type {(event: string, page?: Page) => Promise<Wire.Event>} */
  async getEvent(event, page) {
    return this.#call("GET", paged(`events/${eventId(event)}`, page));
  }

  /** Those that you have organised or entered. @type {(page?: Page) => Promise<Wire.Events>} */
  async getMyEvents(page) {
    return this.#call("GET", paged("players/me/events", page));
  }

  /** For its organiser. @type {(event: string, change: Wire.EventChange) => Promise<Wire.Event>} */
  async changeEvent(event, change) {
    return this.#call("PATCH", `events/${eventId(event)}`, change);
  }

  /** For its organiser. @type {(event: string) => Promise<Wire.Event>} */
  async cancelEvent(event) {
    return this.#call("POST", `events/${eventId(event)}/cancel`);
  }

  /** Says that you are coming, and takes no seat. @type {(event: string) => Promise<Wire.Event>} */
  async enterEvent(event) {
    return this.#call("POST", `events/${eventId(event)}/entrants`);
  }

  /**
   * Withdraws you, or lets the organiser remove somebody for good.
   * @type {(event: string, player: string) => Promise<Wire.Event>}
   */
  async removeEntrant(event, player) {
    return this.#call("DELETE", `events/${eventId(event)}/entrants/${encodeURIComponent(player)}`);
  }

  /**
   * Your room for the next round that has not started. Join it, and it starts by itself.
   * @type {(event: string) => Promise<Wire.Room>}
   */
  async createHeat(event) {
    return this.#call("POST", `events/${eventId(event)}/heats`);
  }

  /**
   * Enters an event, and gives your seat in each round that is left, as its board is dealt. Play
   * the board inside a `for await` loop, which ends once the standings are final.
   * @param {string} event
   */
  async *eventRaces(event) {
    const { eventRaces } = await import("./events.js");
    yield* eventRaces(this, event);
  }

  /**
   * Takes or resumes a seat.
   * @param {string} room A code or an invite link.
   * @param {JoinOptions} [options]
   */
  async join(room, options) {
    const token = this.#cleanToken();
    if (!token) throw new Refused("unauthorized", "a seat needs a token: sign up first");
    return this.#connect(
      room,
      { type: "join", token, access_code: this.accessCode || undefined },
      options,
    );
  }

  /**
   * Watches a room, which needs no token.
   * @param {string} room
   * @param {JoinOptions & {withToken?: boolean}} [options] A host who watches with their token
   *   counts as being there.
   */
  async spectate(room, options) {
    const token = (options?.withToken && this.#cleanToken()) || undefined;
    // A token stands for a private server's code here, without making its player present.
    const access_code = this.accessCode || this.#cleanToken() || undefined;
    return this.#connect(room, { type: "join", role: "spectator", token, access_code }, options);
  }

  /** @type {(room: string, join: Wire.Join, options?: JoinOptions) => Promise<Connection>} */
  async #connect(room, join, { afterRace: after } = {}) {
    if (!(Number.isInteger(after ?? 0) && (after ?? 0) >= 0)) {
      throw new Refused("invalid_message", "afterRace: should be a race's number, or 0 for all");
    }
    const Socket = this.#options.WebSocket ?? globalThis.WebSocket;
    if (!Socket) throw new TripeaksError("no WebSocket: use Node 22, or the WebSocket option");
    const url = `${this.url.replace("http", "ws")}/v1/rooms/${roomCode(room)}/ws`;
    const open = () => openSocket(Socket, url, this.#login);
    const connection = new Connection(this.#server, open, join, {
      after,
      getPage: (page) => this.getRoomRaces(room, page),
    });
    await connection.waitUntil(() => connection.connected);
    return connection;
  }

  /** @type {(path: string) => Promise<Wire.Revocation>} */
  async #giveUpToken(path) {
    const revocation = await this.#call("DELETE", path);
    this.token = null;
    return revocation;
  }

  /** Even a refusal shows that the server is there. */
  #isUp() {
    return this.#attempt(`${this.url}/v1/server`, { cache: "no-store" }).then(
      ({ error }) => !(error instanceof Unreachable),
      () => true,
    );
  }

  #cleanToken() {
    const token = this.token?.trim() ?? "";
    if (/[^ -~]/.test(token)) {
      throw new Refused("unauthorized", "the token holds characters that no token has");
    }
    return token;
  }

  /**
   * Makes a request, and repeats it under the same key for as long as that may help.
   * @type {(method: string, path: string, body?: object) => Promise<any>}
   */
  async #call(method, path, body) {
    const token = this.#cleanToken();
    const headers = {
      ...(token && { "Tripeaks-Token": token }),
      ...(this.accessCode && { "Tripeaks-Access-Code": encodeURIComponent(this.accessCode) }),
      ...(body && { "Content-Type": "application/json" }),
      ...(method !== "GET" && { "Idempotency-Key": newKey() }),
    };
    const request = { method, headers, body: JSON.stringify(body) };
    const backoff = new Backoff(this.#server);
    for (;;) {
      const { value, error, retryAfterMs } = await this.#attempt(`${this.url}/v1/${path}`, request);
      if (!error) return value;
      const pauseMs = backoff.next(undefined, retryAfterMs);
      if (pauseMs === null) throw error;
      const refused = error instanceof Refused ? error : null;
      const why = { code: refused?.code ?? "unreachable", reason: error.message, refused };
      this.#server.tell({ what: `${method} /v1/${path}`, ...why, pauseMs });
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }

  /**
   * Returns an error that is worth a retry, and throws any other.
   * @param {string} url
   * @param {RequestInit} request
   * @returns {Promise<{value?: unknown, error?: Error, retryAfterMs?: number}>}
   */
  async #attempt(url, request) {
    const signal = AbortSignal.timeout(this.#server.timing.answerTimeoutMs);
    const headers = { ...loginHeader(this.#login), ...request.headers };
    let response;
    let value;
    try {
      response = await (this.#options.fetch ?? fetch)(url, { ...request, headers, signal });
      value = await response.json();
    } catch (cause) {
      if (!response || /** @type {Error} */ (cause).name !== "SyntaxError") {
        return { error: new Unreachable(`can't reach ${this.url}`, { cause }) };
      }
    }
    const retryAfterMs = Number(response.headers.get("Retry-After")) * 1000 || 0;
    if (response.ok ? value : value?.code) {
      this.#server.reached = true;
      if (response.ok) return { value };
      const error = Refused.of(value, value.detail);
      if (value.retry) return { error, retryAfterMs };
      throw error;
    }
    const what = `${url} answered ${response.status}`;
    if (PASSING_STATUS.test(String(response.status))) {
      return { error: new Unreachable(what), retryAfterMs };
    }
    if (response.status === 401) {
      throw new TripeaksError(
        `${what}: give its proxy's password, as in https://user:password@host`,
      );
    }
    throw new TripeaksError(`${what}, but not as a Tri Peaks server would`);
  }
}
