/** The players around the table. You sit at the bottom, and play goes clockwise from there. */

import { movesBy } from "../play/cards.js";
import { number, t } from "../texts/texts.js";
import { ICONS } from "./art.js";
import { find, fromTemplate, html, setText, setVariables, svg } from "./dom.js";
import { distinctName, seatName, seatRole } from "./words.js";

/** @import { Game, Seat } from "../client/types.js" */

/** @type {Record<number, string[]>} */
const SIDES = {
  2: ["bottom", "top"],
  3: ["bottom", "top-left", "top-right"],
  4: ["bottom", "left", "top", "right"],
  5: ["bottom", "left", "top-left", "top-right", "right"],
  6: ["bottom", "left", "top-left", "top", "top-right", "right"],
};
const MOST_BACKS = 13;
const MOST_CHIPS = 5;

export class Seats {
  /** @type {HTMLElement[]} */
  #plaques = [];
  #measured = "";
  #root;

  /** @param {HTMLElement} root The table. */
  constructor(root) {
    this.#root = root;
  }

  /** @param {number} seat */
  avatarOf(seat) {
    return find(".avatar", this.#plaques[seat]);
  }

  /** @param {Game} game */
  show(game) {
    // Starting without the open seats makes the table smaller.
    if (this.#plaques.length !== game.seats.length) this.#seat(game);
    for (const seat of game.seats) update(this.#plaques[seat.seat], game, seat);
    this.#showNames(game);
  }

  /**
   * Measuring takes a layout, so this is done only when the names or the window have changed.
   * @param {Game} game
   */
  #showNames(game) {
    const names = game.seats.map(({ seat }) => distinctName(game, seat));
    const measured = JSON.stringify([names, innerWidth]);
    if (measured === this.#measured) return;
    this.#measured = measured;
    const labels = this.#plaques.map((plaque) => find(".name", plaque));
    labels.forEach((label, seat) => (label.title = label.textContent = names[seat].whole));
    labels.forEach((label, seat) => {
      if (label.scrollWidth > label.clientWidth) label.textContent = names[seat].short;
    });
  }

  /** @param {Game} game */
  #seat({ seats, you }) {
    for (const plaque of this.#plaques.splice(0)) plaque.remove();
    SIDES[seats.length].forEach((side, place) => {
      const seat = ((you ?? 0) + place) % seats.length;
      const plaque = (this.#plaques[seat] = fromTemplate("seat"));
      Object.assign(plaque.dataset, { side, seat });
      if (side === "bottom") find(".hand", this.#root).before(plaque);
      else find(".others", this.#root).append(plaque);
    });
  }
}

/** @param {Pick<Seat, "seat" | "bot" | "open"> & Partial<Seat>} seat */
export function drawAvatar({ seat, bot, open, reserved, resigned, connected }) {
  const kind = open ? "open" : bot || resigned ? "bot" : "person";
  const isKnown = kind === "person" && typeof connected === "boolean";
  const presence = reserved ? "invited" : isKnown && (connected ? "here" : "offline");
  const icon = svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[kind] }));
  return html(
    "span",
    {
      class: `face ${kind}`,
      "data-colour": seat,
      "data-presence": presence,
      "aria-hidden": "true",
    },
    icon,
  );
}

/**
 * A chip for each hand that the game takes, filled for each one won. In a long match, a number.
 * @param {Game} game
 * @param {Seat} seat
 */
export function drawWins({ rules }, { hands_won }) {
  const label = t("seat.wins", { won: hands_won, count: rules.hands_to_win });
  const chips = Array.from({ length: rules.hands_to_win }, (_, hand) =>
    html("i", { class: hand < hands_won && "won" }),
  );
  const shown =
    chips.length > MOST_CHIPS ? [`${number(hands_won)}/${number(rules.hands_to_win)}`] : chips;
  return html("span", { class: "wins", role: "img", "aria-label": label }, ...shown);
}

/**
 * @param {HTMLElement} plaque
 * @param {Game} game
 * @param {Seat} seat
 */
function update(plaque, game, seat) {
  const name = seatName(game, seat.seat);
  const onTurn = game.turn === seat.seat;
  const dealt = game.status !== "waiting";
  const passed = game.turn !== null && !onTurn && movesBy(game, seat.seat).at(-1) === "pass";

  plaque.ariaLabel = name;
  plaque.classList.toggle("on-turn", onTurn);
  plaque.classList.toggle("away", seat.away || seat.resigned || seat.connected === false);
  plaque.classList.toggle("yours", seat.seat === game.you);
  find(".face", plaque).replaceWith(drawAvatar(seat));
  setText(find(".role", plaque), seatRole(game, seat));
  find(".dealer", plaque).hidden = !dealt || game.dealer !== seat.seat;
  find(".passed", plaque).hidden = !passed;

  find(".holding", plaque).hidden = !dealt;
  find(".holding", plaque).ariaLabel = t("count.cards", { count: seat.card_count });
  setText(find(".count", plaque), number(seat.card_count));
  const backs = Math.min(seat.card_count, MOST_BACKS);
  const back = (/** @type {number} */ place) =>
    setVariables(html("i"), { place: place - (backs - 1) / 2 });
  find(".backs", plaque).replaceChildren(
    ...Array.from({ length: backs }, (_, place) => back(place)),
  );

  find(".score", plaque).replaceChildren(
    game.rules.hands_to_win > 1 ? drawWins(game, seat) : "",
    game.rules.leftover_points === "none"
      ? ""
      : html("span", {}, t("seat.points", { count: seat.points })),
  );
}
