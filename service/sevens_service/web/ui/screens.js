/** The page shows one screen at a time. */

import { isNoSuchGame, isProblem } from "../client/sevens.js";
import { mayTakeFocus, page } from "../play/page.js";
import { t } from "../texts/texts.js";
import { drawCard } from "./card.js";
import { find, fromTemplate, setVariables } from "./dom.js";
import { problemText } from "./notices.js";

const barHeight = new ResizeObserver(([{ target }]) =>
  setVariables(find(".notices"), { bar: `${target.clientHeight}px` }),
);

/**
 * @param {HTMLElement} screen
 * @param {string} [title]
 */
export function showScreen(screen, title = "") {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  drawSampleCards(screen);
  if (page.isEmbedded) removeWaysOut(screen);
  find("main").replaceChildren(screen);
  barHeight.disconnect();
  setVariables(find(".notices"), { bar: "0px" });
  for (const bar of screen.querySelectorAll(".bar")) barHeight.observe(bar);
  setTitle(title);
  scrollTo(0, 0);
  if (mayTakeFocus()) find("[data-focus]", screen)?.focus({ preventScroll: true });
}

/**
 * In an app's page the table shows one game, so nothing leads to the front page.
 * @param {HTMLElement} screen
 */
export function removeWaysOut(screen) {
  find(".bar h1 a", screen)?.removeAttribute("href");
  find(".actions", screen)?.remove();
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title ? `${title} · ${t("name")}` : t("name");
}

/**
 * Says why a game cannot be shown.
 * @param {unknown} error
 */
export function showFailure(error) {
  if (isNoSuchGame(error)) showDeadEnd(t("failure.noGame"), t("failure.noGame.why"));
  else if (isProblem(error, "token_required"))
    showDeadEnd(t("failure.private"), t("failure.private.why"));
  else showDeadEnd(t("failure.other"), problemText(error));
}

/**
 * @param {string} title
 * @param {string} why
 */
export function showDeadEnd(title, why) {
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
