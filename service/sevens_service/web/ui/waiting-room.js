/** Before a deal: the invitation, who is here, and ways to start with or without the rest. */

import { secondsUntil } from "../client/server-clock.js";
import { savedName } from "../client/storage.js";
import { addressOf } from "../play/address.js";
import { areYouAway, emptySeats, openSeats } from "../play/situation.js";
import { copyableLink } from "./copyable-link.js";
import { button, find, fromTemplate, html, setText, updateChildren, whileBusy } from "./dom.js";
import { houseRules } from "./rules.js";
import { drawAvatar } from "./seats.js";
import { botName, BOTS, capitalised, counted, seatName, seatRole, timeLeft } from "./words.js";

/** @import { Game, Seat } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */

const TICK_MS = 500;

/** It is updated in place, so that a half-typed name outlasts another player's arrival. */
export class WaitingRoom {
  element = fromTemplate("waiting-room");
  #actions;
  #timer = 0;

  /**
   * @param {Actions} actions
   * @param {AbortSignal} signal
   */
  constructor(actions, signal) {
    this.#actions = actions;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));

    const form = this.#find("form");
    const name = find("input", form);
    name.value = savedName() ?? "";
    form.onsubmit = (event) => {
      event.preventDefault();
      whileBusy(find("button", form), () => actions.join(name.value.trim() || null));
    };
  }

  /** @param {Game} game */
  show(game) {
    const open = openSeats(game);
    const canJoin = game.you === null && open > 0;
    setText(this.#find("h2"), heading(game));
    // The focus goes to the name if there is one to type, and never to a button that deals.
    this.#find("h2").toggleAttribute("data-focus", !canJoin);
    this.#find("form").hidden = !canJoin;
    this.#find(".invite").hidden = game.you === null || !open;
    if (!this.#find(".invite input")) {
      this.#find(".invite").append(copyableLink(addressOf(game.id), "Invitation link"));
      this.#find(".chips").append(...houseRules(game).map((rule) => html("li", {}, rule)));
    }
    const rows = game.seats.map((seat) => this.#row(game, seat));
    updateChildren(this.#find(".roster"), rows);
    this.#showWaysToStart(game);
  }

  /** @param {string} selector */
  #find(selector) {
    return find(selector, this.element);
  }

  /** @param {Game} game */
  #showWaysToStart(game) {
    const actions = this.#actions;
    const open = emptySeats(game);
    const players = game.seats.length - open;
    const seated = game.you !== null;
    const patience = game.patience_deadline ? secondsUntil(game.patience_deadline) : Infinity;
    const anyoneHere = game.seats.some((seat) => !seat.open && !seat.bot && !seat.reserved);
    const mayStartShort = open > 0 && anyoneHere && (actions.isHost || (seated && patience <= 0));
    const mayDrop = mayStartShort && game.status === "waiting" && players >= 2;

    this.#offer(".come-back", areYouAway(game), () => actions.setAway(false));
    this.#offer(".deal", seated && !open && !areYouAway(game), () => actions.deal(game));
    this.#offer(".drop", mayDrop, () => actions.dealWithout("drop", game));
    this.#offer(".fill", mayStartShort, () => actions.dealWithout("heuristic", game));
    setText(this.#find(".drop"), `Start with ${players}`);

    const start = game.start_deadline ? secondsUntil(game.start_deadline) : null;
    let note = "";
    if (!seated && !open) note = "You can watch. If a seat opens, you can take it here.";
    else if (open && start !== null && start > 0) note = `The game starts in ${timeLeft(start)}.`;
    else if (open && seated && !mayStartShort && patience < Infinity) {
      note = `If nobody else comes, you can start in ${timeLeft(patience)}.`;
    }
    setText(this.#find(".note"), note);

    clearTimeout(this.#timer);
    const tick = () => this.element.isConnected && this.#showWaysToStart(game);
    if (open && note) this.#timer = setTimeout(tick, TICK_MS);
  }

  /**
   * @param {string} selector
   * @param {boolean} isOffered
   * @param {() => unknown} action
   */
  #offer(selector, isOffered, action) {
    const offer = this.#find(selector);
    offer.hidden = !isOffered;
    offer.onclick = () => whileBusy(offer, action);
  }

  /**
   * @param {Game} game
   * @param {Seat} seat
   */
  #row(game, seat) {
    const name = seatName(game, seat.seat);
    const mayChange = this.#actions.isHost && seat.seat !== game.you;
    return html(
      "li",
      {},
      drawAvatar(seat),
      html("span", { class: "name" }, name),
      html("span", { class: "role" }, seatRole(game, seat)),
      mayChange && (seat.open ? this.#botButtons(seat) : this.#removeButton(seat, name)),
    );
  }

  /** @param {Seat} seat */
  #botButtons(seat) {
    const buttons = BOTS.map((bot) =>
      button(capitalised(bot), () => this.#actions.changeSeat(seat, { bot }), {
        class: "button small",
        "aria-label": `${botName(bot)} for seat ${seat.seat + 1}`,
      }),
    );
    const label = html("span", { class: "role" }, "Add a bot");
    return html("span", { class: "bots" }, label, ...buttons);
  }

  /**
   * @param {Seat} seat
   * @param {string} name
   */
  #removeButton(seat, name) {
    return button("Remove", () => this.#actions.changeSeat(seat, { open: true, bot: null }), {
      class: "button small",
      "aria-label": `Remove ${name} from seat ${seat.seat + 1}`,
    });
  }
}

/** @param {Game} game */
function heading(game) {
  const open = emptySeats(game);
  if (game.you === null) return openSeats(game) ? "There is a seat for you" : "This table is full";
  return open ? `Waiting for ${counted(open, "player")}` : "Ready to deal";
}
