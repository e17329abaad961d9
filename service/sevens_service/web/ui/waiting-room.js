/** Before a deal: the invitation, who is here, and ways to start with or without the rest. */

import { secondsUntil } from "../client/server-clock.js";
import { savedGame, savedName } from "../client/storage.js";
import { addressOf } from "../play/address.js";
import { mayChangeDevice, mayComeBack, mayInvite, mayJoin, mayLeave } from "../play/offers.js";
import { page } from "../play/page.js";
import {
  areYouAway,
  emptySeats,
  haveYouResigned,
  isQueue,
  openSeats,
  peopleIn,
} from "../play/situation.js";
import { list, t, timeLeft } from "../texts/texts.js";
import { copyableLink } from "./copyable-link.js";
import { showSeatLink } from "./dialogs.js";
import {
  button,
  find,
  fromTemplate,
  html,
  offer,
  setText,
  updateChildren,
  whileBusy,
} from "./dom.js";
import { askToJoinAgain, askToRemove, askToStartWithout } from "./questions.js";
import { houseRules } from "./rules.js";
import { drawAvatar } from "./seats.js";
import { botKind, botName, BOTS, seatName, seatRole } from "./words.js";

/** @import { Game, Seat } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */

const TICK_MS = 500;
/** A guest is not told to wait longer than this for the right to start. */
const LONGEST_COUNTDOWN_SECONDS = 600;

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
    this.#find("form input").value = savedName() ?? "";
  }

  /** @param {Game} game */
  show(game) {
    const invites = mayInvite(game) && game.you !== null && openSeats(game) > 0 && !isQueue(game);
    setText(this.#find("h2"), heading(game));
    // The focus goes to the name if there is one to type, and never to a button that deals.
    this.#find("h2").toggleAttribute("data-focus", !mayJoin(game));
    this.#find("form").hidden = !mayJoin(game);
    this.#find("form").onsubmit = (event) => {
      event.preventDefault();
      whileBusy(this.#find("form button"), () => this.#join(game));
    };
    this.#find(".other-device").hidden =
      game.you !== null || page.isEmbedded || !peopleIn(game).length;
    this.#find(".invite").hidden = !invites;
    if (invites && !this.#find(".invite input")) {
      this.#find(".invite").append(copyableLink(addressOf(game.id), t("invite.link")));
    }
    updateChildren(
      this.#find(".chips"),
      houseRules(game).map((rule) => html("li", {}, rule)),
    );
    const rows = game.seats.map((seat) => this.#row(game, seat));
    updateChildren(this.#find(".roster"), rows);
    offer(this.#find(".show-seat-link"), mayChangeDevice(game), () => showSeatLink(game));
    this.#showWaysToStart(game);
  }

  /** @param {string} selector */
  #find(selector) {
    return find(selector, this.element);
  }

  /**
   * Someone who gives a seated player's name may be that player, on a second device.
   * @param {Game} game
   */
  async #join(game) {
    const name = this.#find("form input").value.trim();
    /** @param {Seat} seat */
    const isNamesake = (seat) =>
      seat.name?.localeCompare(name, undefined, { sensitivity: "accent" }) === 0;
    const namesake = game.seats.find((seat) => !seat.open && !seat.bot && isNamesake(seat));
    if (namesake && !(await askToJoinAgain(seatName(game, namesake.seat)))) return;
    await this.#actions.join(name || null);
  }

  /** @param {Game} game */
  #showWaysToStart(game) {
    const actions = this.#actions;
    const empty = emptySeats(game);
    const players = game.seats.length - empty;
    const seated = game.you !== null && !haveYouResigned(game);
    const patience = game.patience_deadline ? secondsUntil(game.patience_deadline) : Infinity;
    const guestWait = seated && !game.ranked && !isQueue(game) ? patience : Infinity;
    const mayStartShort =
      empty > 0 && peopleIn(game).length > 0 && (actions.isHost || guestWait <= 0);
    const mayDrop = mayStartShort && game.status === "waiting" && players >= 2;
    const isHeldUp = empty > 0 || game.auto_deal || (game.ranked && offline(game).length > 0);

    /** @param {"drop" | "heuristic"} emptySeats */
    async function startShort(emptySeats) {
      const invited = game.seats
        .filter((seat) => seat.reserved)
        .map(({ seat }) => seatName(game, seat));
      if (!invited.length || (await askToStartWithout(invited)))
        await actions.dealWithout(emptySeats, game);
    }

    offer(this.#find(".come-back"), mayComeBack(game), () => actions.setAway(false));
    offer(this.#find(".deal"), seated && !isHeldUp && !areYouAway(game), () => actions.deal(game));
    offer(this.#find(".drop"), mayDrop, () => startShort("drop"));
    offer(this.#find(".fill"), mayStartShort, () => startShort("heuristic"));
    offer(this.#find(".leave-queue"), isQueue(game) && mayLeave(game), () => actions.leaveQueue());
    this.#find(".new-game").hidden = game.you !== null || page.isEmbedded || actions.isHost;
    setText(this.#find(".drop"), t("room.startWith", { count: players }));
    setText(this.#find(".note"), note(game, mayStartShort ? Infinity : guestWait));

    clearTimeout(this.#timer);
    const tick = () => this.element.isConnected && this.#showWaysToStart(game);
    if (empty && (game.start_deadline || (patience > 0 && patience < Infinity))) {
      this.#timer = setTimeout(tick, TICK_MS);
    }
  }

  /**
   * @param {Game} game
   * @param {Seat} seat
   */
  #row(game, seat) {
    const name = seatName(game, seat.seat);
    const mayChange = this.#actions.isHost && seat.seat !== game.you;
    const role = seatRole(game, seat) || (seat.connected ? t("role.here") : "");
    return html(
      "li",
      {},
      drawAvatar(seat),
      html("span", { class: "name" }, name),
      html("span", { class: "role" }, role),
      mayChange && (seat.open ? this.#botButtons(seat) : this.#removeButton(seat, name)),
    );
  }

  /** @param {Seat} seat */
  #botButtons(seat) {
    const buttons = BOTS.map((bot) =>
      button(botKind(bot), () => this.#actions.changeSeat(seat, { bot }), {
        class: "button small",
        "aria-label": t("room.botFor", { bot: botName(bot), seat: seat.seat + 1 }),
      }),
    );
    const label = html("span", { class: "role" }, t("room.addBot"));
    return html("span", { class: "bots" }, label, ...buttons);
  }

  /**
   * A bot is as easily put back, so only removing a person asks first.
   * @param {Seat} seat
   * @param {string} name
   */
  #removeButton(seat, name) {
    const remove = async () =>
      (seat.bot || (await askToRemove(name))) &&
      this.#actions.changeSeat(seat, { open: true, bot: null });
    return button(t("room.remove"), remove, {
      class: "button small",
      "aria-label": t("room.removeFrom", { name, seat: seat.seat + 1 }),
    });
  }
}

/** @param {Game} game */
const offline = (game) =>
  peopleIn(game).filter(({ seat, connected }) => connected === false && seat !== game.you);

/** @param {Game} game */
function heading(game) {
  const count = emptySeats(game);
  if (mayJoin(game)) return t("room.seatForYou");
  if (game.you === null && mayInvite(game)) return t("room.full");
  if (isQueue(game)) return t("room.looking");
  if (count) return t("room.waiting", { count });
  const names = offline(game).map(({ seat }) => seatName(game, seat));
  return names.length ? t("room.waitingFor", { names: list(names) }) : t("room.ready");
}

/**
 * @param {Game} game
 * @param {number} guestWait The seconds until this player may start without the others.
 */
function note(game, guestWait) {
  const empty = emptySeats(game);
  const start = game.start_deadline ? secondsUntil(game.start_deadline) : 0;
  if (game.you === null && !openSeats(game) && mayInvite(game)) return t("room.watch");
  if (!empty) return game.ranked && offline(game).length ? t("room.ranked") : "";
  if (start > 0 && savedGame(game.id).queued)
    return t("room.startsWithBots", { time: timeLeft(start) });
  // A view does not say whether a timed start has bots, and without them it needs two players.
  if (start > 0 && game.seats.length - empty >= 2)
    return t("room.starts", { time: timeLeft(start) });
  if (guestWait === Infinity) return "";
  if (guestWait > LONGEST_COUNTDOWN_SECONDS) return t("room.creatorStarts");
  return t("room.youCanStart", { time: timeLeft(guestWait) });
}
