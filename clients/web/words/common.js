/** The words of the first load. Pages that load later bring their own. */

import { troubleWords } from "./trouble.js";

/** @import {Progress, Settings} from "../../js/src/protocol.js" */

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Keeps a right-to-left name from reordering its sentence. @param {string} name */
export const named = (name) => `\u2068${name}\u2069`;

/** @param {number} seconds */
function duration(seconds) {
  if (seconds === 0) return "None";
  return seconds % 60 ? counted(seconds, "second") : counted(seconds / 60, "minute");
}

/** @type {Record<string, string>} */
const RANKS = { A: "Ace", T: "10", J: "Jack", Q: "Queen", K: "King" };
/** @type {Record<string, string>} */
const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
/** @type {Record<string, string>} */
const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };
/** A Triple Scorpion score counts up to 0 from minus this. */
const ALL_LINKS = 156;
const GAMES = { tri_peaks: "Tri Peaks", triple_scorpion: "Triple Scorpion" };

/** @param {Settings["series"]} series */
function seriesName(series) {
  if (series.kind === "first_to") return `First to ${counted(series.wins, "win")}`;
  return series.kind === "points" ? `Points over ${counted(series.races, "race")}` : "Single races";
}

/** @param {Settings} settings */
function summary(settings) {
  const { game, options, scoring, time_limit_s, undo, undo_penalty_s, deal, series } = settings;
  const goal = {
    time: "The first to clear the board wins",
    cards: game === "tri_peaks" ? "The most cards cleared wins" : "The most links win",
    streak: "Long streaks score most",
  };
  return [
    `${GAMES[game]}${"extra_row" in options && options.extra_row ? " with an extra row" : ""}.`,
    "alternate_colors" in options && options.alternate_colors && "Colours must alternate.",
    `${goal[scoring]}, within ${duration(time_limit_s)}.`,
    scoring === "streak" &&
      (settings.free_draws ? "A win earns 5 for each draw left." : "A draw costs 5."),
    undo && (undo_penalty_s ? `An undo costs ${duration(undo_penalty_s)}.` : "Undo is free."),
    deal.kind === "winnable" && "Every deal can be won.",
    ["seed", "deck"].includes(deal.kind) && "The host chose this deal, and may know it.",
    series.kind !== "none" && `Series: ${seriesName(series).toLowerCase()}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export const words = {
  name: "Tri Peaks Challenge",
  close: "Close",
  mute: "Mute",
  tryAgain: "Try again",
  startYourOwn: "Start your own race",
  reconnecting: "Reconnecting…",
  keepsTrying: "This page keeps trying.",
  limitReached: "That's over a limit",
  tooManyTabs: "Too many open tabs",
  yourName: "Your name",
  yourPage: "Your page",
  moveDevice: "Move to another device",
  enterCode: "Sign in with a code",
  tooFast: "Too fast",
  nameIs: "Your name ",
  guestNames: [
    ["Swift", "Lucky", "Bold", "Sunny", "Clever", "Merry", "Nimble", "Brave"],
    ["Ibex", "Marmot", "Lynx", "Eagle", "Yak", "Otter", "Fox", "Llama"],
  ],
  games: GAMES,
  duration,
  ping: (/** @type {number} */ ms) => `${ms}\u00a0ms`,
  /** @param {number} place */
  ordinal: (place) =>
    place + ((Math.floor(place / 10) % 10 !== 1 && ["", "st", "nd", "rd"][place % 10]) || "th"),
  /** @param {Pick<Progress, "cards_left" | "score">} counts @param {Pick<Settings, "game" | "scoring">} settings */
  figure(counts, settings) {
    if (settings.game === "triple_scorpion") return counted(counts.score + ALL_LINKS, "link");
    return settings.scoring === "streak" ? `${counts.score} pts` : `${counts.cards_left} left`;
  },
  statuses: {
    playing: "",
    won: "Cleared",
    stuck: "Stuck",
    resigned: "Resigned",
    timed_out: "Out of time",
  },

  cards: {
    faceDown: "Face-down card",
    /** @param {string} rank @param {string} suit */
    name: (rank, suit) => `${RANKS[rank] ?? rank} of ${SUITS[suit]}`,
  },
  triPeaks: {
    waste: (/** @type {string} */ card) => `Waste: ${card}`,
    draw: (/** @type {number} */ left) => `Draw (${left} left)`,
    /** @param {string} waste @param {string[]} faceUp @param {number} stock */
    describe: (waste, faceUp, stock) =>
      `Waste: ${waste}. Face up: ${faceUp.join(", ")}. ${counted(stock, "draw")} left.`,
  },
  scorpion: {
    empty: "Empty pile",
    /** @param {number} pile @param {number} hidden */
    pile: (pile, hidden) => `Pile ${pile}${hidden ? `, ${hidden} face down` : ""}`,
    /** @param {string} card @param {number} under */
    card: (card, under) => (under ? `${card}, under ${counted(under, "card")}` : card),
    /** @param {string} card @param {number} from @param {number} to */
    shift: (card, from, to) => `${card} from pile ${from} to pile ${to}`,
    /** @param {string} card @param {number[]} piles */
    choose: (card, piles) => `${card} can go to pile ${piles.join(" or ")}. Choose one.`,
    /** @param {number} links @param {number} left @param {string[]} moves @param {string[]} ends */
    describe: (links, left, moves, ends) =>
      `${counted(links, "link")}, ${left} cards left. Moves: ${moves.join("; ") || "none"}. The piles end in: ${ends.join(", ")}.`,
  },
  /** @type {Record<string, string>} */
  nudges: {
    nowhereToGo: "No other pile ends in the next higher card of this suit",
    notNextInSuit: "A card goes on the next higher card of its suit",
    onAce: "Nothing goes on an Ace",
    kingsOnly: "Only a King can start an empty pile",
    kingNeedsSpace: "A King moves only to an empty pile",
    kingIsHome: "That King already starts a pile",
    covered: "That card is still covered",
    notNeighbours: "Pick a card one higher or one lower",
    sameColour: "Red goes on black, and black on red",
    stockEmpty: "There are no cards left to draw",
    nothingToUndo: "There is nothing to undo",
  },

  home: {
    title: ["Same cards.", "Same clock."],
    pitch: "Race your friends at solitaire. Send a link and play: no account, nothing to install.",
    raceAFriend: "Race a friend",
    playSolo: "Play solo",
    challenge: "Challenge a friend",
    daily: "Daily deal",
    haveCode: "or join with a code",
    code: "Room code",
    join: "Join",
  },
  door: {
    /** @param {string | undefined} host @param {string} game */
    title: (host, game) => (host ? `${named(host)} challenges you to ${game}` : `Race at ${game}`),
    join: "Join the race",
    watch: "Just watch",
  },
  lobby: {
    title: "Lobby",
    room: (/** @type {string} */ code) => `Room ${code}`,
    bigScreen: "Big screen",
    leave: "Leave",
  },
  invite: {
    title: "Invite your friends",
    how: "Send the link, or read out the code.",
    link: "Invite link",
    qr: "QR code of the invite link",
    copy: "Copy",
    share: "Share",
    copied: "Copied",
    copyByHand: "It is selected: copy it from there",
    onlyHere:
      "Only this computer can reach the server. To let friends on your network in, start it with:",
    openUpCommand: "tripeaks serve --host 0.0.0.0",
  },
  seats: {
    title: "Players",
    /** @param {number} taken @param {number} most @param {boolean} locked */
    count: (taken, most, locked) =>
      `${taken} of ${counted(most, "seat")}${locked ? " · locked" : ""}`,
    you: "You",
    host: "Host",
    ready: "Ready",
    waiting: "Not ready",
    away: "Away",
    sittingOut: "Not racing",
    manage: (/** @type {string} */ name) => `Manage ${name}`,
    ownMenu: "Your seat",
    headStart: "Head start",
    ahead: (/** @type {number} */ seconds) => `${seconds}\u00a0s head start`,
    ghost: "Ghost",
    makeHost: "Make host",
    remove: "Remove from the room",
    free: "Free the seat",
    /** @param {string} name */
    removeQuestion: (name) => ({
      title: `Remove ${named(name)}?`,
      text: "Their chat goes with them, and they can't come back unless you let them.",
      yes: "Yes, remove them",
      no: "Let them stay",
    }),
    outsiders: "Not in the room",
    hasLeft: "Has left",
    removed: "Removed",
    removeNamed: (/** @type {string} */ name) => `Remove ${name}`,
    removeShort: "Remove",
    letBack: "Let back in",
    letBackNamed: (/** @type {string} */ name) => `Let ${name} back in`,
    full: "The room is full.",
    addSeats: "Add seats",
    bot: "Bot",
    addBot: "Add a bot:",
    bots: {
      tri_peaks: { casual: "Casual", skilled: "Skilled", expert: "Expert" },
      triple_scorpion: { skilled: "Skilled" },
    },
    addBotNamed: (/** @type {string} */ strength) => `Add a bot: ${strength}`,
  },
  settings: {
    title: "Rules",
    more: "All settings",
    summary,
    /** @type {Record<string, Record<string, string[]>>} */
    presets: {
      tri_peaks: {
        classic: ["Classic", "5 minutes"],
        relaxed: ["Relaxed", "25 minutes, undo"],
        hard: ["Hard", "An extra row"],
      },
      triple_scorpion: {
        classic: ["Classic", "30 minutes"],
        relaxed: ["Relaxed", "An hour, undo"],
        sprint: ["Sprint", "Furthest in 5 minutes"],
      },
    },
    deal: "Deals",
    deals: {
      tri_peaks: {
        easy: "Easy",
        medium: "Medium",
        hard: "Hard",
        any: "Any winnable",
        random: "Pure luck",
      },
      triple_scorpion: { any: "Winnable", random: "Pure luck" },
    },
    hostsDeal: "The host's own",
    piles: "Layout",
    layouts: { 13: "13 piles", 14: "14 piles" },
    extra_row: "An extra row of cards",
    alternate_colors: "Colours must alternate",
    scoring: "The winner has",
    scorings: {
      tri_peaks: { time: "The best time", cards: "The most cards", streak: "The best streaks" },
      triple_scorpion: { time: "The best time", cards: "The most links" },
    },
    time_limit_s: "Time limit",
    finish_window_s: "Time left after a win",
    undo: "Allow undo",
    undo_penalty_s: "Penalty for an undo",
    countdown_s: "Countdown",
    max_players: "Seats",
    auto_start: "Start when all are ready",
    chat: "Chat and emotes",
    locked: "Lock the room",
    sitOut: "Host without racing",
  },
  series: {
    title: "Series",
    name: seriesName,
    columns: ["#", "Player", "Wins", "Points"],
    after: (/** @type {number} */ races) => `after ${counted(races, "race")}`,
    champion: "Champion",
    /** @param {string} name @param {boolean} isYou */
    crowned: (name, isYou) => (isYou ? "You are the champion!" : `${named(name)} is the champion!`),
    goOn: "Next race",
    again: "New series",
  },
  next: {
    title: "Next race",
    ready: "I'm ready",
    notReady: "Wait, not yet",
    rematch: "Rematch",
    start: "Start now",
    newDeal: "New deal",
    sameDeal: "Race this deal again",
    takeSeat: "Take a seat",
    joinIn: "Race too",
    /** @param {number} ready @param {number} racers @param {Settings} settings @param {boolean} isRematch */
    status(ready, racers, settings, isRematch) {
      if (racers < 2)
        return isRematch || settings.max_players === 1 ? "" : "Waiting for a friend to join";
      if (ready === racers && settings.auto_start)
        return "Waiting a moment for whoever dropped out";
      if (ready === racers) return "Waiting for the host to start";
      return isRematch && !ready
        ? ""
        : `${ready} of ${racers} ready${isRematch && settings.series.kind === "none" ? " for a rematch" : ""}`;
    },
  },
  chat: {
    title: "Chat",
    prompt: "Say something",
    send: "Send",
    empty: "Nothing said yet.",
    emotes: {
      "👋": "Wave",
      "👍": "Thumbs up",
      "😂": "Laugh",
      "😱": "Gasp",
      "🔥": "On fire",
      "👏": "Applaud",
    },
  },
  race: {
    standings: "Standings",
    time: "Time",
    timeLeft: "Ends in",
    score: "Score",
    cardsLeft: "Cards",
    streak: "Streak",
    links: "Links",
    deadEnd: "Dead end: no line of moves turns a card or finishes a run.",
    undo: (/** @type {number} */ penalty) => (penalty ? `Undo (+${penalty} s)` : "Undo"),
    hint: "Hint (this run then sets no record)",
    onlyUndo: "No moves left: undo, or resign",
    resign: "Resign",
    resignQuestion: {
      title: "Resign?",
      text: "You will be ranked by how far you got.",
      yes: "Yes, resign",
      no: "Keep playing",
    },
    end: "End the race",
    endQuestion: {
      title: "End the race?",
      text: "Everyone is ranked by how far they have got, and it sets no record.",
      yes: "End it now",
      no: "Let it run",
    },
    callOff: "Call it off",
    callOffQuestion: {
      title: "Call the race off?",
      text: "It ends now, sets no record, and does not count in the series.",
      yes: "Call it off now",
      no: "Let it run",
    },
    verdicts: {
      playing: "",
      won: "You cleared it!",
      stuck: "No moves left",
      resigned: "You resigned",
      timed_out: "Time's up",
      watching: "A race is on",
    },
    yourTurnSoon: "A rival has a head start. Your cards come in",
    othersGoOn: "The others are still racing.",
    nextRace: "You are watching this one.",
    watching: "You are watching.",
  },
  results: {
    /** @param {string[]} names @param {boolean} withYou */
    winners(names, withYou) {
      if (names.length > 1) return withYou ? "You share first place!" : "A tie for first place!";
      return withYou ? "You win!" : `${named(names[0])} wins!`;
    },
    podium: "Podium",
    columns: ["#", "Racer", "Result"],
    time: "Time",
    calledOff: "Called off",
    /** @param {boolean} isCalledOff */
    cutShort: (isCalledOff) =>
      `The host ended this race early, so it sets no record${isCalledOff ? " and counts in no series" : ""}.`,
    moves: (/** @type {number} */ count) => counted(count, "move"),
    photoFinish: "Photo finish!",
    /** @param {string} ahead @param {string} behind @param {number} ms */
    withinPing: (ahead, behind, ms) =>
      `${named(ahead)} and ${named(behind)} were ${(ms / 1000).toFixed(2)} s apart, less than the difference in their pings is worth.`,
    chart: "How the race went",
    plots: { tri_peaks: "Cards left over time", triple_scorpion: "Links over time" },
    replay: "Watch the replay",
    toLobby: "Lobby and rules",
  },
  analysis: {
    /** @param {number} n @param {string | null} card */
    slip: (n, card) =>
      `Move ${n} lost it: ${card ? `the ${card.replace("T", "10").replace(/.$/, (suit) => SYMBOLS[suit])}` : "a draw"} kept the win alive.`,
    stillAlive: "It could still have been won from here.",
    /** @param {import("../../js/src/protocol.js").Analysis} analysis */
    deal({ winnable, par, most_cards }) {
      if (winnable) return par ? `Par for this deal is ${par} moves.` : "This deal can be won.";
      if (winnable === null) return "The solver can't tell whether this deal can be won.";
      return `This deal can't be won${most_cards === null ? "" : `: at best ${counted(most_cards, "card")} can be cleared`}.`;
    },
    caveat: "The solver uses cards that you couldn't see.",
    playLine: (/** @type {number | null} */ par) =>
      par ? "Play the best line" : "Play a winning line",
    solver: "The solver",
  },
  replay: {
    title: "Replay",
    link: "Link to this replay",
    controls: "Playback",
    play: "Play",
    pause: "Pause",
    time: "Race time",
    speed: "Speed",
    speeds: { 1: "1×", 2: "2×", 4: "4×", 8: "8×" },
    move: (/** @type {number} */ n) => `Move ${n}`,
    raceIt: "Race this deal",
    back: "Back to the room",
    othersReady: (/** @type {number} */ count) => `${count} ready for the next race`,
    toStandings: "Back to the standings",
  },
  screen: {
    joinAt: (/** @type {string} */ address) => `Join at ${address}`,
  },
  preferences: {
    title: "Look and sound",
    sound: "Sounds",
    motion: "Animations",
    fourColours: "Four-colour deck",
    theme: "Theme",
    themes: { "": "Like this device", light: "Light", dark: "Dark" },
  },
  howToPlay: {
    title: "How to play",
  },
  trouble: troubleWords,
};
