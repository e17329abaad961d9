/** The page's addresses. They hold a game's id, and never a token. */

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
 * @param {string} gameId
 * @param {{hand?: number, move?: number, play?: 1}} [place] Where to start, and whether to play.
 */
export const replayAddressOf = (gameId, place) => address({ replay: gameId, ...place });

/** The fields of this page's address. */
export const addressFields = () => new URLSearchParams(location.hash.slice(1));
