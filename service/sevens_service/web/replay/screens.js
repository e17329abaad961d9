/** The three ways to a replay: over a table, from a link, and from a file. */

import { handleOn } from "../client/sevens.js";
import { savedGame } from "../client/storage.js";
import { replayAddressOf } from "../play/address.js";
import { watchBots } from "../play/create.js";
import { page } from "../play/page.js";
import { t } from "../texts/texts.js";
import { openDialog, showReplayLink } from "../ui/dialogs.js";
import { find, fromTemplate, html, setText, whileBusy } from "../ui/dom.js";
import { refuse, report } from "../ui/notices.js";
import { removeWaysOut, showFailure, showScreen } from "../ui/screens.js";
import { BOTS, seatName } from "../ui/words.js";
import { checkShape } from "./positions.js";
import { readRecords } from "./record-file.js";
import { Viewer } from "./viewer.js";

/** @import { Game, GameRecord } from "../client/types.js" */
/** @import { Entry } from "./record-file.js" */

const OVER_TABLE = "replay";

let overTable = new AbortController();

/**
 * The table goes on beneath it, so that the player misses no deal and no rematch.
 * @param {Game} game
 * @param {number} hand
 */
export async function showReplayOverTable(game, hand) {
  closeReplay();
  const { signal } = (overTable = new AbortController());
  addEventListener("hashchange", closeReplay, { signal });
  try {
    const viewer = await viewerOfGame(game.id, { hand, you: game.you }, signal, game.private);
    const dialog = html("dialog", { class: "whole", "aria-label": t("replay") }, viewer.element);
    find(".dismiss", dialog).hidden = false;
    signal.addEventListener("abort", () => dialog.close());
    // It fills the screen, so the browser's Back should lead to the table, and not out of the game.
    if (page.isEmbedded) removeWaysOut(dialog);
    else history.pushState(OVER_TABLE, "");
    addEventListener("popstate", closeReplay, { signal });
    await openDialog(dialog);
    if (history.state === OVER_TABLE) history.back();
  } catch (error) {
    if (!signal.aborted) report(error);
  }
  if (!signal.aborted) closeReplay();
}

export function closeReplay() {
  overTable.abort();
}

/**
 * @param {string} gameId
 * @param {URLSearchParams} fields
 * @param {AbortSignal} signal
 */
export async function showGameReplay(gameId, fields, signal) {
  const [hand, move] = [Number(fields.get("hand")), Number(fields.get("move"))];
  try {
    const viewer = await viewerOfGame(gameId, { hand, move, play: fields.has("play") }, signal);
    showScreen(viewer.element, t("replay"));
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

/**
 * @param {string} gameId
 * @param {Parameters<Viewer["show"]>[1]} start
 * @param {AbortSignal} signal
 * @param {boolean} [isPrivate]
 */
async function viewerOfGame(gameId, start, signal, isPrivate = false) {
  const record = await handleOn(gameId, isPrivate ? savedGame(gameId).seat : undefined).record({
    signal,
  });
  checkShape(record);
  const viewer = new Viewer(signal);
  viewer.show(record, start);
  const share = find(".share", viewer.element);
  share.hidden = page.isEmbedded || isPrivate;
  share.onclick = () =>
    showReplayLink(replayAddressOf(gameId, { hand: viewer.hand, move: viewer.move }), record);
  return viewer;
}

/** @param {AbortSignal} signal */
export function showFileReplay(signal) {
  const screen = fromTemplate("replay-start");
  const viewer = new Viewer(signal);
  const chooser = html("input", { type: "file" });

  /** @param {File | undefined} file */
  async function open(file) {
    if (!file) return;
    try {
      const entries = await readRecords(file);
      if (signal.aborted) return;
      offerGames(viewer, entries);
      showScreen(viewer.element, t("replay"));
    } catch (error) {
      const problem = t("bad.file", { file: file.name, why: /** @type {Error} */ (error).message });
      if (screen.isConnected) setText(find(".problem", screen), problem);
      else refuse(problem);
    }
    chooser.value = ""; // Or choosing the same file again would be no change.
  }

  chooser.onchange = () => open(chooser.files?.[0]);
  for (const root of [screen, viewer.element]) {
    find(".open-file", root).hidden = false;
    find(".open-file", root).onclick = () => chooser.click();
    root.ondragover = (event) => event.preventDefault();
    root.ondrop = (event) => {
      event.preventDefault();
      open(event.dataTransfer?.files[0]);
    };
  }
  const watch = find(".watch-bots", screen);
  watch.onclick = () => whileBusy(watch, () => watchBots([...BOTS, "expert"]).catch(report));
  showScreen(screen, t("replays"));
}

/**
 * Lists a file's games, all of them or one player's, and shows the first.
 * @param {Viewer} viewer
 * @param {Entry[]} entries
 */
function offerGames(viewer, entries) {
  const [players, games] = [".player-picker", ".game-picker"].map((picker) => {
    find(`label:has(${picker})`, viewer.element).hidden = entries.length < 2;
    return find(picker, viewer.element);
  });
  const everyone = [...new Set(entries.flatMap(({ record }) => namesIn(record)))].sort();
  fill(players, [
    new Option(t("replay.everyone"), ""),
    ...everyone.map((name) => new Option(name, name)),
  ]);

  const showGame = () => {
    const { number, record, problem } = entries[Number(games.value)];
    if (record) viewer.show(record);
    else viewer.showProblem(t("bad.record", { number, why: problem ?? "" }));
  };
  const listGames = () => {
    const options = entries.flatMap(({ number, record }, index) => {
      const names = namesIn(record);
      if (players.value && !names.includes(players.value)) return [];
      return [
        new Option(`${number}: ${names.join(", ") || t("replay.unreadable")}`, String(index)),
      ];
    });
    fill(games, options);
    showGame();
  };
  games.onchange = showGame;
  players.onchange = listGames;
  listGames();
}

/** @param {GameRecord | undefined} record */
const namesIn = (record) =>
  record?.seats.map((_, seat) => seatName({ seats: record.seats, you: null }, seat)) ?? [];

/**
 * There can be more options than a call can have arguments.
 * @param {HTMLElement} select
 * @param {HTMLOptionElement[]} options
 */
function fill(select, options) {
  const fragment = new DocumentFragment();
  for (const option of options) fragment.append(option);
  select.replaceChildren(fragment);
}
