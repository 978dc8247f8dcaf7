export const homeWords = {
  home: {
    title: ["Same cards.", "Same clock."],
    pitch: "Race your friends at solitaire. Send a link and play: no account, nothing to install.",
    raceAFriend: "Race a friend",
    playSolo: "Play solo",
    challenge: "Challenge a friend",
    daily: "Daily deal",
    planEvent: "Plan an event",
    code: "Room code",
    join: "Join",
  },
  quick: {
    race: "Quick race",
    home: "Home",
    gone: {
      title: "That quick race is over",
      text: "Its room has closed. If you raced in it, your result is on your page.",
    },
  },
};
