/** The page shows one screen at a time. */

import { isNoSuchGame } from "../client/http.js";
import { drawCard } from "./card.js";
import { find, fromTemplate } from "./dom.js";

/**
 * @param {HTMLElement} screen
 * @param {string} [title]
 */
export function showScreen(screen, title = "") {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  drawSampleCards(screen);
  find("main").replaceChildren(screen);
  setTitle(title);
  scrollTo(0, 0);
  find("[data-focus]", screen)?.focus({ preventScroll: true });
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title ? `${title} · Sevens` : "Sevens";
}

/**
 * Says why a game cannot be shown.
 * @param {unknown} error
 */
export function showFailure(error) {
  const [title, why] = isNoSuchGame(error)
    ? ["No such table", "This game has expired or was deleted, or the link is cut short."]
    : ["This game cannot be shown", /** @type {Error} */ (error).message];
  const screen = fromTemplate("dead-end");
  find("h1", screen).textContent = title;
  find("p", screen).textContent = why;
  showScreen(screen, title);
}

/**
 * Fills each `data-cards="7D 8D"` of a template.
 * @param {HTMLElement} root
 */
export function drawSampleCards(root) {
  for (const sample of root.querySelectorAll("[data-cards]")) {
    sample.replaceChildren(...(sample.getAttribute("data-cards") ?? "").split(" ").map(drawCard));
  }
}
