/** The requests behind the table's buttons. Each shows a notice if it fails, and never rejects. */

import { Caller } from "../client/api.js";
import { isProblem } from "../client/http.js";
import { savedGame, saveName } from "../client/storage.js";
import { clearRefusal, notify, refuse, report } from "../ui/notices.js";
import { NO_SEAT_IN_REMATCH, seatName } from "../ui/words.js";
import { addressOf } from "./address.js";
import { takeSeat } from "./joining.js";
import { chainFrom, claimChain, claimRematch } from "./rematches.js";
import { isSamePosition } from "./situation.js";

/** @import { Game, Occupant, Seat } from "../client/types.js" */
/** @import { Visit } from "./visit.js" */

export class Actions {
  #visit;

  /** @param {Visit} visit */
  constructor(visit) {
    this.#visit = visit;
  }

  get isHost() {
    return Boolean(savedGame(this.#visit.id).host);
  }

  /** The latest view, which may be ahead of the one on the screen. */
  get #game() {
    return /** @type {Game} */ (this.#visit.follower.game);
  }

  /** A caller with the host's token. Its answers hold every hand, so they are never shown. */
  get #host() {
    const { id, signal } = this.#visit;
    return new Caller(id, savedGame(id).host, signal);
  }

  /** The caller for what the host may do at any time, and a seat only after `patience_seconds`. */
  get #hostOrSeat() {
    return this.isHost ? this.#host : this.#visit.caller;
  }

  // Playing

  /**
   * @param {string} move A card, or `pass`.
   * @param {Game} seen
   * @returns {Promise<boolean>} Whether it was made.
   */
  move(move, seen) {
    const { follower } = this.#visit;
    return this.#writeWhile(
      (game) => isSamePosition(game, seen),
      (guard) =>
        move === "pass"
          ? follower.send("pass", guard)
          : follower.send("play", { card: move, ...guard }),
      "The table changed before your move arrived. Have another look.",
    );
  }

  /**
   * Deals. If another seat dealt first, that is as good, so no notice is shown.
   * @param {Game} seen
   */
  deal(seen) {
    return this.#writeWhile(
      (game) => isSamePosition(game, seen),
      (guard) => this.#visit.follower.send("deal", guard),
    );
  }

  /**
   * @param {string} open_seats `drop`, or the bot to put in them.
   * @param {Game} seen
   */
  dealWithout(open_seats, seen) {
    return this.#writeWhile(
      (game) => isSamePosition(game, seen),
      (guard) => this.#hostOrSeat.act("deal", { open_seats, ...guard }),
    );
  }

  /** What `expert` would play, unless the turn has passed meanwhile. */
  async hint() {
    const seen = this.#game;
    let move = "";
    await this.#try(async () => ({ move } = await this.#visit.caller.getHint()));
    return isSamePosition(this.#game, seen) ? move : "";
  }

  // Your seat

  /** @param {string | null} name */
  async join(name) {
    saveName(name);
    await this.#try(() => takeSeat(this.#visit.id, name, this.#visit.signal));
    this.#visit.checkToken();
  }

  /** @param {boolean} away */
  setAway(away) {
    return this.#try(() => this.#visit.caller.updateSeat(this.#game.you ?? 0, { away }));
  }

  /** @param {Partial<Occupant>} successor */
  async leave(successor) {
    const visit = this.#visit;
    visit.isLeaving = true;
    const left = await this.#try(() =>
      visit.caller.updateSeat(this.#game.you ?? 0, { ...successor, name: null }),
    );
    if (left) visit.giveUpToken();
    visit.isLeaving = false;
  }

  // Other seats

  /**
   * As the host, opens a seat or gives it to a bot, unless someone else has come to it.
   * @param {Seat} seen
   * @param {Partial<Occupant>} successor
   */
  changeSeat(seen, successor) {
    const { seat, name, bot, open } = seen;
    return this.#writeWhile(
      ({ status, seats: { [seat]: now } }) =>
        status !== "playing" && now?.name === name && now.bot === bot && now.open === open,
      (guard) => this.#host.updateSeat(seat, { ...successor, ...guard }),
      `Seat ${seat + 1} changed before your request arrived. Have another look.`,
    );
  }

  /**
   * Has a bot play for the seat on turn, unless it has moved since.
   * @param {Game} seen
   */
  cover(seen) {
    const seat = seen.turn ?? 0;
    return this.#writeWhile(
      (game) => isSamePosition(game, seen),
      (guard) => this.#hostOrSeat.updateSeat(seat, { away: true, ...guard }),
      `${seatName(seen, seat)} has moved, so nothing was changed.`,
    );
  }

  // The rematch

  /** Calls the rematch, unless someone has, and goes to the latest one. */
  joinRematch() {
    const { id, caller, signal } = this.#visit;
    return this.#try(async () => {
      await claimRematch(id, signal);
      const chain = await chainFrom(await caller.getGame(), signal);
      if (!(await claimChain(chain.slice(1), signal))) notify(NO_SEAT_IN_REMATCH);
      location.assign(addressOf(chain[chain.length - 1].id));
    });
  }

  /** Opens your reserved seat in the latest rematch, so that the others need not wait. */
  declineRematch() {
    const { caller, signal } = this.#visit;
    return this.#try(async () => {
      const earlier = (await chainFrom(await caller.getGame(), signal)).slice(0, -1);
      await claimChain(earlier, signal);
      const { id } = earlier[earlier.length - 1];
      await new Caller(id, savedGame(id).seat, signal).declineRematch();
    });
  }

  // Sending

  /**
   * Sends a write with `expected_version`, so that it does no harm however late it arrives. After
   * a `stale_version` it is sent again, for as long as `isStillWanted` holds.
   * @param {(game: Game) => boolean} isStillWanted
   * @param {(guard: {expected_version: number}) => Promise<unknown>} write
   * @param {string} [tooLate] What to say if it is no longer wanted.
   */
  async #writeWhile(isStillWanted, write, tooLate) {
    while (isStillWanted(this.#game)) {
      try {
        await write({ expected_version: this.#game.version });
        clearRefusal();
        return true;
      } catch (error) {
        if (!isProblem(error, "stale_version")) return this.#fail(error);
        if (!(await this.#try(() => this.#visit.follower.refresh()))) return false;
      }
    }
    if (tooLate) refuse(tooLate);
    return false;
  }

  /** @param {() => Promise<unknown>} request */
  async #try(request) {
    try {
      await request();
      clearRefusal();
      return true;
    } catch (error) {
      return this.#fail(error);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    if (!this.#visit.signal.aborted) report(error);
    return false;
  }
}
