/** The page's addresses. Only a seat link holds a token, and only until it is opened. */

/** @param {Record<string, string | number>} fields */
function address(fields) {
  const url = new URL(location.href);
  url.hash = String(new URLSearchParams(Object.entries(fields).map(([k, v]) => [k, String(v)])));
  return url.href;
}

/**
 * A game's address is also its invitation.
 * @param {string} gameId
 */
export const addressOf = (gameId) => address({ game: gameId });

/**
 * The link that opens a game in one seat.
 * @param {string} gameId
 * @param {string} token
 */
export const seatLinkOf = (gameId, token) => address({ game: gameId, token });

/**
 * @param {string} gameId
 * @param {{hand?: number, move?: number, play?: 1}} [place] Where to start, and whether to play.
 */
export const replayAddressOf = (gameId, place) => address({ replay: gameId, ...place });

/** The fields of this page's address. */
export const addressFields = () => new URLSearchParams(location.hash.slice(1));
