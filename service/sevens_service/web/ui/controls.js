/** The buttons beside your hand: pass, hint, come back, and have a bot cover for someone. */

import { secondsUntil } from "../client/server-clock.js";
import { areYouAway, isAgainstBots, isSamePosition, PATIENCE_SECONDS } from "../play/situation.js";
import { askToCover } from "./dialogs.js";
import { find, setText, whileBusy } from "./dom.js";
import { seatName } from "./words.js";

/** @import { Game } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */

export class Controls {
  #root;
  #actions;
  #timer = 0;
  /** The position that the table is waiting in, and since when. */
  #waiting = { in: /** @type {Game | null} */ (null), since: 0 };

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
    const inHand = game.status === "playing" && game.you !== null;
    const passesLeft = game.rules.voluntary_passes ? game.seats[game.you ?? -1]?.passes_left : null;
    const pass = find(".pass", this.#root);
    pass.hidden = !inHand || areYouAway(game);
    pass.disabled = !can_pass;
    pass.classList.toggle("primary", !cards.length);
    setText(find("small", pass), typeof passesLeft === "number" ? `${passesLeft} free` : "");

    find(".hint", this.#root).hidden = pass.hidden || !isAgainstBots(game);
    find(".hint", this.#root).disabled = !cards.length;
    find(".come-back", this.#root).hidden = !inHand || !areYouAway(game);
    this.#offerCover(game);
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
    if (!this.#waiting.in || !isSamePosition(this.#waiting.in, game)) {
      this.#waiting = { in: game, since: performance.now() };
    }
    const seat = game.seats[game.turn ?? -1];
    if (!seat || seat.bot || seat.away || seat.seat === game.you || areYouAway(game))
      return Infinity;
    const waited = (performance.now() - this.#waiting.since) / 1000;
    const mayAsk = game.you !== null || this.#actions.isHost;
    return Math.min(
      // The host needs no deadline from the server, and a game made elsewhere may have none.
      this.#actions.isHost ? PATIENCE_SECONDS - waited : Infinity,
      mayAsk && game.patience_deadline ? secondsUntil(game.patience_deadline) : Infinity,
    );
  }
}
