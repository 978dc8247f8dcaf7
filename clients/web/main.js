import { homePage } from "./pages/home.js";
import { roomPage } from "./pages/room.js";
import { applyPreferences } from "./preferences.js";
import { startRouter } from "./router.js";

applyPreferences();
startRouter([
  [/^\/$/, homePage],
  [/^\/r\/([^/]+)$/, roomPage],
  [/^\/r\/([^/]+)\/screen$/, async (...all) => (await import("./pages/screen.js")).page(...all)],
  [/^\/replay\/([^/]+)$/, async (...all) => (await import("./pages/replay.js")).page(...all)],
  [/^\/c\/([^/]+)$/, async (...all) => (await import("./pages/challenge.js")).page(...all)],
  [/^\/daily\/([^/]+)$/, async (...all) => (await import("./pages/challenge.js")).daily(...all)],
  [/^\/me$/, async (visit) => (await import("./pages/profile.js")).page(visit)],
  [/^\/move$/, async (visit) => (await import("./pages/move.js")).page(visit)],
  [/^\/how-to-play$/, async (visit) => (await import("./pages/how_to_play.js")).page(visit)],
]);
