/**
 * A TypeScript client for the Sevens service, for Node and browsers.
 *
 *     const sevens = new Sevens(url);
 *     const game = await sevens.createGame({ seats: [{}, { bot: "expert" }], auto_deal: true });
 *     const finalView = await game.seat(0).run(bot);
 *
 * `sevens-client/generated` has the bare operations.
 */

export { randomKey } from "./checks.js";
export type { Cancellable, WebSocketLike, Writing } from "./sender.js";
export {
  Conflict,
  ConnectionFailed,
  Forbidden,
  InvalidRequest,
  NotFound,
  RateLimited,
  SevensError,
  Unauthorized,
  Unavailable,
} from "./errors.js";
export { type Bot, type DealOptions, Game, type MoveOptions } from "./game.js";
export type {
  ArchivedGame,
  Event as GameEvent,
  FinishedWebhook,
  ForkRequest,
  Game as GameView,
  Hint,
  LeaderboardEntry,
  NewGame,
  QuickMatchRequest,
  Record as GameRecord,
  Result,
  SeatChange,
  Stats,
  Tokens,
  Webhook,
} from "./generated/index.js";
export {
  type CreationResult,
  type LeaderboardOptions,
  type ListOptions,
  type MoveResult,
  type RecordResult,
  type ResultsOptions,
  Sevens,
  type SevensOptions,
} from "./sevens.js";
export { GameSocket } from "./socket.js";
