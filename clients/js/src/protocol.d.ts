// Generated from protocol/tripeaks_protocol by scripts/generate. Do not edit.

/** How far an attempt at a challenge has got. */
export type AttemptState = "waiting" | "racing" | "finished";

/** Where a room's deals come from. */
export type DealKind = "random" | "winnable" | "seed" | "deck";

/** How hard a winnable deal is. */
export type Difficulty = "any" | "easy" | "medium" | "hard";

/** A game. */
export type GameName = "tri_peaks" | "triple_scorpion" | "golf";

/** Who may watch a racer's board while the race is on. */
export type OpenBoards = "finishers" | "everyone" | "nobody";

/** What a room is doing. */
export type Phase = "lobby" | "countdown" | "racing" | "results";

/** What a token may do: everything, or only play. */
export type Scope = "full" | "play";

/** Whether to take a seat, or only to watch. */
export type Role = "player" | "spectator";

/** What decides the places in a race. */
export type Scoring = "time" | "cards" | "streak";

/** Whether a racer is still playing, or how their run ended. */
export type Status = "playing" | "won" | "stuck" | "resigned" | "timed_out";

/** How well a bot plays. */
export type Strength = "casual" | "skilled" | "expert";

/** Why a quick race left a rating as it was. */
export type WhyRatingStayed = "never_seen" | "too_fast" | "as_expected";

/** Over REST: a snapshot for `join` and `sync`, or else an ack. */
export type Answer = Ack | Snapshot;

/** A board, as its racer sees it. `game` tells which kind. */
export type Board = TriPeaksBoard | TripleScorpionBoard | GolfBoard;

/** What a client sends. `type` tells which kind. */
export type Command =
  | AddBot
  | Configure
  | EndRace
  | FreeSeat
  | HandOver
  | HeadStart
  | Hint
  | Join
  | Leave
  | Lock
  | MakeMove
  | Ping
  | Ready
  | RemovePlayer
  | Resign
  | Say
  | SetTeam
  | ShuffleTeams
  | SitOut
  | Start
  | Sync
  | Watch;

/** The deals that a host asks for. `kind` tells which kind. */
export type DealChoice = RandomDeal | WinnableDeal | SeedDeal | DeckDeal;

/** Cards in dealing order, as one text or as a list. */
export type DeckText = string | string[];

/** What the server sends on a socket. `type` tells which kind. */
export type Message =
  | Ack
  | BoardUpdate
  | ChatUpdate
  | Error
  | ProgressUpdate
  | RivalBoard
  | RoomUpdate
  | Snapshot;

/** A move in any game. Send one from a board's `legal` as it is. */
export type Move = Play | Draw | Shift | Undo;

/** The value of one of a game's options. */
export type OptionValue = boolean | number;

/** A game's own options. The settings' `game` tells which kind. */
export type Options = TriPeaksOptions | TripleScorpionOptions | GolfOptions;

/** One of the facts that an error gives. */
export type ParamValue = boolean | number | string;

/** Any text or whole number. The same seed gives the same deck. */
export type Seed = string | number;

/** How a series is won. `kind` tells which kind. */
export type SeriesFormat = NoSeries | FirstTo | PointsOver;

/** The command is committed. */
export interface Ack {
  type: "ack";
  id: number | null;
  /** After `move` and `resign`. */
  board?: Board | null;
  /** After `hint`. */
  hint?: Move | null;
  /** After `ping`. */
  now?: number | null;
}

/** Host only: seat a bot, between races. `remove_player` takes it away. */
export interface AddBot {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "add_bot";
  strength?: Strength;
}

/** A deal, solved with every card known. Null means that the game's solver can't tell. */
export interface Analysis {
  race: string;
  note: string;
  winnable: boolean | null;
  /** The fewest moves that win. */
  par: number | null;
  /** The most cards that any line clears. */
  most_cards: number | null;
  /** A winning line: a shortest one, if `par` is known. */
  line: Move[] | null;
  /** Empty for a game whose solver is not exact. */
  runs: RunAnalysis[];
}

/** A token that can only play. */
export interface App {
  id: string;
  name: string | null;
  /** Unix time in milliseconds, by the server's clock. */
  connected_at: number;
}

/** Your connected apps, latest first. One more than 20 revokes the oldest. */
export interface Apps {
  apps: App[];
}

/** A token of its own for the new device. The old device keeps working. */
export interface Arrival {
  player: Player;
  token: string;
  room: string | null;
  /** What the token may do. */
  scope: Scope;
}

/** The caller's own attempt. */
export interface Attempt {
  room: string;
  /** It begins, and can no longer be put off, when its room's race starts. */
  state: AttemptState;
  standing: Standing | null;
  /** Whether it is listed. If not, `standing.place` is where it would have come. */
  ranked: boolean;
}

/** What the boards of all games have in common. */
export interface BaseBoard {
  race: string;
  /** Moves made so far. The next move is `n + 1`. */
  n: number;
  status: Status;
  cards_left: number;
  score: number;
  /** Time that undos have added to this run. */
  penalty_ms: number;
  /**
   * The time that ranks equal scores: when the score was reached, plus penalties. Null under a
   * scoring in which time decides nothing.
   */
  reached_ms: number | null;
  /**
   * The lag credit that had been earned when the score was reached. Equal scores are ranked by
   * `reached_ms` minus this.
   */
  credit_ms: number;
}

/** Every command gets exactly one answer, in the order sent. */
export interface BaseCommand {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
}

/** A personal best, and the race that set it. */
export interface Best {
  value: number;
  race: string;
}

/** Your board changed with no command of this socket's: the start, another tab, the end. */
export interface BoardUpdate {
  type: "board";
  board: Board;
}

