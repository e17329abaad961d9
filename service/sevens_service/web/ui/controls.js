/** The buttons beside your hand: pass, hint, come back, and have a bot cover for someone. */

import { secondsUntil } from "../client/server-clock.js";
import { mayComeBack, mayHaveHints } from "../play/offers.js";
import {
  areYouAway,
  haveYouResigned,
  isSamePosition,
  PATIENCE_SECONDS,
} from "../play/situation.js";
import { t } from "../texts/texts.js";
import { find, setText, whileBusy } from "./dom.js";
import { askToCover } from "./questions.js";
import { seatName } from "./words.js";

/** @import { Game } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */

export class Controls {
  #root;
  #actions;
  #timer = 0;
  /** The position that the table is waiting in, since when, and whether its player is overdue. */
  #waiting = { in: /** @type {Game | null} */ (null), since: 0, isOverdue: false };

  /**
   * @param {HTMLElement} root
   * @param {Actions} actions
   * @param {AbortSignal} signal
   */
  constructor(root, actions, signal) {
    this.#root = root;
    this.#actions = actions;
    const comeBack = find(".come-back", root);
    comeBack.onclick = () => whileBusy(comeBack, () => actions.setAway(false));
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** @param {Game} game */
  show(game) {
    const { cards, can_pass } = game.legal_moves;
    const inHand = game.status === "playing" && game.you !== null && !haveYouResigned(game);
    const count = game.rules.voluntary_passes ? game.seats[game.you ?? -1]?.passes_left : null;
    const pass = find(".pass", this.#root);
    pass.hidden = !inHand || areYouAway(game);
    pass.disabled = !can_pass;
    pass.classList.toggle("primary", !cards.length);
    setText(find("small", pass), typeof count === "number" ? t("table.freePasses", { count }) : "");

    find(".hint", this.#root).hidden = pass.hidden || !mayHaveHints(game);
    find(".hint", this.#root).disabled = !cards.length;
    find(".come-back", this.#root).hidden = !inHand || !mayComeBack(game);
    this.#noteWaiting(game);
    this.#offerCover(game);
  }

  /** @param {Game} game */
  async #noteWaiting(game) {
    const isSame = this.#waiting.in && isSamePosition(this.#waiting.in, game);
    if (!isSame) this.#waiting = { in: game, since: performance.now(), isOverdue: false };
    const waiting = Object.assign(this.#waiting, { in: game });
    const mayBeOverdue = game.turn_deadline && game.seats[game.turn ?? -1]?.missed_turns;
    if (isSame || !mayBeOverdue || !this.#actions.isHost) return;
    waiting.isOverdue = await this.#actions.hasMissedLastTurn(game);
    if (waiting === this.#waiting) this.#offerCover(waiting.in);
  }

  /**
   * Offers to bring in a bot for a slow player, who could otherwise stop the game for good.
   * @param {Game} game
   */
  #offerCover(game) {
    const offer = find(".cover", this.#root);
    const seconds = this.#secondsUntilCover(game);
    offer.hidden = seconds > 0;
    clearTimeout(this.#timer);
    if (seconds > 0 && seconds < Infinity) {
      this.#timer = setTimeout(() => this.#offerCover(game), 1000 * seconds);
    }
    offer.onclick = async () => {
      if (await askToCover(seatName(game, game.turn ?? 0))) this.#actions.cover(game);
    };
  }

  /** @param {Game} game */
  #secondsUntilCover(game) {
    const { you, turn_seconds, patience_seconds, patience_deadline } = game;
    const { isHost } = this.#actions;
    const seat = game.seats[game.turn ?? -1];
    const isPerson = seat && !seat.bot && !seat.away && !seat.resigned && seat.seat !== you;
    const mayAsk = isHost || (you !== null && !haveYouResigned(game));
    if (!isPerson || !mayAsk || game.ranked || areYouAway(game)) return Infinity;
    if (this.#waiting.isOverdue) return 0;
    // The time on a player's clock is theirs, unless the game was made with less patience.
    const endsSooner = (patience_seconds ?? Infinity) < (turn_seconds ?? Infinity);
    if (endsSooner && patience_deadline) return secondsUntil(patience_deadline);
    if (turn_seconds || patience_seconds || !isHost) return Infinity;
    return PATIENCE_SECONDS - (performance.now() - this.#waiting.since) / 1000;
  }
}
