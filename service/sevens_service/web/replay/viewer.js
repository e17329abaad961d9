/** Steps or plays through the hands of one record, with every card showing. */

import { number, t } from "../texts/texts.js";
import { ICONS } from "../ui/art.js";
import { find, fromTemplate, setText, svg } from "../ui/dom.js";
import { Layout } from "../ui/layout.js";
import { about, cardName, seatName } from "../ui/words.js";
import { Holdings } from "./holdings.js";
import { faultOf, outcomeOf } from "./outcome.js";
import { BadRecord } from "./positions.js";

/** @import { GameRecord } from "../client/types.js" */
/** @import { Company } from "../ui/words.js" */
/** @import { Outcome } from "./outcome.js" */
/** @import { Position } from "./positions.js" */

const MOVE_MS = 800;
const BETWEEN_HANDS_MS = 3000;
/** @type {Record<string, number>} */
const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
const SPEEDS = [0.5, 1, 2, 4];
const STEP_ICONS = [ICONS.first, ICONS.previous, ICONS.next, ICONS.last];

export class Viewer {
  element = fromTemplate("replay");
  /** From 1. */
  hand = 1;
  /** How many moves of the hand have been made. */
  move = 0;
  #layout = new Layout(this.#find(".layout"));
  #record = /** @type {GameRecord} */ ({});
  #outcome = /** @type {Outcome} */ ({});
  #company = /** @type {Company} */ ({});
  /** @type {Holdings | undefined} */
  #holdings;
  /** @type {Position[]} */
  #positions = [];
  #isPlaying = false;
  #timer = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.element.querySelectorAll("[data-step]").forEach((button, place) => {
      const icon = { viewBox: "0 0 24 24", "aria-hidden": "true" };
      button.append(svg("svg", icon, svg("path", { d: STEP_ICONS[place] })));
      button.addEventListener("click", () => this.#step(Number(button.getAttribute("data-step"))));
    });
    const speeds = SPEEDS.map(
      (speed) => new Option(`${number(speed)}×`, `${speed}`, speed === 1, speed === 1),
    );
    this.#find(".speed").append(...speeds);
    const [slider, hands] = [this.#find("[type=range]"), this.#find(".hand-picker")];
    slider.oninput = () => this.#step(Number(slider.value) - this.move);
    hands.onchange = () => this.#showHand(Number(hands.value));
    this.#find(".play").onclick = () => this.#playOrPause();
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    signal.addEventListener("abort", () => this.#setPlaying(false));
  }

  /**
   * @param {GameRecord} record
   * @param {{hand?: number, move?: number, play?: boolean, you?: number | null}} [start]
   */
  show(record, { hand = 1, move = 0, play = false, you = null } = {}) {
    this.#record = record;
    this.#company = { seats: record.seats.map((seat) => ({ ...seat, open: false })), you };
    const picker = find("label:has(.hand-picker)", this.element);
    try {
      this.#outcome = outcomeOf(record);
    } catch (error) {
      if (!(error instanceof BadRecord)) throw error;
      picker.hidden = true;
      return this.showProblem(error.message);
    }
    const hands = this.#find(".hand-picker");
    const total = record.hands.length;
    hands.replaceChildren(
      ...record.hands.map(
        (_, n) => new Option(t("replay.handOf", { hand: n + 1, hands: total }), `${n + 1}`),
      ),
    );
    picker.hidden = total < 2;
    this.#isPlaying = play;
    this.#showHand(clamp(hand, 1, total), move);
  }

  /**
   * Shown in place of the cards. Empty, it shows them again.
   * @param {string} problem
   */
  showProblem(problem) {
    setText(this.#find(".problem"), problem);
    this.element.classList.toggle("unreadable", Boolean(problem));
    if (!problem) return;
    this.#positions = [];
    this.#setPlaying(false);
  }

  /** @param {string} selector */
  #find(selector) {
    return find(selector, this.element);
  }

  /** @param {number} chosen From 1. */
  #showHand(chosen, move = 0) {
    const hand = this.#record.hands[chosen - 1];
    this.hand = chosen;
    this.#find(".hand-picker").value = String(chosen);
    this.#positions = this.#outcome.hands[chosen - 1];
    this.showProblem("");
    this.#holdings = new Holdings(this.#find(".holdings"), this.#company, hand.cards);
    this.#find("[type=range]").max = String(hand.moves.length);
    this.#showMove(move);
  }

  /** @param {number} move */
  #showMove(move) {
    const last = this.#positions.length - 1;
    const isNext = move === this.move + 1;
    this.move = clamp(move, 0, last);
    const position = this.#positions[this.move];
    const from = isNext ? this.#holdings?.placeOf(position.moves.at(-1) ?? "") : undefined;
    this.#layout.show(position, from?.getBoundingClientRect());
    this.#holdings?.show(position, this.#notes(this.move === last));
    this.#find("[type=range]").value = String(this.move);
    setText(this.#find(".stage"), t("replay.stage", { move: this.move, moves: last }));
    const caption = [this.#whatHappened(position), this.#faultsAt(this.move), this.#ending()];
    setText(this.#find(".caption"), caption.filter(Boolean).join(" "));
    this.#setPlaying(this.#isPlaying && !this.#isAtTheEnd);
  }

  get #isAtTheEnd() {
    return this.move === this.#positions.length - 1 && this.hand === this.#record.hands.length;
  }

  /** @param {number} moves */
  #step(moves) {
    this.#isPlaying = false;
    if (this.#positions.length) this.#showMove(this.move + moves);
  }

  #playOrPause() {
    this.#isPlaying = !this.#isPlaying;
    if (this.#isAtTheEnd) this.#showHand(this.hand);
    else this.#setPlaying(this.#isPlaying);
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    this.#isPlaying = isPlaying;
    setText(this.#find(".play"), t(isPlaying ? "replay.pause" : "replay.play"));
    clearTimeout(this.#timer);
    if (!isPlaying) return;
    const speed = Number(this.#find(".speed").value);
    this.#timer =
      this.move < this.#positions.length - 1
        ? setTimeout(() => this.#showMove(this.move + 1), MOVE_MS / speed)
        : setTimeout(() => this.#showHand(this.hand + 1), BETWEEN_HANDS_MS / speed);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const target = /** @type {Element} */ (event.target);
    const isOurs = target === document.body || this.element.contains(target);
    if (!isOurs || target.matches("input, select") || event.altKey || event.metaKey) return;
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    this.#step(KEYS[event.key]);
  }

  /** @param {Position} position */
  #whatHappened({ moves, mover, turn }) {
    const company = this.#company;
    if (mover === null) return about("replay.deal", company, turn ?? 0);
    const move = moves[moves.length - 1];
    const kind = move === "pass" ? "passed" : turn === null ? "wentOut" : "played";
    const card = move === "pass" ? "" : cardName(move);
    if (!this.#hasForfeited(mover)) return about(`event.${kind}`, company, mover, { card });
    return t(`replay.standIn.${kind}`, { name: seatName(company, mover), card });
  }

  /** How the game ended, at its last position. */
  #ending() {
    const { winner } = this.#outcome;
    if (!this.#isAtTheEnd || winner === null) return "";
    if (this.#hasForfeited(winner)) return t("replay.standInWon");
    const { seats } = this.#record;
    if (seats[winner].resigned) return t("replay.botWon");
    const isResigned = seats.every((seat, place) => seat.resigned || place === winner);
    return about(isResigned ? "replay.wonByResignation" : "replay.won", this.#company, winner);
  }

  /** @param {number} seat */
  #hasForfeited(seat) {
    const fault = faultOf(this.#record, seat);
    return fault && (fault.hand - this.hand || fault.move - this.move) <= 0;
  }

  /**
   * What to say beside each seat's name: whether it has given up, and its score if one is kept.
   * @param {boolean} isHandOver
   */
  #notes(isHandOver) {
    const { rules, hands, seats } = this.#record;
    const hasPoints = (rules.leftover_points ?? "none") !== "none";
    const hasHands = hands.length > 1 || (rules.hands_to_win ?? 1) > 1;
    return this.#outcome.scores[this.hand - Number(!isHandOver)].map(({ won, points }, seat) =>
      [
        this.#hasForfeited(seat) && t("replay.forfeited"),
        this.#isAtTheEnd && seats[seat].resigned && t("role.resigned"),
        hasHands && t("replay.handsWon", { count: won }),
        hasPoints && t("count.points", { count: points }),
      ]
        .filter(Boolean)
        .join(" · "),
    );
  }

  /**
   * In a tournament's record, why a bot forfeited at this move.
   * @param {number} move
   */
  #faultsAt(move) {
    const { faults, seats } = this.#record;
    return (Array.isArray(faults) ? faults : [])
      .filter((fault) => fault?.hand === this.hand && fault.move === move && seats[fault.seat])
      .map(({ seat, cause = "" }) =>
        t("replay.fault", { name: seatName(this.#company, seat), cause: String(cause) }),
      )
      .join(" ");
  }
}

/**
 * @param {number} number
 * @param {number} least
 * @param {number} most
 */
const clamp = (number, least, most) => Math.min(Math.max(Math.trunc(number) || 0, least), most);
