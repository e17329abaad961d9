/** The table's screen: draws each frame, and passes the player's input to `Actions`. */

import { mayTakeFocus } from "../play/page.js";
import { areYouAway, hasDeclined, hasLeftToABot, isYourTurn } from "../play/situation.js";
import { closeReplay } from "../replay/screens.js";
import { t } from "../texts/texts.js";
import { throwConfetti } from "./confetti.js";
import { Controls } from "./controls.js";
import { animate, find, fromTemplate, setText, whileBusy } from "./dom.js";
import { Hand } from "./hand.js";
import { hasLostFocus, moveFocusWithArrows, offerFocus } from "./keyboard.js";
import { Layout } from "./layout.js";
import { showMenu } from "./menu.js";
import { announce, notify } from "./notices.js";
import { Panel } from "./panel.js";
import { haveYouWon } from "./result.js";
import { setTitle, showScreen } from "./screens.js";
import { Seats } from "./seats.js";
import { TurnClock } from "./turn-clock.js";
import { cardName, eventText, turnText } from "./words.js";

/** @import { Game, GameEvent } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */
/** @import { Rematch } from "./result.js" */

const SHAKE = [0, -5, 5, -3, 0].map((x) => ({ transform: `translateX(${x}px)` }));
const CHOICES = ".playable, .pass:enabled";

export class Table {
  #root = fromTemplate("table");
  #seats = new Seats(this.#root);
  #layout = new Layout(this.#find(".layout"), (card) => this.#move(card));
  #actions;
  #hand;
  #clock;
  #controls;
  #panel;
  /** The view on the screen. @type {Game | undefined} */
  #game;
  /** The same, while it is yours to move in and no move is on its way. @type {Game | null} */
  #yourTurn = null;

