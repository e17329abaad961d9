/** What the table asks of the page around it. `embedded.js` replaces these in an app's page. */

import { addressOf } from "./address.js";

/** @import { Game } from "../client/types.js" */

export const page = {
  isEmbedded: false,

  /** @type {(action: "rematch" | "resign" | "leave" | "hint") => boolean} */
  allows: () => true,

  /** @param {string} gameId */
  goToRematch: (gameId) => location.assign(addressOf(gameId)),

  /** Called with each of the server's views, once it is on the screen. @type {(game: Game) => void} */
  onShown: () => {},

  /** Called when the game cannot be shown. @type {(error: unknown) => void} */
  onFailure: () => {},
};

/** Whether the table may move the focus. In an app's page, someone may be typing beside it. */
export const mayTakeFocus = () => !page.isEmbedded || document.hasFocus();
