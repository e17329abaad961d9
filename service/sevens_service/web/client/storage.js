/** What the browser keeps. */

/**
 * @typedef {object} Attempt A request for a seat that has had no answer, to be sent again.
 * @property {string} key
 * @property {string | null} name
 */

/** @typedef {{seat: number | null, version: number}} Place Where you sat, as of a version. */

/**
 * @typedef {object} SavedGame
 * @property {string} [seat] Your seat's token.
 * @property {string} [host] The host's, if you created the game.
 * @property {Place} [place]
 * @property {boolean} [readAsSpectator] It has presence, and a spectator may read it.
 * @property {Attempt} [joining]
 * @property {boolean} [queued] You came to it by quick match.
 * @property {boolean} [sawResult]
 * @property {boolean} [settled] It is over, with no rematch left to look for.
 * @property {number} [savedAt]
 */

/** @typedef {"localStorage" | "sessionStorage"} Area */

const GAME = "sevens.game.";
const MAX_GAMES = 50;

/** Holds the values where the browser refuses storage, or it is not to be used. */
const inMemory = { localStorage: new Map(), sessionStorage: new Map() };
let usesBrowser = true;

/** From now on, nothing is read from the browser or written to it. Forgets all that is held. */
export function keepInMemory() {
  usesBrowser = false;
  for (const values of Object.values(inMemory)) values.clear();
}

/**
 * @param {string} key
 * @param {Area} [area]
 */
function read(key, area = "localStorage") {
  if (inMemory[area].has(key) || !usesBrowser) return inMemory[area].get(key) ?? null;
  try {
    return JSON.parse(window[area].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {Area} [area]
 */
function write(key, value, area = "localStorage") {
  inMemory[area].set(key, value);
  if (!usesBrowser) return;
  try {
    if (value === null) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
    inMemory[area].delete(key);
  } catch {
    // It stays in memory.
  }
}

/** The ids of the saved games: the unsettled first, and then the latest first. */
export function savedGameIds() {
  const keys = new Set(inMemory.localStorage.keys());
  try {
    if (usesBrowser) for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {
    // The browser refuses storage, so they are all in memory.
  }
  return [...keys]
    .filter((key) => key.startsWith(GAME) && read(key))
    .map((key) => ({ id: key.slice(GAME.length), settled: false, savedAt: 0, ...read(key) }))
    .sort((a, b) => a.settled - b.settled || b.savedAt - a.savedAt)
    .map(({ id }) => id);
}

/**
 * A second seat at one game is its tab's alone, so that it does not replace the first.
 * @param {string} gameId
 * @returns {Area}
 */
const areaOf = (gameId) =>
  read(GAME + gameId, "sessionStorage") ? "sessionStorage" : "localStorage";

/**
 * @param {string} gameId
 * @returns {SavedGame}
 */
export const savedGame = (gameId) => read(GAME + gameId, areaOf(gameId)) ?? {};

/**
 * @param {string} gameId
 * @param {SavedGame} changes Merged into what is saved.
 */
export function saveGame(gameId, changes) {
  write(GAME + gameId, { savedAt: Date.now(), ...savedGame(gameId), ...changes }, areaOf(gameId));
  const others = savedGameIds().filter((id) => id !== gameId);
  others.slice(MAX_GAMES - 1).forEach(forgetGame);
}

/**
 * Saves a seat's token, without losing that of another seat at the same game.
 * @param {string} gameId
 * @param {string} token
 */
export function saveSeat(gameId, token) {
  if (savedGame(gameId).seat === token) return;
  write(GAME + gameId, null, "sessionStorage");
  const { seat } = savedGame(gameId);
  if (!seat) saveGame(gameId, { seat: token, place: undefined, savedAt: Date.now() });
  else if (seat !== token) write(GAME + gameId, { seat: token }, "sessionStorage");
}

/**
 * Forgets a token that the server has refused, wherever it is saved.
 * @param {string} gameId
 * @param {string | undefined} token
 */
export function forgetSeat(gameId, token) {
  const [key, own] = [GAME + gameId, read(GAME + gameId, "sessionStorage")?.seat];
  if (read(key)?.seat === token) write(key, { ...read(key), seat: undefined, place: undefined });
  write(key, null, "sessionStorage");
  if (own && own !== token) saveSeat(gameId, own);
}

/** @param {string} gameId */
export function forgetGame(gameId) {
  write(GAME + gameId, null);
  write(GAME + gameId, null, "sessionStorage");
}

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
