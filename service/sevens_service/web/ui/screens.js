/** The page shows one screen at a time. */

import { drawCard } from "./card.js";
import { find, fromTemplate } from "./dom.js";

/**
 * @param {HTMLElement} screen
 * @param {string} title
 */
export function showScreen(screen, title) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  drawSampleCards(screen);
  find("main").replaceChildren(screen);
  document.title = title;
  scrollTo(0, 0);
  find("[data-focus]", screen)?.focus({ preventScroll: true });
}

/**
 * @param {string} title
 * @param {string} why
 */
export function showDeadEnd(title, why) {
  const screen = fromTemplate("dead-end");
  find("h1", screen).textContent = title;
  find("p", screen).textContent = why;
  showScreen(screen, `${title} · Sevens`);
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
