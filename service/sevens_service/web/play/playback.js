/** Shows frames one by one, at a pace that a person can follow. */

import { sleep } from "../client/sleep.js";
import { framesBetween } from "./frames.js";

/** @import { Game, GameEvent } from "../client/types.js" */
/** @import { Frame } from "./frames.js" */

const MOVE_MS = 700;
const RESULT_MS = 4000;
/** The most that the table may run behind the game. */
const MAX_LAG_MS = 12_000;
/** The turn clock runs during playback, so playback takes at most this share of a turn. */
const SHARE_OF_TURN = 0.2;

export class Playback {
  /** @type {(Frame & {pause: number})[]} */
  #queue = [];
  /** @type {Game | undefined} */
  #latest;
  #shownAt = 0;
  #show;
  #signal;

  /**
   * @param {(frame: Frame) => void} show
   * @param {AbortSignal} signal
   */
  constructor(show, signal) {
    this.#show = show;
    this.#signal = signal;
  }

  /**
   * @param {Game} game
   * @param {GameEvent[]} events
   */
  add(game, events) {
    const wasIdle = !this.#queue.length;
    const frames = framesBetween(this.#latest, events, game);
    this.#latest = game;
    this.#queue.push(...frames.map((frame) => ({ ...frame, pause: pauseBefore(frame) })));

    const lag = this.#queue.reduce((sum, frame) => sum + frame.pause, 0);
    const turn = 1000 * (game.turn_seconds ?? Infinity);
    const allowed = Math.min(MAX_LAG_MS, SHARE_OF_TURN * turn);
    if (lag > allowed) for (const frame of this.#queue) frame.pause *= allowed / lag;
    if (wasIdle) this.#run();
  }

  async #run() {
    while (this.#queue.length) {
      const frame = this.#queue[0];
      const left = this.#shownAt + frame.pause - performance.now();
      if (left > 0 && !document.hidden) await sleep(left, this.#signal);
      if (this.#signal.aborted) return;
      this.#queue.shift();
      this.#shownAt = performance.now();
      this.#show(frame);
    }
  }
}

/**
 * How long the frame before this one stays in sight.
 * @param {Frame} frame
 */
function pauseBefore({ game, event }) {
  switch (event?.type) {
    case "played":
    case "passed": {
      const automatic = event.timed_out || (game.auto_pass && !event.card);
      return event.seat === game.you && !automatic ? 0 : MOVE_MS;
    }
    case "hand_ended":
      return 1.5 * MOVE_MS;
    case "dealt": {
      const others = game.seats.some((seat) => !seat.bot && seat.seat !== game.you);
      return game.last_hand && (others || game.auto_deal) ? RESULT_MS : 0;
    }
    default:
      return 0;
  }
}
