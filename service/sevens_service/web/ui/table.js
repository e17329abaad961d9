/** The table: puts each frame in front of the player, and hands their choices to the visit. */

import { throwConfetti } from "./confetti.js";
import { askToLeave, askToReplace, showInvitation, showRules, showScores } from "./dialogs.js";
import { animate, find, fromTemplate, setText } from "./dom.js";
import { Hand } from "./hand.js";
import { moveFocusWithArrows, offerFocus } from "./keyboard.js";
import { Layout } from "./layout.js";
import { announce } from "./notices.js";
import { drawResult } from "./result.js";
import { showScreen } from "./screens.js";
import { Seats } from "./seats.js";
import { TurnClock } from "./turn-clock.js";
import { WaitingRoom } from "./waiting-room.js";
import { eventText, isOnPoints, seatName, turnText } from "./words.js";

/** @import { Game, GameEvent } from "../client/types.js" */
/** @import { Visit } from "../play/visit.js" */

const PATIENCE_MS = 30_000;
const SHAKE = [0, -5, 5, -3, 0].map((x) => ({ transform: `translateX(${x}px)` }));

export class Table {
  #root = fromTemplate("table");
  #seats = new Seats(this.#root);
  #layout = new Layout(this.#find(".layout"), (card) => this.#move(card));
  #hand;
  #clock;
  #visit;
  #patience = 0;
  /** @type {WaitingRoom | undefined} */
  #waitingRoom;
  /** The position, while it is yours to move in and no move is on its way. @type {Game | null} */
  #yourTurn = null;

  /**
   * @param {Visit} visit
   * @param {AbortSignal} signal
   */
  constructor(visit, signal) {
    this.#visit = visit;
    this.#hand = new Hand(this.#find(".hand"), (card) => this.#move(card), signal);
    this.#clock = new TurnClock(signal);
    this.#find(".pass").onclick = () => this.#move("pass");
    moveFocusWithArrows(".playable, .pass:enabled", signal);
    showScreen(this.#root, "Sevens");
  }

  /** @param {import("../play/frames.js").Frame} frame */
  show({ game, event }) {
    const { cards, can_pass } = game.legal_moves;
    this.#yourTurn = can_pass || cards.length ? game : null;
    this.#root.dataset.status = game.status;
    this.#root.dataset.version = String(game.version);
    this.#root.classList.toggle("watching", game.you === null);
    this.#root.classList.toggle("your-turn", this.#yourTurn !== null);
    document.title = this.#yourTurn ? "Your turn · Sevens" : "Sevens";

    this.#seats.show(game);
    this.#layout.show(game, this.#origin(event));
    this.#hand.show(game, event?.type === "dealt");
    this.#showMenu(game);
    this.#showTurn(game, event);
    this.#offerStandIn(game);
    this.#showPanel(game);
    if (event?.type === "game_ended" && event.seat === game.you) throwConfetti(this.#root);
    offerFocus(this.#root, this.#yourTurn ? ".playable, .pass:enabled" : "[data-focus]");
  }

  /** @param {string} selector */
  #find(selector) {
    return find(selector, this.#root);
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
   * The page knows no rules: a card that does not fit is sent too, and the server says why.
   * @param {string} move
   */
  async #move(move) {
    const game = this.#yourTurn;
    if (!game) return;
    this.#yourTurn = null;
    const button = this.#hand.buttonFor(move) ?? this.#find(".pass");
    button.ariaBusy = "true";
    const made = await this.#visit.move(move, game);
    button.ariaBusy = null;
    if (made) return;
    animate(button, SHAKE, { duration: 300, composite: "add" });
    if (this.#root.dataset.version === String(game.version)) this.#yourTurn = game;
  }

  /** @param {Game} game */
  #showMenu(game) {
    const { you, last_hand, rules } = game;
    const isMatch = rules.hands_to_win > 1 && game.hand_number > 0;
    const stage = [
      you === null && "Watching",
      (isMatch || isOnPoints(rules)) && `Hand ${game.hand_number}`,
      isMatch && `First to ${rules.hands_to_win}`,
    ];
    setText(this.#find(".stage"), stage.filter(Boolean).join(" · "));

    this.#find(".show-rules").onclick = () => showRules(game);
    this.#find(".show-invitation").onclick = () => showInvitation(game);
    this.#find(".show-scores").hidden = !last_hand || game.status !== "playing";
    this.#find(".show-scores").onclick = () => last_hand && showScores(game, last_hand);
    this.#find(".leave").hidden = you === null || game.status === "finished";
    this.#find(".leave").onclick = async () => {
      const successor = await askToLeave(game);
      if (successor && you !== null) this.#visit.leave(you, successor);
    };
  }

  /**
   * @param {Game} game
   * @param {GameEvent} [event]
   */
  #showTurn(game, event) {
    const [whose, hint] = turnText(game);
    const news = event ? eventText(game, event) : "";
    setText(this.#find(".whose"), whose);
    setText(this.#find(".hint"), event?.timed_out ? news : hint || news);
    announce(this.#yourTurn ? `${news} ${whose}. ${hint}` : news);

    const passesLeft = game.rules.voluntary_passes ? game.seats[game.you ?? -1]?.passes_left : null;
    this.#find(".pass").disabled = !game.legal_moves.can_pass;
    this.#find(".pass").classList.toggle("primary", !game.legal_moves.cards.length);
    setText(this.#find(".pass small"), typeof passesLeft === "number" ? `${passesLeft} free` : "");

    if (game.turn === null || !game.turn_deadline || !game.turn_seconds) this.#clock.stop();
    else this.#clock.start(this.#seats.avatarOf(game.turn), game.turn_deadline, game.turn_seconds);
  }

  /**
   * With no clock, a player who has gone would stop the game for good.
   * @param {Game} game
   */
  #offerStandIn(game) {
    const { turn } = game;
    const offer = this.#find(".stand-in");
    offer.hidden = true;
    clearTimeout(this.#patience);
    if (!this.#visit.isHost || turn === null || turn === game.you || game.seats[turn].bot) return;
    this.#patience = setTimeout(() => (offer.hidden = false), PATIENCE_MS);
    offer.onclick = async () => {
      if (await askToReplace(seatName(game, turn))) this.#visit.seatBot(turn, "heuristic");
    };
  }

  /**
   * Between hands, a sheet lies over the rows.
   * @param {Game} game
   */
  #showPanel(game) {
    const panel = this.#find(".panel");
    const needsPlayers = game.status !== "finished" && game.seats.some((seat) => seat.open);
    if (game.status === "waiting" || needsPlayers) {
      this.#waitingRoom ??= new WaitingRoom(game, this.#visit);
      this.#waitingRoom.show(game);
      if (!this.#waitingRoom.element.isConnected) panel.replaceChildren(this.#waitingRoom.element);
    } else if (game.status !== "playing" && game.last_hand) {
      const result = drawResult(game, game.last_hand, this.#visit);
      if (panel.hidden) announce(find("h2", result).textContent ?? "");
      panel.replaceChildren(result);
    } else {
      panel.replaceChildren();
    }
    panel.hidden = !panel.firstChild;
  }
}
