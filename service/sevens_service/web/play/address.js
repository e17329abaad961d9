/** A game's address is its invitation. It holds the game's id, and never a token. */

/** @param {string} gameId */
export const addressOf = (gameId) => new URL(`#game=${gameId}`, location.href).href;

/** The game that this page's address names, if any. */
export const gameInAddress = () => new URLSearchParams(location.hash.slice(1)).get("game");