/** A challenge, with a page of its standings. */
export interface Challenge {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  id: string;
  /** For a daily deal, its date in UTC, such as 2026-12-25. */
  day: string | null;
  creator: Player | null;
  settings: Settings;
  commitment: string;
  /** Unix time in milliseconds, by the server's clock. */
  closes_at: number;
  closed: boolean;
  /**
   * Whether the caller may see the deck, replays and analysis. Everybody may once it has closed and
   * its last attempt has ended. Before that, a link's deal is open to those who cleared it.
   */
  deal_open: boolean;
  /** Best first. A daily deal leaves out bots, and runs that were too fast. */
  standings: Standing[];
  attempt: Attempt | null;
  /** For a daily deal and a caller with a token: how many days in a row they have played. */
  streak_days: number | null;
}

/** Something a player said. Always show it as text, never as markup. */
export interface ChatLine {
  /** Rises by one with each line in a room. */
  number: number;
  /** Unix time in milliseconds, by the server's clock. */
  said_at: number;
  player: string;
  name: string;
  text: string;
}

/** Somebody said something. */
export interface ChatUpdate {
  type: "chat";
  line: ChatLine;
}

/** Host only: change settings. A change to the rules waits for the race to end. */
export interface Configure {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "configure";
  settings: SettingsChange;
}

/** A player and a token. The server keeps only a hash of the token, so store it. */
export interface Credentials {
  player: Player;
  token: string;
}

/** All that a room tells of its deal. `seed` and `deck` mean that the host chose it. */
export interface DealSummary {
  kind: DealKind;
  difficulty: Difficulty | null;
  /** The host's seed or deck is for one race, and fresh winnable deals follow it. */
  once?: boolean;
  /**
   * For a seed or a deck, how many have been chosen in this room. It rises when the host chooses
   * another, and tells nothing of the cards.
   */
  choice?: number;
}

/** These cards, in dealing order, in every race unless `once`. */
export interface DeckDeal {
  kind: "deck";
  deck: DeckText;
  /**
   * For one race only, after which the room has fresh winnable deals. A race that is called off in
   * its countdown does not count.
   */
  once?: boolean;
}

/** Turn the next stock card onto the waste. */
export interface Draw {
  kind: "draw";
}

/** Host only: end the race now, so that it sets no record, or call off its countdown. */
export interface EndRace {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "end_race";
  race: string;
  /** Leave it out of the series too. */
  call_off?: boolean;
}

/** The caller's own part in an event. */
export interface Entry {
  standing: EventStanding;
  /** The caller, with up to two entrants on either side. */
  near: EventStanding[];
  /** Their heat in the round that is under way. */
  room: string | null;
}

/** The command was refused. Only `unavailable` leaves its outcome unknown. */
export interface Error {
  type: "error";
  /** Null if the command's id could not be read. */
  id: number | null;
  code: string;
  /** A stable key for the cause, finer than `code`. */
  reason: string;
  /** The facts in the English text, for your own wording. */
  params: Record<string, ParamValue>;
  message: string;
  /** Whether to send the same command again after a pause. */
  retry: boolean;
  /** Your board as it stands, after a refused move. */
  board?: Board | null;
}

/** An event, with a page of its entrants. */
export interface Event {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  id: string;
  title: string;
  settings: Settings;
  /** Unix time in milliseconds, by the server's clock. */
  starts_at: number;
  /** Unix time in milliseconds, by the server's clock. */
  ends_at: number;
  rounds: number;
  break_s: number;
  for_bots: boolean;
  cancelled: boolean;
  /** Unix time in milliseconds, by the server's clock. */
  now: number;
  organiser: Player;
  /** If it was cancelled, only the rounds whose countdown had begun. */
  schedule: Round[];
  /** Every round of the schedule is scored. */
  over: boolean;
  /** Best first. Those who have yet to race come last, in the order that they entered. */
  standings: EventStanding[];
  /** Null without a token, or for somebody who has not entered. */
  entry: Entry | null;
}

/** What an organiser can change. What is left out keeps its value. */
export interface EventChange {
  title?: string | null;
  /** It can be moved until the first countdown begins. */
  starts_at?: number | null;
  generated_names?: boolean | null;
}

/** One entrant. Equal points are ranked by boards cleared, and then by time. */
export interface EventStanding {
  player: string;
  name: string;
  bot: boolean;
  /** Null until they have raced in a round that is scored. */
  place: number | null;
  /** Their place before the latest round. */
  previous_place: number | null;
  points: number;
  cleared: number;
  /** The total time of the boards that they cleared, less lag credit. */
  time_ms: number;
  /** One for each round that is scored; null for a round that they missed. */
  rounds: (RoundScore | null)[];
}

/** An event. Round k, from 0, starts at `starts_at + k * (time_limit_s + break_s)` seconds. */
export interface EventSummary {
  id: string;
  title: string;
  settings: Settings;
  /** Unix time in milliseconds, by the server's clock. */
  starts_at: number;
  /** Unix time in milliseconds, by the server's clock. */
  ends_at: number;
  rounds: number;
  break_s: number;
  for_bots: boolean;
  cancelled: boolean;
}

/** Latest start first. */
export interface Events {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  events: EventSummary[];
}

/** All that the server keeps about a player. */
export interface Export {
  player: Player;
  records: VariantRecord[];
  daily_streaks: Record<string, number>;
  rivals: Rival[];
  races: ExportedRace[];
  ratings: Rating[];
  outings: Outing[];
  events: EventSummary[];
}

/** The deck and moves are null while the deal is secret, and once the replay has expired. */
export interface ExportedRace {
  race: string;
  /** Unix time in milliseconds, by the server's clock. */
  ended_at: number;
  settings: Settings;
  /** For an attempt at a challenge, this and the result's place are as in the standings. */
  racers: number;
  result: Result;
  challenge: string | null;
  /** False for an attempt that the standings leave out. Its place is where it would have come. */
  ranked: boolean;
  /** The host ended the race, or this run, early. So it set no record. */
  cut_short: boolean;
  /** It was a quick race. */
  quick: boolean;
  /** Set if it was a heat of this event. Its place is the place in the heat. */
  event: string | null;
  /** Set if its replay is shut until then, since others may yet be dealt its deal. */
  opens_at: number | null;
  deck: string[] | null;
  moves: TimedMove[] | null;
}

