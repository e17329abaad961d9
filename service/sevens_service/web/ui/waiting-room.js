/** Before the deal: who is here, the invitation, and a way to take or fill an open seat. */

import { savedName } from "../client/storage.js";
import { button, find, fromTemplate, html, setText, whileBusy } from "./dom.js";
import { drawInvitation } from "./invitation.js";
import { drawAvatar } from "./seats.js";
import { botName, BOTS, capitalised, counted, houseRules, seatName, seatRole } from "./words.js";

/** @import { Game, Seat } from "../client/types.js" */
/** @import { Visit } from "../play/visit.js" */

/** It is updated in place, so that a half-typed name outlasts another player's arrival. */
export class WaitingRoom {
  element = fromTemplate("waiting-room");
  #visit;

  /**
   * @param {Game} game
   * @param {Visit} visit
   */
  constructor(game, visit) {
    this.#visit = visit;
    find(".chips", this.element).append(...houseRules(game).map((rule) => html("li", {}, rule)));
    find(".invite", this.element).append(drawInvitation(game.id));

    const form = find("form", this.element);
    const name = find("input", form);
    name.value = savedName() ?? "";
    form.onsubmit = (event) => {
      event.preventDefault();
      whileBusy(find("button", form), () => visit.join(name.value.trim() || null));
    };
  }

  /** @param {Game} game */
  show(game) {
    const open = game.seats.filter((seat) => seat.open).length;
    const seated = game.you !== null;
    const waitingFor = open ? `Waiting for ${counted(open, "player")}` : "Ready to deal";
    setText(find("h2", this.element), open && !seated ? "There is a seat for you" : waitingFor);
    find(".roster", this.element).replaceChildren(
      ...game.seats.map((seat) => this.#row(game, seat)),
    );
    find("form", this.element).hidden = seated || !open;
    find(".invite", this.element).hidden = !seated || !open;

    const deal = find(".deal", this.element);
    deal.hidden = !seated || open > 0;
    deal.onclick = () => whileBusy(deal, () => this.#visit.deal(game));
  }

  /**
   * @param {Game} game
   * @param {Seat} seat
   */
  #row(game, seat) {
    const name = html("span", { class: "name" }, seatName(game, seat.seat));
    const role = html("span", { class: "role" }, seatRole(game, seat));
    const canFill = seat.open && this.#visit.isHost;
    return html("li", {}, drawAvatar(seat), name, canFill ? this.#botButtons(game, seat) : role);
  }

  /**
   * @param {Game} game
   * @param {Seat} seat
   */
  #botButtons(game, { seat }) {
    const buttons = BOTS.map((bot) =>
      button(capitalised(bot), () => this.#visit.seatBot(seat, bot, game), {
        class: "button small",
        "aria-label": `${botName(bot)} for seat ${seat + 1}`,
      }),
    );
    return html(
      "span",
      { class: "bots" },
      html("span", { class: "role" }, "Add a bot"),
      ...buttons,
    );
  }
}