  /**
   * @param {Actions} actions
   * @param {AbortSignal} signal
   */
  constructor(actions, signal) {
    this.#actions = actions;
    this.#hand = new Hand(this.#find(".hand"), (card) => this.#move(card), signal);
    this.#clock = new TurnClock(signal);
    this.#controls = new Controls(this.#find(".controls"), actions, signal);
    this.#panel = new Panel(this.#root, actions, () => this.#placeFocus(), signal);
    this.#find(".pass").onclick = () => this.#move("pass");
    this.#find(".hint").onclick = () => whileBusy(this.#find(".hint"), () => this.#showHint());
    moveFocusWithArrows(CHOICES, signal);
    addEventListener("close", () => this.#afterDialog(), { capture: true, signal });
    showScreen(this.#root);
  }

  /** @param {import("../play/frames.js").Frame} frame */
  show({ game, event }) {
    // The server lists moves for a seat that is away, and for the host, whom the table lets watch.
    if (!isYourTurn(game)) game = { ...game, legal_moves: { cards: [], can_pass: false } };
    if (!event && game.version === this.#game?.version) return this.#showWhoIsHere(game);
    const before = this.#game ?? game;
    const { cards, can_pass } = game.legal_moves;
    this.#game = game;
    this.#yourTurn = can_pass || cards.length ? game : null;
    this.#root.dataset.status = game.status;
    this.#root.dataset.version = String(game.version);
    this.#root.classList.toggle("watching", game.you === null);
    this.#root.classList.toggle("your-turn", this.#yourTurn !== null);

    this.#seats.show(game);
    this.#layout.show(game, this.#origin(event));
    this.#hand.show(game, event?.type === "dealt");
    showMenu(this.#find(".bar"), game, this.#actions);
    this.#showTurn(game, event ? eventText(event, before, game) : "", event);
    this.#controls.show(game);
    this.#panel.show(game);
    this.#showTitle();
    if (event?.type === "game_ended" && haveYouWon(game)) throwConfetti(this.#root);
    if (isYourTurn(game) && !isYourTurn(before)) closeReplay();
    if (event && isNotable(event, before, game)) notify(eventText(event, before, game));
    this.#placeFocus();
  }

  /**
   * Shows a view of the same position, and leaves a hint or a move on its way as it is.
   * @param {Game} game
   */
  #showWhoIsHere(game) {
    const [[, before], [, advice]] = [this.#game ?? game, game].map(turnText);
    if (advice !== before) setText(this.#find(".detail"), advice);
    this.#game = game;
    this.#seats.show(game);
    this.#panel.show(game);
  }

  /** @param {Rematch} rematch */
  showRematch(rematch) {
    this.#panel.showRematch(rematch);
    this.#showTitle();
    this.#placeFocus();
  }

  /** @param {string} selector */
  #find(selector) {
    return find(selector, this.#root);
  }

  /** The tab's title is all that a player sees of the game from another tab. */
  #showTitle() {
    const rematch = this.#panel.rematch;
    const isInvited = rematch && rematch.you !== null && rematch.status !== "finished";
    if (this.#yourTurn || (isInvited && isYourTurn(rematch))) setTitle(t("turn.yours"));
    else setTitle(isInvited ? t("rematch") : "");
  }

  /**
   * Where a card that has just been played flies from.
   * @param {GameEvent} [event]
   */
  #origin(event) {
    if (!event?.card) return undefined;
    const holder = this.#hand.buttonFor(event.card) ?? this.#seats.avatarOf(event.seat);
    return holder.getBoundingClientRect();
  }

  /**
   * The table knows no rules: a card that does not fit is sent too, and the server says why.
   * @param {string} move
   */
  async #move(move) {
    const game = this.#yourTurn;
    if (!game) return;
    this.#yourTurn = null;
    const button = this.#hand.buttonFor(move) ?? this.#find(".pass");
    button.ariaBusy = "true";
    const made = await this.#actions.move(move, game);
    button.ariaBusy = null;
    if (made) return;
    animate(button, SHAKE, { duration: 300, composite: "add" });
    if (this.#game?.version === game.version) this.#yourTurn = game;
  }

  async #showHint() {
    const move = await this.#actions.hint();
    if (!move || !this.#yourTurn) return;
    const advice = move === "pass" ? t("hint.pass") : t("hint.play", { card: cardName(move) });
    setText(this.#find(".detail"), advice);
    announce(advice);
    this.#hand.suggest(move);
    (this.#hand.buttonFor(move) ?? this.#find(".pass")).focus();
  }

  /**
   * @param {Game} game
   * @param {string} news
   * @param {GameEvent} [event]
   */
  #showTurn(game, news, event) {
    const [whose, advice] = turnText(game);
    setText(this.#find(".whose"), whose);
    setText(this.#find(".detail"), event?.timed_out && !areYouAway(game) ? news : advice || news);
    announce(this.#yourTurn ? t("turn.announcement", { news, advice }) : news);

    if (game.turn === null || !game.turn_deadline || !game.turn_seconds) this.#clock.stop();
    else this.#clock.start(this.#seats.avatarOf(game.turn), game.turn_deadline, game.turn_seconds);
  }

  /** Between your turns the focus rests on your hand, where Enter does nothing. */
  #placeFocus() {
    if (this.#yourTurn) offerFocus(this.#root, CHOICES);
    else if (hasLostFocus()) {
      const places = [".panel [data-focus]", ".show-result", ".come-back", ".hand"];
      places.some((place) => offerFocus(this.#root, place));
    }
  }

  /** A closed dialog gives the focus to the button that opened it, but a player wants their cards. */
  #afterDialog() {
    if (this.#game?.status === "playing" && this.#game.you !== null && mayTakeFocus()) {
      this.#find(".hand").focus({ preventScroll: true });
    }
    this.#placeFocus();
  }
}

/**
 * Whether an event is someone else's going, which deserves more than a line in passing.
 * @param {GameEvent} event
 * @param {Game} before
 * @param {Game} game
 */
const isNotable = (event, before, game) =>
  (event.type === "resigned" && event.seat !== game.you) ||
  hasDeclined(event, before) ||
  hasLeftToABot(event, before, game);