/** One race of a room's. Its `id` is its replay's too. */
export interface FinishedRace {
  id: string;
  /** Rises by one with each race that ends in the room. */
  number: number;
  /** Unix time in milliseconds, by the server's clock. */
  starts_at: number;
  /** Unix time in milliseconds, by the server's clock. */
  ends_at: number;
  settings: Settings;
  /** Best first. */
  results: NamedResult[];
  team_results: TeamResult[];
  cut_short: boolean;
  called_off: boolean;
  /** The series that it was part of, as that stood after it, but for players removed from it. */
  series: Series | null;
}

/** The first to this many first places. */
export interface FirstTo {
  kind: "first_to";
  wins: number;
}

/** Host only: free a player's seat, or undo their removal. They may join again. */
export interface FreeSeat {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "free_seat";
  player: string;
}

/** A racer's own Golf board. Every card is face up, and slot i is covered by slot i + 7. */
export interface GolfBoard {
  race: string;
  /** Moves made so far. The next move is `n + 1`. */
  n: number;
  status: Status;
  cards_left: number;
  score: number;
  /** Time that undos have added to this run. */
  penalty_ms: number;
  /**
   * The time that ranks equal scores: when the score was reached, plus penalties. Null under a
   * scoring in which time decides nothing.
   */
  reached_ms: number | null;
  /**
   * The lag credit that had been earned when the score was reached. Equal scores are ranked by
   * `reached_ms` minus this.
   */
  credit_ms: number;
  game: "golf";
  /** A card, "??" if it is face down, or null if it is gone. */
  slots: (string | null)[];
  /** The top card of the waste. */
  waste: string;
  /** Draws left. */
  stock: number;
  /** Cards played since the last draw. */
  streak: number;
  /** Every move that would be accepted now. */
  legal: (Play | Draw | Undo)[];
}

/** The variants of Golf. */
export interface GolfOptionsInput {
  /** King and Ace are neighbours, so that either can be played on the other. */
  wrap?: boolean;
}

/** The variants of Golf. */
export interface GolfOptions {
  /** King and Ace are neighbours, so that either can be played on the other. */
  wrap: boolean;
}

/** Host only: make another seated player the host. */
export interface HandOver {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "hand_over";
  player: string;
}

/** Host only: let a player begin this long before the others, from the next race on. */
export interface HeadStart {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "head_start";
  player: string;
  seconds: number;
}

/** The answer of the health routes. */
export interface Health {
  status: "ok";
}

/** What marks a room that races one round of an event. It has no host, and starts by itself. */
export interface Heat {
  event: string;
  /** From 1. */
  round: number;
  rounds: number;
  /** Unix time in milliseconds, by the server's clock. */
  starts_at: number;
}

/** When racing alone: ask for a move, chosen from face-up cards. The run then sets no record. */
export interface Hint {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "hint";
  race: string;
}

/** Latest first. */
export interface History {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  races: PastRace[];
}

/** Take or resume a seat, or watch. It comes first on a socket; a snapshot answers it. */
export interface Join {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "join";
  /**
   * Needed to take a seat on a socket. A host who watches with theirs, as on a big screen, stays
   * the host. Over REST it goes in a header.
   */
  token?: string | null;
  role?: Role;
  /** On a socket, as the header Tripeaks-Access-Code is over REST. */
  access_code?: string | null;
}

/** A command that is safe to resend if it carries a key. */
export interface KeyedCommand {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
}

/** Resign, free the seat, and close the socket after the ack. */
export interface Leave {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "leave";
}

/** Host only: stop giving out seats, or start again. */
export interface Lock {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "lock";
  locked?: boolean;
}

/** Make a move. A resend is recognised by its `n`, and counts once. */
export interface MakeMove {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  type: "move";
  race: string;
  /** The board's `n` + 1. */
  n: number;
  move: Move;
}

/** A room that you have made or sat in. */
export interface MyRoom {
  code: string;
  title: string;
  game: GameName;
  phase: Phase;
  /** Who is connected, under the names that the room shows. */
  present: Player[];
  is_creator: boolean;
  /** Unix time in milliseconds, by the server's clock. */
  used_at: number;
}

/** Latest used first. */
export interface MyRooms {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  rooms: MyRoom[];
}

/** A result, with who it was. */
export interface NamedResult {
  player: string;
  place: number;
  status: Status;
  cards_left: number;
  score: number;
  /** The time of the last move, plus penalties. Lag credit is not taken off. */
  elapsed_ms: number;
  /** Faster than a person can play. It sets no best, and stays off leaderboards. */
  too_fast: boolean;
  /**
   * The time that ranks equal scores: when the score was reached, plus penalties. Null under a
   * scoring in which time decides nothing.
   */
  reached_ms: number | null;
  /**
   * The lag credit that had been earned when the score was reached. Equal scores are ranked by
   * `reached_ms` minus this.
   */
  credit_ms: number;
  /** Placed after all who are still in the knockout, however well they did. */
  unranked: boolean;
  name: string;
  bot: boolean;
  ghost: boolean;
  team: number | null;
  head_start_s: number;
}

/** A challenge's settings. Those about seats, names, chat and contests have no effect. */
export interface NewChallenge {
  /** Up to 60 characters. An empty one takes the title away. */
  title?: string | null;
  game?: GameName | null;
  /** The game's own options. They replace the earlier ones as a whole. */
  options?: TriPeaksOptionsInput | TripleScorpionOptionsInput | GolfOptionsInput | null;
  scoring?: Scoring | null;
  /** On by default. */
  free_draws?: boolean | null;
  deal?: DealChoice | null;
  undo?: boolean | null;
  undo_penalty_s?: number | null;
  /** On by default. */
  lag_credit?: boolean | null;
  series?: SeriesFormat | null;
  knockout?: boolean | null;
  teams?: number | null;
  generated_names?: boolean | null;
  auto_start?: boolean | null;
  chat?: boolean | null;
  open_boards?: OpenBoards | null;
  max_players?: number | null;
  countdown_s?: number | null;
  time_limit_s?: number | null;
  finish_window_s?: number | null;
  /** How long attempts may start. */
  open_for_s?: number;
}

