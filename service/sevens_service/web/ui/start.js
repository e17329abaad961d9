/** The first screen: one click to a game, and the way back to those that you are in. */

import { secondsUntil } from "../client/server-clock.js";
import { sleep } from "../client/sleep.js";
import { savedGame, savedName, savedQuickMatch } from "../client/storage.js";
import { addressOf } from "../play/address.js";
import { startGame } from "../play/create.js";
import { playWithAnyone } from "../play/joining.js";
import {
  areYouAway,
  areYouInvited,
  emptySeats,
  haveYouResigned,
  isAgainstBots,
  isYourTurn,
} from "../play/situation.js";
import { yourGames } from "../play/your-games.js";
import { ago, list, t } from "../texts/texts.js";
import { showRules } from "./dialogs.js";
import { find, fromTemplate, html, updateChildren, whileBusy } from "./dom.js";
import { report } from "./notices.js";
import { houseRules } from "./rules.js";
import { setTitle, showScreen } from "./screens.js";
import { BOTS, seatName, winnerText } from "./words.js";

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
  const queued = (await yourGames(signal)).find(
    ({ id, status }) => status === "waiting" && savedGame(id).queued,
  );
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
    const games = await yourGames(signal);
    if (signal.aborted) return;
    games.sort((a, b) => Number(isYourTurn(b)) - Number(isYourTurn(a)));
    updateChildren(find("ul", section), games.map(drawGame));
    section.hidden = !games.length;
    // Only a game that keeps people waiting is worth the tab's title.
    setTitle(games.some((game) => isYourTurn(game) && !isAgainstBots(game)) ? t("turn.yours") : "");
    await sleep(REFRESH_MS, signal);
  }
}

/** @param {Game} game */
function drawGame(game) {
  const others = game.seats.filter((seat) => seat.seat !== game.you && !seat.open);
  const bots = others.filter((seat) => seat.bot).length;
  const names = others.filter((seat) => !seat.bot).map(({ seat }) => seatName(game, seat));
  if (bots) names.push(t("count.bots", { count: bots }));
  const company = names.length ? t("games.with", { names: list(names) }) : t("games.yourTable");
  const details = [ago(-secondsUntil(game.created_at)), ...houseRules(game, { isBrief: true })];
  return html(
    "li",
    {},
    html(
      "a",
      { href: addressOf(game.id) },
      html("span", { class: "name" }, company),
      html("span", { class: isYourTurn(game) ? "state due" : "state" }, state(game)),
      html("small", {}, details.join(" · ")),
    ),
  );
}

/** @param {Game} game */
function state(game) {
  if (game.status === "finished") return winnerText(game);
  if (isYourTurn(game)) return t("turn.yours");
  if (areYouAway(game)) return t("turn.away");
  if (haveYouResigned(game)) return t("turn.resigned");
  if (game.status === "playing") return t("games.inPlay");
  if (areYouInvited(game)) return t("games.rematch");
  if (game.status === "waiting" && savedGame(game.id).queued) return t("room.looking");
  return emptySeats(game) ? t("room.waiting", { count: emptySeats(game) }) : t("room.ready");
}
