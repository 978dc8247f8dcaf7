import { isMisplaced } from "./address.js";
import { guardAccess } from "./pages/access.js";
import { homePage } from "./pages/home/home.js";
import { applyPreferences } from "./preferences.js";
import { startRouter } from "./router.js";

/**
 * A page's module runs when the page is first opened. The bundle holds them all, so that a tab needs
 * no more code from a server that has since been upgraded.
 * @type {(module: () => Promise<any>, name?: string) => import("./router.js").Page}
 */
const later =
  (module, name = "page") =>
  async (...all) =>
    (await module())[name](...all);

applyPreferences();
guardAccess();
/** @type {[RegExp, import("./router.js").Page][]} */
const ROUTES = [
  [/^\/$/, homePage],
  [/^\/r\/([^/]+)$/, later(() => import("./pages/room.js"), "roomPage")],
  [/^\/r\/([^/]+)\/screen$/, later(() => import("./pages/big_screen.js"))],
  [/^\/r\/([^/]+)\/races$/, later(() => import("./pages/races.js"))],
  [/^\/r\/([^/]+)\/table$/, later(() => import("./pages/table.js"))],
  [/^\/replay\/([^/]+)$/, later(() => import("./pages/replay.js"))],
  [/^\/c\/([^/]+)$/, later(() => import("./pages/challenge.js"))],
  [/^\/daily\/([^/]+)$/, later(() => import("./pages/challenge.js"), "daily")],
  [/^\/events\/new$/, later(() => import("./pages/event/plan.js"))],
  [/^\/e\/([^/]+)$/, later(() => import("./pages/event/event.js"))],
  [/^\/e\/([^/]+)\/screen$/, later(() => import("./pages/event/screen.js"))],
  [/^\/seed(?:\/([^/]*))?$/, later(() => import("./pages/seed.js"))],
  [/^\/ratings\/([^/]+)$/, later(() => import("./pages/ratings.js"))],
  [/^\/me$/, later(() => import("./pages/profile/profile.js"))],
  [/^\/move$/, later(() => import("./pages/sign_in.js"))],
  [/^\/install$/, later(() => import("./pages/install.js"))],
  [/^\/how-to-play$/, later(() => import("./pages/how_to_play.js"))],
];
const flags = document.documentElement.dataset;
if (isMisplaced()) flags.notLoaded = "";
else if (!("tooOld" in flags)) startRouter(ROUTES);