/** A transfer's code or a recovery code, read in any case, with spaces or dashes. */
export interface NewDevice {
  code: string;
}

/** An event's schedule, and its races' settings. Those of seats and contests have no effect. */
export interface NewEvent {
  /** 1 to 60 characters in any script. */
  title: string;
  game?: GameName | null;
  /** The game's own options. They replace the earlier ones as a whole. */
  options?: TriPeaksOptionsInput | TripleScorpionOptionsInput | GolfOptionsInput | null;
  scoring?: Scoring | null;
  /** On by default. */
  free_draws?: boolean | null;
  deal?: DealChoice | null;
  undo?: boolean | null;
  undo_penalty_s?: number | null;
  /** On by default. */
  lag_credit?: boolean | null;
  series?: SeriesFormat | null;
  knockout?: boolean | null;
  teams?: number | null;
  generated_names?: boolean | null;
  auto_start?: boolean | null;
  chat?: boolean | null;
  open_boards?: OpenBoards | null;
  max_players?: number | null;
  countdown_s?: number | null;
  time_limit_s?: number | null;
  finish_window_s?: number | null;
  /** Unix time in milliseconds, by the server's clock. */
  starts_at: number;
  rounds?: number;
  /** The pause between one round's time limit and the next round's start. */
  break_s?: number;
  /** Whether declared bots enter, and not people. By default, it is for the organiser's kind. */
  for_bots?: boolean | null;
}

/** A request for a guest identity. */
export interface NewPlayer {
  /** 1 to 24 characters in any script. */
  name: string;
  /** Declares a program. It is labelled in rooms, and kept off leaderboards. */
  bot?: boolean;
  /** A private server's, in any case. The token then stands for it. */
  access_code?: string | null;
}

/** A request to race whoever is there. */
export interface NewQuickRace {
  game?: GameName;
}

/** A request to move to another device, or to connect an app. */
export interface NewTransfer {
  /** A room's code, for the other device to open. */
  room?: string | null;
  /** `play` gives an app's token, which can't manage the player. The default is `full`. */
  scope?: Scope | null;
  /** With `play`, what to call the app in your list. */
  name?: string | null;
}

/** Each race stands alone. */
export interface NoSeries {
  kind: "none";
}

/** A later quick race in which a run of yours was played back. It moved no rating of yours. */
export interface Outing {
  /** The race in which you made the run. */
  run: string;
  game: GameName;
  /** Unix time in milliseconds, by the server's clock. */
  ended_at: number;
  place: number;
  racers: number;
  /** How many raced it live. */
  people: number;
  people_beaten: number;
}

/** Latest first. */
export interface Outings {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  outings: Outing[];
}

/** Which part of a list to send. */
export interface PageQuery {
  /** How many to skip. */
  offset: number;
  /** The most to send: up to 100, and 20 by default. */
  limit: number;
}

/** What every answer with a list in it has. */
export interface Paged {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
}

/** A race that a player was in. */
export interface PastRace {
  race: string;
  /** Unix time in milliseconds, by the server's clock. */
  ended_at: number;
  settings: Settings;
  /** For an attempt at a challenge, this and the result's place are as in the standings. */
  racers: number;
  result: Result;
  challenge: string | null;
  /** False for an attempt that the standings leave out. Its place is where it would have come. */
  ranked: boolean;
  /** The host ended the race, or this run, early. So it set no record. */
  cut_short: boolean;
  /** It was a quick race. */
  quick: boolean;
  /** Set if it was a heat of this event. Its place is the place in the heat. */
  event: string | null;
  /** Set if its replay is shut until then, since others may yet be dealt its deal. */
  opens_at: number | null;
}

/** Ask for the server's time. */
export interface Ping {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "ping";
}

/** Where an attempt stands in its challenge now. It can fall until the challenge closes. */
export interface Placing {
  challenge: string;
  place: number;
  /** The attempts in the standings, with this one. */
  total: number;
  /** Whether it is listed. If not, `place` is where it would have come. */
  ranked: boolean;
}

/** Put an uncovered card on the waste. */
export interface Play {
  kind: "play";
  /** Numbered from 0, from the top row, left to right. */
  slot: number;
}

/** A player, as anyone may see them. */
export interface Player {
  id: string;
  name: string;
  /** A program, and not a person. */
  bot: boolean;
}

/** A new name. A room shows it from the next time you join. */
export interface PlayerChange {
  /** 1 to 24 characters in any script. */
  name: string;
}

/** The most points over this many races. A place earns 1, and 1 for each place below it. */
export interface PointsOver {
  kind: "points";
  races: number;
}

/** A REST error, as RFC 9457 `application/problem+json`. */
export interface Problem {
  title: string;
  status: number;
  detail: string;
  code: string;
  /** A stable key for the cause, finer than `code`. */
  reason: string;
  /** The facts in the English text, for your own wording. */
  params: Record<string, ParamValue>;
  retry: boolean;
  board?: Board | null;
  /** With `deal_not_open`, if the deal opens at a fixed time. */
  opens_at?: number | null;
}

/** A player, as only they see themselves. */
export interface Profile {
  id: string;
  name: string;
  /** A program, and not a person. */
  bot: boolean;
  /** Whether you have a recovery code that works. Left out while you have none. */
  has_recovery_code?: boolean;
}

/** All that others learn of a board: counts, and no card, slot or move. */
export interface Progress {
  player: string;
  n: number;
  status: Status;
  cards_left: number;
  score: number;
  /**
   * The time that ranks equal scores: when the score was reached, plus penalties. Null under a
   * scoring in which time decides nothing.
   */
  reached_ms: number | null;
  /**
   * The lag credit that had been earned when the score was reached. Equal scores are ranked by
   * `reached_ms` minus this.
   */
  credit_ms: number;
}

/** The latest state of the racers listed. Steps may be skipped, but never the last. */
export interface ProgressUpdate {
  type: "progress";
  race: string;
  players: Progress[];
}

