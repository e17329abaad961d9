/** What the browser keeps. A token goes nowhere else: never into an address. */

/**
 * @typedef {object} Attempt A request for a seat that has had no answer, to be sent again.
 * @property {string} key
 * @property {string | null} name
 */

/**
 * @typedef {object} SavedGame
 * @property {string} [seat] Your seat's token.
 * @property {string} [host] The host's, if you created the game.
 * @property {Attempt} [joining]
 * @property {boolean} [settled] It is over, with no rematch left to look for.
 * @property {number} [savedAt]
 */

const GAME = "sevens.game.";
const MAX_GAMES = 50;

/** Holds the values in memory where the browser refuses storage. */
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

/** The ids of the saved games: the unsettled first, and then the latest first. */
export function savedGameIds() {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {
    // The browser refuses storage, so `unsaved` has them all.
  }
  return [...keys]
    .filter((key) => key.startsWith(GAME))
    .map((key) => ({ id: key.slice(GAME.length), settled: false, savedAt: 0, ...read(key) }))
    .sort((a, b) => a.settled - b.settled || b.savedAt - a.savedAt)
    .map(({ id }) => id);
}

/**
 * @param {string} gameId
 * @returns {SavedGame}
 */
export const savedGame = (gameId) => read(GAME + gameId) ?? {};

/**
 * @param {string} gameId
 * @param {SavedGame} changes Merged into what is saved.
 */
export function saveGame(gameId, changes) {
  write(GAME + gameId, { ...savedGame(gameId), ...changes, savedAt: Date.now() });
  const others = savedGameIds().filter((id) => id !== gameId);
  others.slice(MAX_GAMES - 1).forEach(forgetGame);
}

/** @param {string} gameId */
export const forgetGame = (gameId) => write(GAME + gameId, null);

/**
 * Kept only while the tab is, so that a visit next week does not join a queue unasked.
 * @returns {Attempt | null}
 */
export const savedQuickMatch = () => read("sevens.quick-match", "sessionStorage");

/** @param {Attempt | null} attempt */
export const saveQuickMatch = (attempt) => write("sevens.quick-match", attempt, "sessionStorage");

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
