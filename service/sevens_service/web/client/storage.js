/** What the browser keeps. A token goes nowhere else: never into an address. */

/** @typedef {{seat?: string, host?: string}} Tokens */

const GAME = "sevens.game.";
const MOST_GAMES = 50;

/** Stands in for a browser that refuses storage, until the page is closed. */
const unsaved = new Map();

/**
 * @param {string} key
 * @param {"localStorage" | "sessionStorage"} [area]
 */
function read(key, area = "localStorage") {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(window[area].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {"localStorage" | "sessionStorage"} [area]
 */
function write(key, value, area = "localStorage") {
  try {
    if (value === null) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/** The games that this browser has tokens for, the latest first. */
function savedGames() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(GAME));
    keys.sort((a, b) => read(b)?.savedAt - read(a)?.savedAt);
    return keys.map((key) => key.slice(GAME.length));
  } catch {
    return [];
  }
}

/**
 * @param {string} gameId
 * @returns {Tokens}
 */
export const tokensFor = (gameId) => read(GAME + gameId) ?? {};

/**
 * @param {string} gameId
 * @param {Tokens} tokens These replace the same kinds, and no other.
 */
export function saveTokens(gameId, tokens) {
  write(GAME + gameId, { ...tokensFor(gameId), ...tokens, savedAt: Date.now() });
  savedGames().slice(MOST_GAMES).forEach(forgetGame);
}

/** @param {string} gameId */
export const forgetGame = (gameId) => write(GAME + gameId, null);

/** The game that this browser last took a seat at, if it still has one. */
export const latestGame = () => savedGames().find((gameId) => tokensFor(gameId).seat);

/** @returns {string | null} */
export const savedName = () => read("sevens.name");

/** @param {string | null} name */
export const saveName = (name) => write("sevens.name", name);

/**
 * The key opens more than one game, so it is kept only while the tab is.
 * @returns {string | null}
 */
export const savedApiKey = () => read("sevens.api-key", "sessionStorage");

/** @param {string | null} key */
export const saveApiKey = (key) => write("sevens.api-key", key, "sessionStorage");
