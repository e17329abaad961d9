/** The four rows, growing from the 7s. */

import { cardOf, RANKS, sorted, SUITS } from "../play/cards.js";
import { t } from "../texts/texts.js";
import { drawCard, drawMark } from "./card.js";
import { animate, html } from "./dom.js";
import { cardName } from "./words.js";

/** @import { Card, Game } from "../client/types.js" */

export class Layout {
  /** @type {Map<Card, HTMLElement>} */
  #places = new Map();
  #rows;

  /**
   * @param {HTMLElement} root
   * @param {(card: Card) => void} [onPlay]
   */
  constructor(root, onPlay) {
    this.#rows = SUITS.map((suit) => {
      const places = RANKS.map((rank) => {
        const card = cardOf(rank, suit);
        const place = html("span", { class: "place", "data-place": card }, drawMark(card));
        place.onclick = () => place.classList.contains("fits") && onPlay?.(card);
        this.#places.set(card, place);
        return place;
      });
      return html("div", { class: "row", role: "img" }, ...places);
    });
    root.replaceChildren(...this.#rows);
  }

  /**
   * @param {Pick<Game, "layout" | "moves" | "legal_moves">} game
   * @param {DOMRect} [from] Where the latest card has just come from.
   */
  show(game, from) {
    const laid = Object.values(game.layout).flat();
    const latest = game.moves.findLast((move) => move !== "pass");
    for (const [card, place] of this.#places) {
      const drawn = place.querySelector(".card");
      if (!laid.includes(card)) drawn?.remove();
      else if (!drawn) lay(place.appendChild(drawCard(card)), from);
      place.classList.toggle("latest", card === latest);
      place.classList.toggle("fits", game.legal_moves.cards.includes(card));
    }
    SUITS.forEach((suit, row) => {
      this.#rows[row].ariaLabel = describeRow(t(`row.${suit}`), sorted(game.layout[suit]));
    });
  }
}

/**
 * A row in words, for a screen reader: its lowest and its highest card.
 * @param {string} suit
 * @param {Card[]} row
 */
function describeRow(suit, row) {
  if (!row.length) return t("row.empty", { suit });
  const [low, high] = [row[0], row[row.length - 1]].map(cardName);
  return row.length === 1 ? t("row.one", { suit, card: low }) : t("row.many", { suit, low, high });
}

/**
 * @param {HTMLElement} card
 * @param {DOMRect} [from]
 */
function lay(card, from) {
  if (!from) return;
  const to = card.getBoundingClientRect();
  const x = from.x + from.width / 2 - (to.x + to.width / 2);
  const y = from.y + from.height / 2 - (to.y + to.height / 2);
  const start = `translate(${x}px, ${y}px) rotate(${x / 30}deg) scale(${from.height / to.height})`;
  animate(card, [{ transform: start }, { transform: "none" }], { duration: 450 });
}
