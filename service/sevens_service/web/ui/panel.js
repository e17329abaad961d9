/** Between hands, a sheet lies over the rows: the waiting room or the result. */

import { emptySeats } from "../play/situation.js";
import { showReplayOverTable } from "../replay/screens.js";
import { find, fromTemplate } from "./dom.js";
import { announce } from "./notices.js";
import { rematchText, updateResult } from "./result.js";
import { WaitingRoom } from "./waiting-room.js";

/** @import { Game } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */
/** @import { Rematch } from "./result.js" */

export class Panel {
  /** @type {Rematch | undefined} */
  rematch;
  #table;
  #actions;
  #onChange;
  #waitingRoom;
  #result = fromTemplate("result");
  /** What the player has asked to see in place of the result. @type {"rows" | "seats" | null} */
  #instead = null;
  /** @type {Game | undefined} */
  #game;

  /**
   * @param {HTMLElement} table
   * @param {Actions} actions
   * @param {() => void} onChange Called when the player has changed what is shown.
   * @param {AbortSignal} signal
   */
  constructor(table, actions, onChange, signal) {
    this.#table = table;
    this.#actions = actions;
    this.#onChange = onChange;
    this.#waitingRoom = new WaitingRoom(actions, signal);
    find(".show-result", table).onclick = () => this.#choose(null);
    find(".put-aside", this.#result).onclick = () => this.#choose("rows");
    find(".change-seats", this.#result).onclick = () => this.#choose("seats");
    find(".back-to-result", this.#waitingRoom.element).onclick = () => this.#choose(null);
    this.#result.onkeydown = (event) => void (event.key === "Escape" && this.#choose("rows"));
  }

  /** @param {Game} game */
  show(game) {
    this.#game = game;
    const isSeatingOver = this.#instead === "seats" && game.status !== "hand_over";
    if (game.status === "playing" || isSeatingOver) this.#instead = null;
    const sheet = this.#sheetFor(game);
    const panel = find(".panel", this.#table);
    if (panel.firstChild !== sheet) {
      panel.replaceChildren(sheet ?? "");
      panel.scrollTop = 0;
      if (sheet === this.#result) announce(find("h2", sheet).textContent ?? "");
    }
    panel.hidden = !sheet;
    find(".show-result", this.#table).hidden = Boolean(sheet) || this.#instead !== "rows";
  }

  /** @param {Rematch} rematch */
  showRematch(rematch) {
    const [game, before] = [this.#game, this.rematch];
    this.rematch = rematch;
    if (!game) return;
    if (rematchText(rematch, game) !== (before && rematchText(before, game))) {
      this.#instead = null;
      announce(rematchText(rematch, game));
    }
    this.show(game);
  }

  /** @param {"rows" | "seats" | null} instead */
  #choose(instead) {
    this.#instead = instead;
    if (this.#game) this.show(this.#game);
    this.#onChange();
  }

  /**
   * The sheet to show for this view, updated, or null for none.
   * @param {Game} game
   */
  #sheetFor(game) {
    const { status, last_hand } = game;
    const needsPlayers = status === "hand_over" && emptySeats(game) > 0;
    if (status === "waiting" || needsPlayers || this.#instead === "seats") {
      this.#waitingRoom.show(game);
      // While a seat is empty there is no result to deal from, so there is none to go back to.
      find(".back-to-result", this.#waitingRoom.element).hidden =
        status === "waiting" || needsPlayers;
      return this.#waitingRoom.element;
    }
    if (status === "playing" || this.#instead) return null;

    updateResult(this.#result, game, this.rematch, this.#actions);
    const canChangeSeats = status === "hand_over" && this.#actions.isHost && !game.auto_deal;
    find(".change-seats", this.#result).hidden = !canChangeSeats;
    find(".show-replay", this.#result).hidden = !last_hand;
    find(".show-replay", this.#result).onclick = () =>
      showReplayOverTable(game, last_hand?.hand_number ?? 1);
    return this.#result;
  }
}
