/** The dialogs that ask before a step that matters to someone. */

import { mayChangeDevice, mayResign } from "../play/offers.js";
import { areYouAway, isAgainstBots } from "../play/situation.js";
import { list, t } from "../texts/texts.js";
import { openDialog } from "./dialogs.js";
import { find, fromTemplate } from "./dom.js";
import { botName, BOTS, playerName } from "./words.js";

/** @import { BotName, Game } from "../client/types.js" */

/**
 * The button that changes nothing is the prominent one, where a hurried thumb goes.
 * @param {{title: string, why: string, yes: string, no: string}} texts
 */
async function ask({ title, why, yes, no }) {
  const dialog = fromTemplate("question-dialog");
  dialog.ariaLabel = find("h2", dialog).textContent = title;
  find("p", dialog).textContent = why;
  find("[value=yes]", dialog).textContent = yes;
  find(".dismiss", dialog).textContent = no;
  return Boolean(await openDialog(dialog));
}

/** @param {string} name Of a player who has kept the table waiting. */
export const askToCover = (name) =>
  ask({
    title: t("cover.title"),
    why: t("cover.why", { name }),
    yes: t("cover.yes"),
    no: t("ask.keepWaiting"),
  });

/** @param {string} name */
export const askToRemove = (name) =>
  ask({
    title: t("remove.title", { name }),
    why: t("remove.why"),
    yes: t("room.remove"),
    no: t("ask.cancel"),
  });

/** @param {string[]} names Of those who are invited, and have not answered. */
export const askToStartWithout = (names) =>
  ask({
    title: t("startWithout.title", { names: list(names) }),
    why: t("startWithout.why"),
    yes: t("startWithout.yes"),
    no: t("ask.keepWaiting"),
  });

/** @param {string} name Which a seat already has. */
export const askToJoinAgain = (name) =>
  ask({
    title: t("joinAgain.title", { name }),
    why: t("room.otherDevice"),
    yes: t("joinAgain.yes"),
    no: t("ask.cancel"),
  });

/** @param {Game} game */
export function askToResign(game) {
  const [other, ...more] = game.seats.filter(
    ({ seat, resigned }) => seat !== game.you && !resigned,
  );
  return ask({
    title: t("resign.title"),
    why: more.length
      ? t("resign.why")
      : t("resign.why.last", { name: playerName(game, other.seat) }),
    yes: t("table.resign"),
    no: t("resign.no"),
  });
}

/**
 * @param {Game} game
 * @returns {Promise<{choice: string, bot: BotName | null}>} The choice is `away`, `device`,
 *   `resign`, `leave` or empty. A null bot leaves the seat open.
 */
export async function askToLeave(game) {
  const dialog = fromTemplate("leave-dialog");
  find(".for-a-while", dialog).hidden = areYouAway(game) || game.ranked;
  if (isAgainstBots(game)) find(".for-a-while p", dialog).textContent = t("leave.away.waits");
  find("[value=device]", dialog).hidden = !mayChangeDevice(game);
  find("[value=resign]", dialog).hidden = !mayResign(game);
  const select = find("select", dialog);
  // During a hand, an open seat would show its cards to anyone.
  if (game.status !== "playing") select.append(new Option(t("leave.toAnyone"), ""));
  if (!game.ranked) select.append(...BOTS.map((bot) => new Option(botName(bot), bot)));
  select.value = game.status === "waiting" ? "" : "heuristic";
  find(".field", dialog).hidden = game.ranked;

  const choice = await openDialog(dialog);
  return { choice, bot: BOTS.find((bot) => bot === select.value) ?? null };
}

/** @param {{refused: boolean}} last Whether a key has been tried already. */
export async function askForApiKey({ refused }) {
  const dialog = fromTemplate("api-key-dialog");
  find(".error", dialog).hidden = !refused;
  return (await openDialog(dialog)) ? find("input", dialog).value.trim() : null;
}
