/** Holds back a final step for some seconds, with a button that undoes it. */

import { t } from "../texts/texts.js";
import { button, find, html, setText } from "./dom.js";
import { announce } from "./notices.js";

const UNDO_SECONDS = 6;

/** Undoes the step that is being held back, if there is one. */
export let cancelUndoable = () => {};

/**
 * Resolves with whether to go ahead. Leaving the screen or closing the tab goes ahead at once.
 * @param {"undo.leave" | "undo.decline"} key
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>}
 */
export function unlessUndone(key, signal) {
  cancelUndoable();
  const [text, over] = [html("span"), new AbortController()];
  const undo = button(t("undo"), () => cancelUndoable(), { class: "button small" });
  const bar = find(".notices").appendChild(html("p", { class: "undo" }, text, undo));
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);

  return new Promise((resolve) => {
    /** @param {boolean} goesAhead */
    function end(goesAhead) {
      if (over.signal.aborted) return;
      over.abort();
      if (document.activeElement === undo) focused?.focus({ preventScroll: true });
      bar.remove();
      resolve(goesAhead);
    }
    /** @param {number} count */
    function countDown(count) {
      if (!count || over.signal.aborted) return end(true);
      setText(text, t(key, { count }));
      setTimeout(() => countDown(count - 1), 1000);
    }

    cancelUndoable = () => end(false);
    signal.addEventListener("abort", () => end(true), { signal: over.signal });
    addEventListener("pagehide", () => end(true), { signal: over.signal });
    countDown(UNDO_SECONDS);
    announce(text.textContent ?? "");
    undo.focus({ preventScroll: true });
  });
}