/** What marks a room that was made for one quick race. It has no host, and starts by itself. */
export interface QuickRace {
  /** Unix time in milliseconds, by the server's clock. */
  countdown_by: number;
  /** False among declared bots and load testers. */
  rated: boolean;
}

/** A room's current or latest race. */
export interface Race {
  id: string;
  /** Unix time in milliseconds, by the server's clock. */
  starts_at: number;
  /** Unix time in milliseconds, by the server's clock. */
  ends_at: number;
  /** Hex SHA-256 of the salt, a colon, and the deck joined by spaces. The replay opens it. */
  commitment: string;
  /** What this race is played by; the room's settings may have changed since it ended. */
  settings: Settings;
  /** Who is in the race, seated still or not. */
  racers: Racer[];
  /** A hint was taken, so the run sets no record. */
  hinted: boolean;
  /** The host ended it early, so it sets no record. */
  cut_short: boolean;
  /** It was cut short, and counts in no series either. */
  called_off: boolean;
  /** Best first; null until the race is over. */
  results: Result[] | null;
  /** Best first, once the race is over, if two or more teams raced. */
  team_results: TeamResult[];
  /** In a knockout: how many of the ranked racers this race drops, unless there is a tie. */
  to_drop: number;
  /** In a knockout: how many were still in as this race began, whether or not they came to it. */
  still_in: number;
  /** Set if others may yet be dealt this deal. Until then there is no replay or analysis. */
  opens_at: number | null;
}

/** A player as a room knows them. The name has a suffix if another one there looks the same. */
export interface Racer {
  id: string;
  name: string;
  /** A program, and not a person. */
  bot: boolean;
  /** Their socket's round trip, as the server measures it. */
  ping_ms: number | null;
  /** Each racer gets their board as long after `starts_at` as theirs is short of the longest. */
  head_start_s: number;
  /**
   * A recorded run of this player's, played back. In a quick race it gets a result like anyone; in
   * an attempt at a challenge it has only progress.
   */
  ghost: boolean;
  /** From 1 to the settings' `teams`. */
  team: number | null;
  /** Out of the knockout, or too late for it. They race on, and are placed after the rest. */
  unranked: boolean;
}

/** A fresh secret shuffle for each race, winnable or not. */
export interface RandomDeal {
  kind: "random";
}

/** One line of a leaderboard. Equal ratings share a place. */
export interface RatedPlayer {
  place: number;
  player: Player;
  rating: number;
}

/** A player's own rating in one game. Everyone begins at 1000. */
export interface Rating {
  game: GameName;
  rating: number;
  races: number;
  /** For the first ten races. It is on no leaderboard. */
  provisional: boolean;
  /** On the leaderboard, if it is there. */
  place: number | null;
  /** Those of the last 200 races, latest first. */
  changes: RatingChange[];
}

/** What one quick race did to a rating. */
export interface RatingChangeInput {
  race: string;
  /** Unix time in milliseconds, by the server's clock. */
  ended_at: number;
  before: number;
  after: number;
  /** Weakest first. Only your results against these move your rating. */
  bots?: RivalBot[];
  /**
   * Why `after` equals `before`: you were never there to see the board, your run was too fast for a
   * person, or your results against the bots were what your rating foretold.
   */
  stayed?: WhyRatingStayed | null;
  /** Whether your run was kept as a ghost, for later visitors to race. */
  run_kept?: boolean;
}

/** What one quick race did to a rating. */
export interface RatingChange {
  race: string;
  /** Unix time in milliseconds, by the server's clock. */
  ended_at: number;
  before: number;
  after: number;
  /** Weakest first. Only your results against these move your rating. */
  bots: RivalBot[];
  /**
   * Why `after` equals `before`: you were never there to see the board, your run was too fast for a
   * person, or your results against the bots were what your rating foretold.
   */
  stayed: WhyRatingStayed | null;
  /** Whether your run was kept as a ghost, for later visitors to race. */
  run_kept: boolean;
}

/** A game's leaderboard, best first. */
export interface Ratings {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  ratings: RatedPlayer[];
}

/** Say whether you are ready for the next race. */
export interface Ready {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "ready";
  ready?: boolean;
}

/** One record for each variant played, so there are only ever a few. */
export interface Records {
  records: VariantRecord[];
}

/** A code that signs any number of devices in as you. The server keeps only its hash. */
export interface RecoveryCode {
  code: string;
}

/** Host only: keep a player out, even one who has just left. Their seat and chat go. */
export interface RemovePlayer {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "remove_player";
  player: string;
}

/** Those whom a host has removed, latest first. `free_seat` lets one in again. */
export interface RemovedPlayers {
  players: Player[];
}

/** Everything needed to check a race or to play it back. */
export interface Replay {
  id: string;
  /** Unix time in milliseconds, by the server's clock. */
  starts_at: number;
  settings: Settings;
  deck: string[];
  /** The seed that shuffles to `deck`, if there is one. */
  seed: string | null;
  salt: string;
  commitment: string;
  hinted: boolean;
  /** The host ended it early. */
  cut_short: boolean;
  /** For an attempt at a challenge, whose rivals are not among its `runs`. */
  standing: Placing | null;
  results: Result[];
  team_results: TeamResult[];
  runs: Run[];
}

/** Give up this race, and be ranked by what you have reached. */
export interface Resign {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "resign";
  race: string;
}

/** How one racer finished. Equal results share a place. */
export interface Result {
  player: string;
  place: number;
  status: Status;
  cards_left: number;
  score: number;
  /** The time of the last move, plus penalties. Lag credit is not taken off. */
  elapsed_ms: number;
  /** Faster than a person can play. It sets no best, and stays off leaderboards. */
  too_fast: boolean;
  /**
   * The time that ranks equal scores: when the score was reached, plus penalties. Null under a
   * scoring in which time decides nothing.
   */
  reached_ms: number | null;
  /**
   * The lag credit that had been earned when the score was reached. Equal scores are ranked by
   * `reached_ms` minus this.
   */
  credit_ms: number;
  /** Placed after all who are still in the knockout, however well they did. */
  unranked: boolean;
}

