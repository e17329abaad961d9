/** The bar above the table: how far the game has come, and the buttons that open dialogs. */

import { mayChangeDevice, mayInvite, mayLeave, mayResign } from "../play/offers.js";
import { page } from "../play/page.js";
import { isMatch, isQueue, openSeats } from "../play/situation.js";
import { showReplayOverTable } from "../replay/screens.js";
import { t } from "../texts/texts.js";
import { showInvitation, showRules, showScores, showSeatLink } from "./dialogs.js";
import { find, offer, setText } from "./dom.js";
import { askToLeave, askToResign } from "./questions.js";

/** @import { Game } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */

/**
 * @param {HTMLElement} bar
 * @param {Game} game
 * @param {Actions} actions
 */
export function showMenu(bar, game, actions) {
  const { last_hand, status } = game;
  const resign = async () => (await askToResign(game)) && actions.resign();

  async function leave() {
    if (isQueue(game)) return actions.leaveQueue();
    const { choice, bot } = await askToLeave(game);
    if (choice === "away") actions.setAway(true);
    else if (choice === "device") showSeatLink(game);
    else if (choice === "resign") resign();
    else if (choice === "leave") actions.leave(bot);
  }

  setText(find(".stage", bar), stage(game));
  offer(find(".show-rules", bar), true, () => showRules(game));
  offer(find(".show-invitation", bar), mayInvite(game), () => showInvitation(game));
  offer(find(".show-seat-link", bar), mayChangeDevice(game), () => showSeatLink(game));
  offer(find(".show-scores", bar), Boolean(last_hand) && status === "playing", async () => {
    if (!last_hand || (await showScores(game, last_hand)) !== "replay") return;
    showReplayOverTable(game, last_hand.hand_number);
  });
  offer(find(".leave", bar), mayLeave(game), leave);
  // The ordinary table's bar is full, and there Resign is among the ways to leave.
  offer(find(".resign", bar), mayResign(game) && (page.isEmbedded || !mayLeave(game)), resign);
}

/** @param {Game} game */
function stage(game) {
  const { hands_to_win, hands_to_play, points_limit } = game.rules;
  const hand = game.hand_number;
  const isFull = mayInvite(game) && !openSeats(game) && game.status !== "finished";
  const watching = game.you === null && t(isFull ? "stage.watchingFull" : "stage.watching");
  const progress = [
    hands_to_play ? t("stage.handOf", { hand, hands: hands_to_play }) : t("stage.hand", { hand }),
    hands_to_win > 1 && t("stage.firstTo", { count: hands_to_win }),
    points_limit && t("stage.endsAt", { count: points_limit }),
  ];
  const showsProgress = isMatch(game.rules) && hand > 0;
  return [watching, ...(showsProgress ? progress : [])].filter(Boolean).join(" · ");
}
