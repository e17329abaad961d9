/** The requests behind the table's buttons. Each shows a notice if it fails, and never rejects. */

import { eventsBetween, handleOn, isProblem } from "../client/sevens.js";
import { savedGame, saveGame, saveName } from "../client/storage.js";
import { t } from "../texts/texts.js";
import { clearRefusal, notify, refuse, report } from "../ui/notices.js";
import { cancelUndoable, unlessUndone } from "../ui/undo.js";
import { seatName } from "../ui/words.js";
import { takeSeat } from "./joining.js";
import { page } from "./page.js";
import { chainFrom, claimChain, claimRematch } from "./rematches.js";
import { isSamePosition } from "./situation.js";

/** @import { BotName, Game, Seat, SeatChange } from "../client/types.js" */
/** @import { Visit } from "./visit.js" */

/** For a request that the player has decided on, and that must outlast their leaving the page. */
const UNTIL_ANSWERED = new AbortController().signal;

export class Actions {
  #visit;
  #whileHere;

  /** @param {Visit} visit */
  constructor(visit) {
    this.#visit = visit;
    this.#whileHere = { signal: visit.signal };
  }

  get isHost() {
    return Boolean(savedGame(this.#visit.id).host);
  }

  /** The latest view, which may be ahead of the one on the screen. */
  get #game() {
    return /** @type {Game} */ (this.#visit.follower.game);
  }

  get #seat() {
    return handleOn(this.#visit.id, this.#visit.token);
  }

  /** A handle with the host's token. Its answers hold every hand, so they are never shown. */
  get #host() {
    return handleOn(this.#visit.id, savedGame(this.#visit.id).host);
  }

  /** The handle for what the host may do at any time, and a seat only after `patience_seconds`. */
  get #hostOrSeat() {
    return this.isHost ? this.#host : this.#seat;
  }

  // Playing

  /**
   * @param {string} move A card, or `pass`.
   * @param {Game} seen
   * @returns {Promise<boolean>} Whether it was made.
   */
  move(move, seen) {
    return this.#writeWhile(
      (game) => isSamePosition(game, seen),
      (expectedVersion) =>
        this.#visit.follower.send((via, key) => via.move(move, { ...key, expectedVersion })),
      { tooLate: t("notice.moveTooLate"), move },
    );
  }