/** How many tokens have stopped working. Their sockets are closed. */
export interface Revocation {
  revoked: number;
}

/** Head to head, from the caller's side, over races and challenge links. */
export interface Rival {
  player: Player;
  wins: number;
  losses: number;
  ties: number;
}

/** A board that you `watch`, as its player sees it. Steps may be skipped, but never the last. */
export interface RivalBoard {
  type: "rival_board";
  player: string;
  board: Board;
}

/** A bot that played a quick race's deal, whether or not it had a place in the race. */
export interface RivalBot {
  strength: Strength;
  rating: number;
  /** Whether your run was better than the bot's. */
  beaten: boolean;
}

/** Latest met first. */
export interface Rivals {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  rivals: Rival[];
}

/** A room. It is the same for every viewer. */
export interface Room {
  code: string;
  /** Rises with every change but progress. */
  version: number;
  /** The host's player id; null from when a host leaves an empty room until somebody comes. */
  host: string | null;
  /**
   * The host is not the room's creator, nor somebody whom they handed it to. Such a host can't
   * change `generated_names`, and is host only until the creator is back.
   */
  host_stands_in: boolean;
  /** A locked room gives out no new seats. */
  locked: boolean;
  settings: Settings;
  phase: Phase;
  /** Longest seated first. */
  players: Seat[];
  /** Of the last 64 players to lose their seats, the ids of those whom the host has removed. */
  removed: string[];
  /** Of the same players, those who did not leave by themselves, and are not removed. */
  freed: string[];
  race: Race | null;
  /** Null until a series has had its first race. */
  series: Series | null;
  /** The series as `race` left it, if a change of settings has since ended it. */
  ended_series: Series | null;
  /** Set if the room is for one attempt at this challenge. */
  challenge: string | null;
  quick: QuickRace | null;
  heat: Heat | null;
  /** How many races have ended here. The latest has this `number` in the room's races. */
  finished_races: number;
}

/** Latest first. */
export interface RoomRaces {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  races: FinishedRace[];
}

/** The room changed. Keep it if its version is higher than yours. */
export interface RoomUpdate {
  type: "room";
  room: Room;
}

/** One deal of an event. */
export interface Round {
  /** From 1. */
  number: number;
  /** Unix time in milliseconds, by the server's clock. */
  starts_at: number;
  /** Unix time in milliseconds, by the server's clock. */
  ends_at: number;
  /** Whether the standings include it, which they do as soon as all of its heats have ended. */
  scored: boolean;
}

/** What one round gave a racer: 2 for each racer in the field they beat, and 1 for each tie. */
export interface RoundScore {
  points: number;
  /** Their heat's replay. */
  race: string;
}

/** One racer's moves. */
export interface Run {
  player: string;
  name: string;
  status: Status;
  /** Since the start of the race. */
  ended_ms: number;
  moves: TimedMove[];
  bot: boolean;
  head_start_s: number;
  ping_ms: number | null;
  /** It was recorded in an earlier quick race, and played back in this one. */
  ghost: boolean;
  team: number | null;
  unranked: boolean;
}

/** Where one run went wrong. The fields are null if it never threw a win away. */
export interface RunAnalysis {
  player: string;
  /** The `n` of the move after which the deal could no longer be won. */
  lost_at: number | null;
  /** A move in its place that would have kept the win alive. */
  better_move: Move | null;
  /** The card that `better_move` plays; null for a draw. */
  better_card: string | null;
}

/** Say something in the room's chat. */
export interface Say {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "say";
  /** 1 to 200 characters. */
  text: string;
}

/** A player's place in a room. */
export interface Seat {
  id: string;
  name: string;
  /** A program, and not a person. */
  bot: boolean;
  /** Their socket's round trip, as the server measures it. */
  ping_ms: number | null;
  /** Each racer gets their board as long after `starts_at` as theirs is short of the longest. */
  head_start_s: number;
  /**
   * A recorded run of this player's, played back. In a quick race it gets a result like anyone; in
   * an attempt at a challenge it has only progress.
   */
  ghost: boolean;
  /** From 1 to the settings' `teams`. */
  team: number | null;
  /** Out of the knockout, or too late for it. They race on, and are placed after the rest. */
  unranked: boolean;
  ready: boolean;
  connected: boolean;
  /** Seated, but not racing: a host who only runs the room, say. */
  sitting_out: boolean;
  /** Set for a bot that the server plays. */
  strength: Strength | null;
}

/** The deck that a seed shuffles to, in every race unless `once`. */
export interface SeedDeal {
  kind: "seed";
  seed: Seed;
  /**
   * For one race only, after which the room has fresh winnable deals. A race that is called off in
   * its countdown does not count.
   */
  once?: boolean;
}

/** The series so far. A tie for the lead is played off; after a champion it starts afresh. */
export interface Series {
  races: number;
  /** Best first. */
  table: SeriesRow[];
  /** With teams, the best player of the winning team. */
  champion: string | null;
  /** Tells it from the room's other series. */
  id: string;
  /** Best first. If there are any, they decide the series. */
  teams: TeamRow[];
  champion_team: number | null;
}

/** One player's line in the table. */
export interface SeriesRow {
  player: string;
  name: string;
  wins: number;
  points: number;
  /** In a knockout: which of its races dropped them, counting from 1. */
  out_in: number | null;
  /** The team that they last raced for. */
  team: number | null;
}

/** Which release the server runs, and where invites should point. */
export interface ServerInfo {
  /** Like `2.0.0`, as `tripeaks --version` prints it. */
  version: string;
  /**
   * The operator's choice, which always wins. With `--share` it is the tunnel's address, which can
   * change, and is null while there is none.
   */
  public_url: string | null;
  /**
   * The server's address on its own network, told only to clients that call it `localhost`. If both
   * are null for such a client, nobody on another device can reach the server.
   */
  network_url: string | null;
  /** Whether it needs an access code. Left out if it does not. */
  private?: boolean;
}

