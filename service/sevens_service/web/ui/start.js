/** The first screen: one click to a game, and the way back to those that you are in. */

import { sleep } from "../client/sleep.js";
import { savedName, savedQuickMatch } from "../client/storage.js";
import { addressOf } from "../play/address.js";
import { startGame } from "../play/create.js";
import { playWithAnyone } from "../play/joining.js";
import {
  areYouAway,
  areYouInvited,
  emptySeats,
  isAgainstBots,
  isYourTurn,
} from "../play/situation.js";
import { unfinishedGames } from "../play/your-games.js";
import { showRules } from "./dialogs.js";
import { find, fromTemplate, html, updateChildren, whileBusy } from "./dom.js";
import { report } from "./notices.js";
import { setTitle, showScreen } from "./screens.js";
import { BOTS, counted, seatName } from "./words.js";

/** @import { Game } from "../client/types.js" */

const REFRESH_MS = 15_000;

/** @param {AbortSignal} signal */
export function showStart(signal) {
  const screen = fromTemplate("start");
  const [play, anyone] = [find(".play", screen), find(".anyone", screen)];
  const seats = [{ name: savedName() }, ...BOTS.map((bot) => ({ bot }))];
  play.onclick = () => whileBusy(play, () => startGame({ seats }).catch(report));
  anyone.onclick = () => whileBusy(anyone, () => findAnyone(signal).catch(report));
  find(".show-rules", screen).onclick = () => showRules();
  showScreen(screen);

  if (savedQuickMatch()) anyone.click();
  needsApiKey().then((needed) => (anyone.hidden = needed));
  keepListing(find(".your-games", screen), signal);
}

/** Strangers can meet only on a server that lets anyone start a game. */
async function needsApiKey() {
  try {
    return Boolean((await (await fetch("web/settings.json")).json()).needs_api_key);
  } catch {
    return false;
  }
}

/**
 * Someone who is in the queue already goes back to that seat, and does not take another.
 * @param {AbortSignal} signal
 */
async function findAnyone(signal) {
  const queued = (await unfinishedGames(signal)).find((game) => game.start_deadline);
  if (signal.aborted) return;
  if (queued) location.assign(addressOf(queued.id));
  else await playWithAnyone();
}

/**
 * @param {HTMLElement} section
 * @param {AbortSignal} signal
 */
async function keepListing(section, signal) {
  while (true) {
    const games = await unfinishedGames(signal);
    if (signal.aborted) return;
    games.sort((a, b) => Number(isYourTurn(b)) - Number(isYourTurn(a)));
    updateChildren(find("ul", section), games.map(drawGame));
    section.hidden = !games.length;
    // Only a game that keeps people waiting is worth the tab's title.
    setTitle(games.some((game) => isYourTurn(game) && !isAgainstBots(game)) ? "Your turn" : "");
    await sleep(REFRESH_MS, signal);
  }
}

/** @param {Game} game */
function drawGame(game) {
  const others = game.seats.filter((seat) => seat.seat !== game.you && !seat.open);
  const bots = others.filter((seat) => seat.bot).length;
  const names = others.filter((seat) => !seat.bot).map(({ seat }) => seatName(game, seat));
  if (bots) names.push(counted(bots, "bot"));
  const company = names.length
    ? `With ${new Intl.ListFormat("en-GB").format(names)}`
    : "Your table";
  return html(
    "li",
    {},
    html(
      "a",
      { href: addressOf(game.id) },
      html("span", { class: "name" }, company),
      html("span", { class: isYourTurn(game) ? "state due" : "state" }, state(game)),
    ),
  );
}

/** @param {Game} game */
function state(game) {
  if (isYourTurn(game)) return "Your turn";
  if (areYouAway(game)) return "You are away";
  if (game.status === "playing") return "In play";
  if (areYouInvited(game)) return "Rematch called";
  return emptySeats(game) ? `Waiting for ${counted(emptySeats(game), "player")}` : "Ready to deal";
}
