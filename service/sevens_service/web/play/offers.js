/** What the table offers a player: only what both the page and the game's options allow. */

import { page } from "./page.js";
import { areYouAway, haveYouResigned, isAgainstBots, openSeats } from "./situation.js";

/** @import { Game } from "../client/types.js" */

/** @param {Game} game */
const areYouPlaying = (game) =>
  game.you !== null && game.status !== "finished" && !haveYouResigned(game);

/** @param {Game} game */
export const mayLeave = (game) =>
  page.allows("leave") && areYouPlaying(game) && (!game.ranked || game.status === "waiting");

/** @param {Game} game */
export const mayResign = (game) =>
  page.allows("resign") && areYouPlaying(game) && game.status !== "waiting";

/** @param {Game} game */
export const mayComeBack = (game) => areYouAway(game) && !game.ranked;

/**
 * An app chooses for itself. Otherwise there are no hints against people.
 * @param {Game} game
 */
export const mayHaveHints = (game) =>
  page.allows("hint") && !game.ranked && (page.isEmbedded || isAgainstBots(game));

/**
 * Whether the game's link lets anyone watch, and take an open seat.
 * @param {Game} game
 */
export const mayInvite = (game) => !page.isEmbedded && !game.private && !game.ranked;

/** @param {Game} game */
export const mayJoin = (game) => mayInvite(game) && game.you === null && openSeats(game) > 0;

/** @param {Game} game */
export const mayChangeDevice = (game) => !page.isEmbedded && game.you !== null;