/** Host only: put a seated player in a team, between races. */
export interface SetTeam {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "set_team";
  player: string;
  team: number;
}

/** The settings in force. */
export interface Settings {
  /** What a club or an event is called. */
  title: string;
  game: GameName;
  options: TriPeaksOptions | TripleScorpionOptions | GolfOptions;
  scoring: Scoring;
  /**
   * With `streak` scoring: a draw costs nothing, and a win earns 5 for each draw left. So a score
   * never falls, and stopping early never pays.
   */
  free_draws: boolean;
  deal: DealSummary;
  /** Whether racers may undo. Only with `time` scoring. */
  undo: boolean;
  /** What each undo adds to a racer's time. */
  undo_penalty_s: number;
  /**
   * With `time` scoring: the time spent waiting to see a new card is taken off a racer's time, up
   * to their socket's round trip, and at most 300 ms a card.
   */
  lag_credit: boolean;
  series: SeriesFormat;
  /**
   * Each race drops the last quarter, down to a final of two. It is a series of its own kind, so
   * `series` is then `none`, and there are no teams.
   */
  knockout: boolean;
  /** How many teams the seats are split into: 2 to 4, or 0 for none. */
  teams: number;
  /** Everyone in the room goes by a name like "Brave Otter", in place of their own. */
  generated_names: boolean;
  /** Start when two or more racers are connected and all of them are ready. */
  auto_start: boolean;
  /** Whether players may chat and send emotes. */
  chat: boolean;
  /** Who may watch a racer's board live. With `everyone`, a race sets no record. */
  open_boards: OpenBoards;
  /** How many seats the room has. By default, as many as any room can have. */
  max_players: number;
  countdown_s: number;
  time_limit_s: number;
  /** With `time` scoring, the race ends this long after the best winning time. */
  finish_window_s: number;
}

/** Settings to apply. What is left out keeps its value: in a new room, its default. */
export interface SettingsChange {
  /** Up to 60 characters. An empty one takes the title away. */
  title?: string | null;
  game?: GameName | null;
  /** The game's own options. They replace the earlier ones as a whole. */
  options?: TriPeaksOptionsInput | TripleScorpionOptionsInput | GolfOptionsInput | null;
  scoring?: Scoring | null;
  /** On by default. */
  free_draws?: boolean | null;
  deal?: DealChoice | null;
  undo?: boolean | null;
  undo_penalty_s?: number | null;
  /** On by default. */
  lag_credit?: boolean | null;
  series?: SeriesFormat | null;
  knockout?: boolean | null;
  teams?: number | null;
  generated_names?: boolean | null;
  auto_start?: boolean | null;
  chat?: boolean | null;
  open_boards?: OpenBoards | null;
  max_players?: number | null;
  countdown_s?: number | null;
  time_limit_s?: number | null;
  finish_window_s?: number | null;
}

/** Move a face-up card, with all that lies on it, to another pile. */
export interface Shift {
  kind: "shift";
  pile: number;
  /** The card's place in its pile; 0 is the first card dealt. */
  index: number;
  to: number;
}

/** Host only: deal the seats into even teams at random, between races. */
export interface ShuffleTeams {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "shuffle_teams";
}

/** Keep your seat and any host's powers, but stay out of races. */
export interface SitOut {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "sit_out";
  sitting_out?: boolean;
}

/** What the boards of all games of slots, a waste and a stock have in common. */
export interface SlotsBoard {
  race: string;
  /** Moves made so far. The next move is `n + 1`. */
  n: number;
  status: Status;
  cards_left: number;
  score: number;
  /** Time that undos have added to this run. */
  penalty_ms: number;
  /**
   * The time that ranks equal scores: when the score was reached, plus penalties. Null under a
   * scoring in which time decides nothing.
   */
  reached_ms: number | null;
  /**
   * The lag credit that had been earned when the score was reached. Equal scores are ranked by
   * `reached_ms` minus this.
   */
  credit_ms: number;
  game: string;
  /** A card, "??" if it is face down, or null if it is gone. */
  slots: (string | null)[];
  /** The top card of the waste. */
  waste: string;
  /** Draws left. */
  stock: number;
  /** Cards played since the last draw. */
  streak: number;
  /** Every move that would be accepted now. */
  legal: (Play | Draw | Undo)[];
}

/** All the state. It replaces what the client holds, and may come at any time. */
export interface Snapshot {
  type: "snapshot";
  /** Unix time in milliseconds, by the server's clock. */
  now: number;
  /** Your player id; null for a spectator. */
  you: string | null;
  room: Room;
  board: Board | null;
  progress: Progress[];
  /** The latest lines, oldest first. */
  chat: ChatLine[];
}

/** A finished attempt. */
export interface Standing {
  player: string;
  place: number;
  status: Status;
  cards_left: number;
  score: number;
  /** The time of the last move, plus penalties. Lag credit is not taken off. */
  elapsed_ms: number;
  /** Faster than a person can play. It sets no best, and stays off leaderboards. */
  too_fast: boolean;
  /**
   * The time that ranks equal scores: when the score was reached, plus penalties. Null under a
   * scoring in which time decides nothing.
   */
  reached_ms: number | null;
  /**
   * The lag credit that had been earned when the score was reached. Equal scores are ranked by
   * `reached_ms` minus this.
   */
  credit_ms: number;
  /** Placed after all who are still in the knockout, however well they did. */
  unranked: boolean;
  name: string;
  bot: boolean;
  /** Its replay opens with the deal. */
  race: string;
  /**
   * On a daily deal: another attempt had begun from the same address, so the player may have seen
   * the cards. It is ranked like any other.
   */
  same_network: boolean;
}

/** Host only: start the countdown, from the lobby or as a rematch. */
export interface Start {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "start";
  /** Race the last race's deck again. Its deal's kind is then `deck`. */
  same_deal?: boolean;
}

/** Ask for a fresh snapshot, which comes before the ack. */
export interface Sync {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "sync";
}

