/** Play without a pointer: the focus goes to the next action, and the arrow keys choose. */

import { mayTakeFocus } from "../play/page.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

const isBusyElsewhere = () => Boolean(document.querySelector("dialog[open]"));

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
const visible = (root, selector) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))].filter(
    (element) => element.offsetParent,
  );

/** Whether the focus is on nothing, on something that is gone, or on a card that cannot be played. */
export function hasLostFocus() {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  return !focused?.offsetParent || focused.matches(":disabled, .hand, .held:not(.playable)");
}

/**
 * Focuses the first match, unless the player has put the focus somewhere useful.
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {boolean} Whether there is a match.
 */
export function offerFocus(root, selector) {
  const [match] = visible(root, selector);
  const hasChosen = document.activeElement?.matches(`${selector}, .bar :focus-visible, .undo *`);
  if (!hasChosen && !isBusyElsewhere() && mayTakeFocus()) match?.focus({ preventScroll: true });
  return Boolean(match);
}

/**
 * @param {string} selector
 * @param {AbortSignal} signal
 */
export function moveFocusWithArrows(selector, signal) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    // A key held down must not play the next turn too.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    const step = STEPS[event.key];
    const choices = visible(document, selector);
    if (!step || !choices.length || event.altKey || event.metaKey || isBusyElsewhere()) return;
    event.preventDefault();
    const current = choices.findIndex((choice) => choice === document.activeElement);
    choices.at(current < 0 ? 0 : (current + step) % choices.length)?.focus();
  }
  addEventListener("keydown", onKey, { signal });
}
