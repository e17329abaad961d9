/** The bar above the table: how far the game has come, and the buttons that open dialogs. */

import { isMatch, openSeats } from "../play/situation.js";
import { showReplayOverTable } from "../replay/screens.js";
import { askToLeave, showInvitation, showRules, showScores } from "./dialogs.js";
import { find, setText } from "./dom.js";

/** @import { Game } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */

/**
 * @param {HTMLElement} bar
 * @param {Game} game
 * @param {Actions} actions
 */
export function showMenu(bar, game, actions) {
  const { you, last_hand, status } = game;
  setText(find(".stage", bar), stage(game));
  find(".show-rules", bar).onclick = () => showRules(game);
  find(".show-invitation", bar).onclick = () => showInvitation(game);
  find(".show-scores", bar).hidden = !last_hand || status !== "playing";
  find(".show-scores", bar).onclick = async () => {
    if (!last_hand || (await showScores(game, last_hand)) !== "replay") return;
    showReplayOverTable(game, last_hand.hand_number);
  };
  find(".leave", bar).hidden = you === null || status === "finished";
  find(".leave", bar).onclick = async () => {
    const choice = await askToLeave(game);
    if (choice === "away") actions.setAway(true);
    else if (choice) actions.leave(choice);
  };
}

/** @param {Game} game */
function stage(game) {
  const { hands_to_win, hands_to_play, points_limit } = game.rules;
  const isFull = !openSeats(game) && game.status !== "finished";
  const watching = game.you === null && (isFull ? "Watching a full table" : "Watching");
  const progress = [
    `Hand ${game.hand_number}${hands_to_play ? ` of ${hands_to_play}` : ""}`,
    hands_to_win > 1 && `First to ${hands_to_win}`,
    points_limit && `Ends at ${points_limit}`,
  ];
  const showsProgress = isMatch(game.rules) && game.hand_number > 0;
  return [watching, ...(showsProgress ? progress : [])].filter(Boolean).join(" · ");
}
