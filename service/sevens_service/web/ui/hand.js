/** Your cards, fanned, with the playable ones raised. */

import { sorted } from "../play/cards.js";
import { drawCard } from "./card.js";
import { animate, html, setVariables } from "./dom.js";
import { cardName } from "./words.js";

/** @import { Card, Game } from "../client/types.js" */

/** How much of a card's width shows beside the next. */
const TIGHTEST = 0.3;
const LOOSEST = 0.62;
/** How many times wider a playable card shows in a tight fan, so that a thumb can hit it. */
const PLAYABLE_SHARES = 1.6;

export class Hand {
  /** @type {Map<Card, HTMLButtonElement>} */
  #buttons = new Map();
  #dealtSize = 0;
  #root;
  #onPlay;

  /**
   * @param {HTMLElement} root
   * @param {(card: Card) => void} onPlay
   * @param {AbortSignal} signal
   */
  constructor(root, onPlay, signal) {
    this.#root = root;
    this.#onPlay = onPlay;
    addEventListener("resize", () => this.#arrange(), { signal });
  }

  /** @param {Card} card */
  buttonFor(card) {
    return this.#buttons.get(card);
  }

  /**
   * Marks one card among the other playable ones, until the next position is shown.
   * @param {Card} card
   */
  suggest(card) {
    this.buttonFor(card)?.classList.add("suggested");
  }

  /**
   * @param {Game} game
   * @param {boolean} justDealt
   */
  show(game, justDealt) {
    const cards = sorted(game.seats[game.you ?? -1]?.cards ?? []);
    const legal = game.legal_moves;
    this.#dealtSize = game.you === null ? 0 : Math.ceil(52 / game.seats.length);

    if (justDealt || cards.some((card) => !this.#buttons.has(card))) this.#pickUp(cards, justDealt);
    for (const [card, button] of this.#buttons) {
      const playable = legal.cards.includes(card);
      button.classList.toggle("playable", playable);
      button.classList.remove("suggested");
      button.ariaDisabled = String(!playable);
      button.tabIndex = playable ? 0 : -1;
      if (!cards.includes(card)) {
        button.remove();
        this.#buttons.delete(card);
      }
    }
    this.#root.classList.toggle("choosing", legal.can_pass || legal.cards.length > 0);
    this.#arrange();
  }

  /**
   * @param {Card[]} cards
   * @param {boolean} oneByOne
   */
  #pickUp(cards, oneByOne) {
    this.#buttons.clear();
    this.#root.replaceChildren();
    cards.forEach((card, place) => {
      const face = drawCard(card);
      const button = html("button", { class: "held", "aria-label": cardName(card) }, face);
      button.onclick = () => this.#onPlay(card);
      this.#buttons.set(card, this.#root.appendChild(button));
      if (!oneByOne) return;
      const dealt = [{ transform: "translateY(-140%) scale(.6)", opacity: 0 }, {}];
      animate(face, dealt, { duration: 350, delay: (350 * place) / cards.length });
    });
  }

  #arrange() {
    const buttons = [...this.#buttons.values()];
    // In card widths. The style sheet makes the hand's font size the width of a card.
    const room = this.#root.clientWidth / parseFloat(getComputedStyle(this.#root).fontSize) - 1;
    const fitsOneRow = (/** @type {number} */ count) => count * TIGHTEST <= room;
    // The space is kept for the whole hand, so that the table does not jump as it shrinks.
    setVariables(this.#root, { rows: fitsOneRow(this.#dealtSize) ? 1 : 2 });

    const behind = fitsOneRow(buttons.length) ? 0 : Math.ceil(buttons.length / 2);
    fan(buttons.slice(0, behind), room, 1);
    fan(buttons.slice(behind), room, 0);
  }
}

/**
 * @param {HTMLElement[]} buttons
 * @param {number} room
 * @param {number} row 0 is the front.
 */
function fan(buttons, room, row) {
  const shares = buttons
    .slice(0, -1)
    .map((button) => (button.matches(".playable") ? PLAYABLE_SHARES : 1));
  const share = room / sum(shares);
  const steps = shares.map((each) => Math.min(each * share, LOOSEST));
  buttons.forEach((button, place) => {
    const x = sum(steps.slice(0, place)) - sum(steps) / 2;
    setVariables(button, { x, row, lean: x / Math.max(room / 2, 4) });
  });
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