  /**
   * Deals. If another seat dealt first, that is as good, so no notice is shown.
   * @param {Game} seen
   */
  deal(seen) {
    return this.#writeWhile(
      (game) => isSamePosition(game, seen),
      (expectedVersion) =>
        this.#visit.follower.send((via, key) => via.deal(undefined, { ...key, expectedVersion })),
    );
  }

  /**
   * @param {"drop" | BotName} openSeats
   * @param {Game} seen
   */
  dealWithout(openSeats, seen) {
    return this.#writeWhile(
      (game) => isSamePosition(game, seen),
      (expectedVersion) =>
        this.#hostOrSeat.deal(undefined, { openSeats, expectedVersion, ...this.#whileHere }),
    );
  }

  /** What `expert` would play, unless the turn has passed meanwhile. */
  async hint() {
    const seen = this.#game;
    let move = "";
    await this.#try(async () => ({ move } = await this.#seat.hint(this.#whileHere)));
    return isSamePosition(this.#game, seen) ? move : "";
  }

  // Your seat

  /** @param {string | null} name */
  async join(name) {
    saveName(name);
    notify(""); // It may say that the player is watching.
    await this.#try(() => takeSeat(this.#visit.id, name, this.#visit.signal));
    this.#visit.checkToken();
  }

  /** @param {boolean} away */
  setAway(away) {
    return this.#try(() => this.#seat.updateSeat(this.#game.you ?? 0, { away }, this.#whileHere));
  }

  resign() {
    cancelUndoable();
    return this.#try(() => this.#seat.resign(this.#whileHere));
  }

  /** @param {BotName | null} bot Who is to take over. Null opens the seat. */
  async leave(bot) {
    if (!(await unlessUndone("undo.leave", this.#visit.signal))) return;
    // A hand may have been dealt meanwhile, and then the seat cannot be opened.
    bot ??= this.#game.status === "playing" ? "heuristic" : null;
    await this.#giveUpSeat(bot ? { bot, name: null } : { open: true });
  }

  /** Nothing is lost by this, since the queue can be joined again. */
  async leaveQueue() {
    if (!(await this.#giveUpSeat({ open: true })) || page.isEmbedded) return;
    location.replace("#");
  }

  /** @param {SeatChange} successor */
  #giveUpSeat(successor) {
    const visit = this.#visit;
    return (visit.leaving = this.#try(async () =>
      visit.afterLeaving(await this.#seat.updateSeat(this.#game.you ?? 0, successor)),
    ));
  }

  // Other seats

  /**
   * As the host, opens a seat or gives it to a bot, unless someone else has come to it.
   * @param {Seat} seen
   * @param {SeatChange} successor
   */
  changeSeat(seen, successor) {
    const { seat, name, bot, open } = seen;
    return this.#writeWhile(
      ({ status, seats: { [seat]: now } }) =>
        status !== "playing" && now?.name === name && now.bot === bot && now.open === open,
      (expected_version) =>
        this.#host.updateSeat(seat, { ...successor, expected_version }, this.#whileHere),
      { tooLate: t("notice.seatTooLate", { seat: seat + 1 }) },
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
      (expected_version) =>
        this.#hostOrSeat.updateSeat(seat, { away: true, expected_version }, this.#whileHere),
      { tooLate: t("notice.coverTooLate", { name: seatName(seen, seat) }) },
    );
  }

  /**
   * Whether the seat on turn let its last turn run out, and has done nothing since.
   * @param {Game} seen
   */
  async hasMissedLastTurn({ version, seats, turn }) {
    const after = Math.max(version - 4 * seats.length, 0);
    const events = eventsBetween(this.#seat, after, version, this.#visit.signal).catch(() => []);
    return Boolean((await events).findLast(({ seat }) => seat === turn)?.timed_out);
  }

  // The rematch

  /** Calls the rematch, unless someone has. Goes to the latest one, if it has a seat for us. */
  async joinRematch() {
    const { id, signal } = this.#visit;
    let hasSeat = false;
    cancelUndoable();
    await this.#try(async () => {
      await claimRematch(id, signal);
      const chain = await chainFrom(await this.#seat.view({ signal }), signal);
      hasSeat = await claimChain(chain.slice(1), signal);
      if (hasSeat) page.goToRematch(chain[chain.length - 1].id);
      else this.#visit.loseRematchSeat();
    });
    return hasSeat;
  }

  /**
   * Opens your reserved seat in a rematch, so that the others need not wait.
   * @param {Game} rematch
   */
  async declineRematch(rematch) {
    if (!(await unlessUndone("undo.decline", this.#visit.signal))) return;
    await this.#try(async () => {
      let { id } = this.#game;
      if (this.#game.next_game_id !== rematch.id) {
        const earlier = (await chainFrom(this.#game, UNTIL_ANSWERED)).slice(0, -1);
        await claimChain(earlier, UNTIL_ANSWERED);
        ({ id } = earlier[earlier.length - 1]);
      }
      await handleOn(id, savedGame(id).seat).declineRematch();
      // The front page cannot look into a private rematch to see that it was declined.
      if (rematch.private) saveGame(id, { settled: true });
      this.#visit.loseRematchSeat();
    });
  }

  // Sending

  /**
   * Sends a write with `expected_version`, so that it does no harm however late it arrives. After
   * a `stale_version` it is sent again, for as long as `isStillWanted` holds.
   * @param {(game: Game) => boolean} isStillWanted
   * @param {(expectedVersion: number) => Promise<unknown>} write
   * @param {{tooLate?: string, move?: string}} [about] What to say if it is no longer wanted.
   */
  async #writeWhile(isStillWanted, write, { tooLate, move } = {}) {
    while (isStillWanted(this.#game)) {
      try {
        await write(this.#game.version);
        clearRefusal();
        return true;
      } catch (error) {
        if (!isProblem(error, "stale_version")) return this.#fail(error, move);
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

  /**
   * @param {unknown} error
   * @param {string} [move]
   */
  #fail(error, move) {
    if (!this.#visit.signal.aborted) report(error, move);
    return false;
  }
}
