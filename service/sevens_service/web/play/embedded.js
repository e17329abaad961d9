/** The frame's side of `<sevens-table>`: takes the element's settings, and sends it the news. */

import { isNoSuchGame } from "../client/sevens.js";
import { keepInMemory, savedGame, saveSeat } from "../client/storage.js";
import { SevensError } from "../generated/client.js";
import { chooseLanguage } from "../texts/texts.js";
import { html } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { showScreen } from "../ui/screens.js";
import { page } from "./page.js";
import { isSamePosition, isYourTurn } from "./situation.js";
import { visitGame } from "./visit.js";

/** @import { Game } from "../client/types.js" */

/**
 * @typedef {object} Settings
 * @property {number} choice It changes when the page chooses another game or token.
 * @property {string} gameId
 * @property {string} token
 * @property {string[]} actions
 * @property {string} lang
 * @property {string} messages JSON.
 * @property {[string, string][]} style Custom properties, and their values.
 */

/** @type {Settings | undefined} */
let settings;
let parentOrigin = "";
let gameId = "";
/** The last view that the page was told of. @type {Game | undefined} */
let told;
let visit = new AbortController();

export function runEmbedded() {
  keepInMemory();
  page.isEmbedded = true;
  document.documentElement.classList.add("embedded");
  page.allows = (action) => Boolean(settings?.actions.includes(action));
  page.onShown = tellOf;
  page.onFailure = (error) => {
    const { code, detail } =
      error instanceof SevensError ? error : { code: "", detail: `${error}` };
    send("error", {
      code: isNoSuchGame(error) ? "game_not_found" : code || "internal_error",
      detail,
    });
  };
  page.goToRematch = (id) => {
    [gameId, told] = [id, undefined];
    send("rematch", { game_id: id, token: savedGame(id).seat ?? null });
    show();
  };

  // One at a time, since a language takes a while to load.
  let applied = Promise.resolve();
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || typeof data?.choice !== "number") return;
    parentOrigin = origin;
    applied = applied.then(() => apply(data)).catch(reportError);
  });
  // The content security policy has decided who the parent may be, and this tells it nothing.
  parent.postMessage({ type: "greeting" }, "*");
}

/** @param {Settings} next */
async function apply(next) {
  for (const [name, value] of next.style) document.documentElement.style.setProperty(name, value);
  /** @param {keyof Settings} name */
  const differs = (name) => String(settings?.[name]) !== String(next[name]);
  const isOtherGame = differs("choice");
  if (!isOtherGame && !differs("actions") && !differs("lang") && !differs("messages")) return;

  visit.abort();
  await chooseLanguage(next.lang ? [next.lang] : navigator.languages, JSON.parse(next.messages));
  settings = next;
  if (isOtherGame) {
    [gameId, told] = [next.gameId, undefined];
    keepInMemory();
    if (next.token) saveSeat(gameId, next.token);
  }
  show();
}

function show() {
  visit.abort();
  visit = new AbortController();
  notify(""); // It was about another game, or in another language.
  if (gameId) visitGame(gameId, visit.signal);
  else showScreen(html("div"));
}

/** @param {Game} game */
function tellOf(game) {
  const before = told;
  if (game.id !== gameId || JSON.stringify(game) === JSON.stringify(before)) return;
  told = game;
  send(before ? "change" : "ready", game);
  const wasYourTurn = before && isYourTurn(before) && isSamePosition(before, game);
  if (isYourTurn(game) && !wasYourTurn) send("turn", game);
  if (game.status === "finished" && before?.status !== "finished") send("finished", game);
}

/**
 * @param {string} type
 * @param {object} detail
 */
function send(type, detail) {
  parent.postMessage({ type, detail, choice: settings?.choice }, parentOrigin);
}
