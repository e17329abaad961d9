/** Keeps the table up to date with a game. A `Visit` lasts until the player's token changes. */

import { Follower } from "../client/follow.js";
import { isNoSuchGame, isProblem } from "../client/sevens.js";
import { forgetGame, forgetSeat, savedGame } from "../client/storage.js";
import { t } from "../texts/texts.js";
import { notify, report } from "../ui/notices.js";
import { showDeadEnd, showFailure } from "../ui/screens.js";
import { Table } from "../ui/table.js";
import { Actions } from "./actions.js";
import { page } from "./page.js";
import { notePlace } from "./places.js";
import { Playback } from "./playback.js";
import { followRematches } from "./rematches.js";
import { areYouAway, isAgainstBots, peopleIn } from "./situation.js";
import { noteIfOver, recoverSeat } from "./your-games.js";

/** @import { Game, GameEvent } from "../client/types.js" */
/** @import { Frame } from "./frames.js" */

const NEW_TOKEN = "new token";
/** After so many of a player's turns in a row have run out, the others stop waiting for them. */
const TIMEOUTS_TO_STEP_AWAY = 2;

/**
 * Shows a game until `signal` aborts.
 * @param {string} gameId
 * @param {AbortSignal} signal
 * @param {string} [linked] The token, if it came in a seat link.
 */
export async function visitGame(gameId, signal, linked) {
  if (!page.isEmbedded) {
    await recoverSeat(gameId, signal).catch((error) => signal.aborted || report(error));
  }
  // Taking or losing a seat changes the token, and with it all that may be seen.
  while (!signal.aborted && (await new Visit(gameId, signal, linked).run()) === NEW_TOKEN);
}

export class Visit {
  id;
  token;
  signal;
  follower = /** @type {Follower} */ ({});
  /** The player's own request to give up the seat, which is why the token may be refused. */
  leaving = Promise.resolve(false);
  #isFromLink;
  #actions;
  #table;
  #playback;
  #over = new AbortController();
  #timeouts = 0;
  /** @type {Game | undefined} */
  #rematch;
  #hasRematchSeat = true;

  /**
   * @param {string} gameId
   * @param {AbortSignal} signal
   * @param {string} [linked]
   */
  constructor(gameId, signal, linked) {
    this.id = gameId;
    this.signal = AbortSignal.any([signal, this.#over.signal]);
    this.token = savedGame(gameId).seat;
    this.#isFromLink = this.token === linked;
    this.#actions = new Actions(this);
    this.#table = new Table(this.#actions, this.signal);
    this.#playback = new Playback((frame) => this.#show(frame), this.signal);
  }

  /** Resolves with the reason that the visit is over. */
  run() {
    addEventListener("storage", () => this.checkToken(), { signal: this.signal });
    this.#follow().catch((error) => this.#cannotFollow(error));
    return new Promise((resolve) => (this.signal.onabort = () => resolve(this.signal.reason)));
  }

  /** Starts again if this tab or another has taken a seat, or left one. */
  checkToken() {
    if (savedGame(this.id).seat !== this.token) this.#over.abort(NEW_TOKEN);
  }

  /**
   * The player has given up the seat, and goes on as a spectator where there can be one.
   * @param {Game} game
   */
  afterLeaving(game) {
    forgetSeat(this.id, this.token);
    if (this.signal.aborted) return;
    page.onShown(game);
    this.#over.abort(game.private ? undefined : NEW_TOKEN);
    if (game.private) showDeadEnd(t("failure.left"), t("failure.private.why"));
    else notify(t("notice.left"));
  }

  /** The server has said that the player has no seat in the rematch. */
  loseRematchSeat() {
    this.#hasRematchSeat = false;
    if (this.#rematch) this.#showRematch(this.#rematch);
  }

  async #follow() {
    this.follower = new Follower(this.id, this.token, this.#onNews.bind(this), this.signal);
    await this.follower.run();
  }

  /**
   * @param {Game} game
   * @param {GameEvent[]} events
   */
  #onNews(game, events) {
    this.#isFromLink = false;
    notePlace(game);
    this.#playback.add(game, events);
    // With only bots for company, there is nobody to wait for.
    if (game.status === "waiting" && isAgainstBots(game)) this.#actions.deal(game);
    if (!page.isEmbedded && !game.ranked) this.#stepAwayIfIdle(game, events);
    if (game.next_game_id && page.allows("rematch")) this.#watchRematch(game, events.length > 0);
  }

  /** @param {Frame} frame */
  #show(frame) {
    this.#table.show(frame);
    noteIfOver(frame.game);
    if (!frame.isRebuilt) page.onShown(frame.game);
  }

  /**
   * An open tab keeps its seat connected, even after its player has walked off.
   * @param {Game} game
   * @param {GameEvent[]} events
   */
  #stepAwayIfIdle(game, events) {
    for (const { type, seat, timed_out } of events) {
      const isAutomatic = type === "passed" && game.auto_pass && !timed_out;
      if (seat !== game.you || isAutomatic || type === "dealt") continue;
      this.#timeouts = timed_out && !areYouAway(game) ? this.#timeouts + 1 : 0;
    }
    const othersWait = peopleIn(game).some(({ seat, away }) => seat !== game.you && !away);
    if (this.#timeouts < TIMEOUTS_TO_STEP_AWAY || !othersWait || game.status !== "playing") return;
    this.#timeouts = 0;
    this.#actions.setAway(true);
  }

  /**
   * Tells the player how the rematch stands, and takes them there when its clock starts.
   * @param {Game} game
   * @param {boolean} isNew Whether it was called just now. If not, the player stays here.
   */
  #watchRematch(game, isNew) {
    /** @param {Game} rematch */
    const onNews = async (rematch) => {
      this.#showRematch(rematch);
      const clockRuns = rematch.status === "playing" && rematch.turn_seconds !== null;
      const isDue = isNew && clockRuns && rematch.you !== null && !areYouAway(rematch);
      isNew = rematch.status !== "playing";
      if (isDue && (await this.#actions.joinRematch())) notify(t("rematch.clockRuns"));
    };
    // If the rematch cannot be followed, its button says why when it is pressed.
    followRematches(game, onNews, this.signal).catch(() => {});
  }

  /** @param {Game} rematch */
  #showRematch(rematch) {
    this.#rematch = rematch;
    this.#table.showRematch(this.#hasRematchSeat ? rematch : { ...rematch, you: null });
  }

  /** @param {unknown} error */
  async #cannotFollow(error) {
    await this.leaving;
    if (this.signal.aborted) return;
    if (isProblem(error, "invalid_token") && !page.isEmbedded) {
      forgetSeat(this.id, this.token);
      const why = t(this.#isFromLink ? "notice.badLink" : "notice.seatLost");
      notify(savedGame(this.id).seat ? why : t("notice.watching", { why }));
      return this.#over.abort(NEW_TOKEN);
    }
    this.#over.abort();
    if (isNoSuchGame(error)) forgetGame(this.id);
    showFailure(error);
    page.onFailure(error);
  }
}
