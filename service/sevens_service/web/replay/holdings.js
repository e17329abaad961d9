/** Every seat's cards, face up. A played card leaves its place empty, so that nothing shifts. */

import { sorted } from "../play/cards.js";
import { t } from "../texts/texts.js";
import { drawCard } from "../ui/card.js";
import { find, html, setText } from "../ui/dom.js";
import { drawAvatar } from "../ui/seats.js";
import { seatName, seatRole } from "../ui/words.js";

/** @import { Card } from "../client/types.js" */
/** @import { Company } from "../ui/words.js" */
/** @import { Position } from "./positions.js" */

export class Holdings {
  /** @type {Map<Card, HTMLElement>} */
  #places = new Map();
  #seats;

  /**
   * @param {HTMLElement} root
   * @param {Company} company
   * @param {Card[][]} dealt
   */
  constructor(root, company, dealt) {
    this.#seats = company.seats.map((occupant, seat) => {
      const places = sorted(dealt[seat]).map((card) => {
        const place = html("span", {}, drawCard(card));
        this.#places.set(card, place);
        return place;
      });
      const name = seatName(company, seat);
      // A record has the seats as they ended, and the notes say when one has resigned.
      const player = { ...occupant, seat, resigned: false };
      return html(
        "section",
        { role: "group", "aria-label": name, "data-seat": seat },
        html(
          "p",
          {},
          drawAvatar(player),
          html("span", { class: "name", title: name }, name),
          html("span", { class: "role" }, seatRole(company, player)),
          html("span", { class: "role notes" }),
          html("span", { class: "left" }),
        ),
        html("div", {}, ...places),
      );
    });
    root.replaceChildren(...this.#seats);
  }

  /** @param {Card} card */
  placeOf(card) {
    return this.#places.get(card);
  }

  /**
   * @param {Position} position
   * @param {string[]} notes What to say beside each seat's name.
   */
  show({ held, turn, legal_moves }, notes) {
    const unplayed = held.flat();
    for (const [card, place] of this.#places) {
      find(".card", place).hidden = !unplayed.includes(card);
      place.classList.toggle("fits", legal_moves.cards.includes(card));
    }
    this.#seats.forEach((element, seat) => {
      element.classList.toggle("on-turn", seat === turn);
      setText(find(".notes", element), notes[seat]);
      setText(
        find(".left", element),
        held[seat].length ? t("count.cards", { count: held[seat].length }) : t("scores.out"),
      );
    });
  }
}
