export const homeWords = {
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
};