/** Best first: by share, as if everybody had four more races at 50%, and then by wins. */
export interface Table {
  /** The length of the whole list. */
  total: number;
  /** The `offset` of the next page; null on the last. */
  next_offset: number | null;
  rows: TableRow[];
}

/** Which races to count, and which rows to send. */
export interface TableQuery {
  /** How many to skip. */
  offset: number;
  /** The most to send: up to 100, and 20 by default. */
  limit: number;
  /** Counts the races that started at this instant or later. By default, it counts them all. */
  since: number;
}

/** One racer's results in a room. */
export interface TableRow {
  player: string;
  name: string;
  bot: boolean;
  place: number;
  races: number;
  wins: number;
  /** Null if they cleared no board. */
  best_time_ms: number | null;
  /** The share of rivals beaten in their average race, in percent. Null if they had no rival. */
  share: number | null;
}

/** How one team did. Each of its racers has a duel with each racer of the other teams. */
export interface TeamResult {
  team: number;
  place: number;
  /** The share of its duels that it won, in percent. A tie is half a win. */
  score: number;
  racers: number;
}

/** One team's line in the table. */
export interface TeamRow {
  team: number;
  wins: number;
  /** The sum of its scores. */
  points: number;
}

/** A move, and when the server committed it. */
export interface TimedMove {
  move: Move;
  /** Since the start of the race. */
  at_ms: number;
  /** The lag credit that this move earned. */
  credit_ms: number;
}

/** A code that signs one other device in as you. */
export interface Transfer {
  code: string;
  /** Unix time in milliseconds, by the server's clock. */
  expires_at: number;
}

/** A racer's own Tri Peaks board. */
export interface TriPeaksBoard {
  race: string;
  /** Moves made so far. The next move is `n + 1`. */
  n: number;
  status: Status;
  cards_left: number;
  score: number;
  /** Time that undos have added to this run. */
  penalty_ms: number;
  /**
   * The time that ranks equal scores: when the score was reached, plus penalties. Null under a
   * scoring in which time decides nothing.
   */
  reached_ms: number | null;
  /**
   * The lag credit that had been earned when the score was reached. Equal scores are ranked by
   * `reached_ms` minus this.
   */
  credit_ms: number;
  game: "tri_peaks";
  /** A card, "??" if it is face down, or null if it is gone. */
  slots: (string | null)[];
  /** The top card of the waste. */
  waste: string;
  /** Draws left. */
  stock: number;
  /** Cards played since the last draw. */
  streak: number;
  /** Every move that would be accepted now. */
  legal: (Play | Draw | Undo)[];
}

/** The variants of Tri Peaks. */
export interface TriPeaksOptionsInput {
  /** A fifth row of 11 cards, which leaves 12 draws. */
  extra_row?: boolean;
  /** A played card must also differ in colour from the waste's top. */
  alternate_colors?: boolean;
}

/** The variants of Tri Peaks. */
export interface TriPeaksOptions {
  /** A fifth row of 11 cards, which leaves 12 draws. */
  extra_row: boolean;
  /** A played card must also differ in colour from the waste's top. */
  alternate_colors: boolean;
}

/** A racer's own Triple Scorpion board. */
export interface TripleScorpionBoard {
  race: string;
  /** Moves made so far. The next move is `n + 1`. */
  n: number;
  status: Status;
  cards_left: number;
  score: number;
  /** Time that undos have added to this run. */
  penalty_ms: number;
  /**
   * The time that ranks equal scores: when the score was reached, plus penalties. Null under a
   * scoring in which time decides nothing.
   */
  reached_ms: number | null;
  /**
   * The lag credit that had been earned when the score was reached. Equal scores are ranked by
   * `reached_ms` minus this.
   */
  credit_ms: number;
  game: "triple_scorpion";
  /** Each pile from its first card to its last; "??" is face down. */
  piles: string[][];
  /** Cards that lie on the next higher card of their suit, plus 13 for each finished run. */
  links: number;
  /** No line of the moves left turns a card or finishes a run. Links may still raise its rank. */
  dead_end: boolean;
  /**
   * False once it is certain that no line of play makes another link, so that a player at a dead
   * end loses nothing by resigning.
   */
  can_link: boolean;
  /** Every move that would be accepted now. */
  legal: (Shift | Undo)[];
}

/** The layouts of Triple Scorpion. */
export interface TripleScorpionOptionsInput {
  /** 14 piles with 36 cards face down, or 13 with 25. */
  piles?: number;
}

/** The layouts of Triple Scorpion. */
export interface TripleScorpionOptions {
  /** 14 piles with 36 cards face down, or 13 with 25. */
  piles: number;
}

/** Take back the last move not yet taken back. It counts as a move, and costs time. */
export interface Undo {
  kind: "undo";
}

/** One game and variant. Only whole races on secret deals, with no hints, count. */
export interface VariantRecord {
  game: GameName;
  options: Record<string, OptionValue>;
  races: number;
  /**
   * First places against a rival, and cleared boards with none. An attempt at a challenge counts by
   * its place in the standings, so a later, better attempt takes its win away.
   */
  wins: number;
  win_streak: number;
  best_win_streak: number;
  /** Like the best scores, it takes a run with no undo that was not too fast. */
  best_time_ms: Best | null;
  /** Under `time` and `cards` scoring. */
  best_score: Best | null;
  best_streak_score: Best | null;
  /** Under `streak` scoring with `free_draws`. */
  best_free_draws_score: Best | null;
}

/**
 * On a socket: be sent a racer's board as it changes, until the race ends. The room's `open_boards`
 * says who may. A socket watches the last four racers that it named.
 */
export interface Watch {
  /** The client's own number, echoed in the answer. On a socket, all but `join` need one. */
  id?: number | null;
  /** A repeat with the same key within 10 minutes gets the first outcome. */
  key?: string | null;
  type: "watch";
  /** Null stops all watching. */
  player?: string | null;
}

/** A fresh secret deal for each race, proven to be winnable. */
export interface WinnableDeal {
  kind: "winnable";
  /** How often a player who sees only face-up cards wins it. The default is the game's own. */
  difficulty?: Difficulty | null;
}
