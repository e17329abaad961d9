/** Builds elements. Strings become text nodes, so a name can never become markup. */

import { translate } from "../texts/texts.js";

/** @typedef {Node | string | null | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => typeof child === "string" || child instanceof Node));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * An element that the page is known to have.
 * @param {string} selector
 * @param {ParentNode} [root]
 */
export const find = (selector, root = document) =>
  /** @type {HTMLElement & HTMLInputElement & HTMLFormElement} */ (root.querySelector(selector));

/**
 * A copy of one of the templates in index.html, in the chosen language.
 * @param {string} id
 */
export function fromTemplate(id) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById(id));
  const copy = /** @type {HTMLElement} */ (
    document.importNode(template.content, true).firstElementChild
  );
  translate(copy);
  return copy;
}

/**
 * Sets CSS custom properties, since the content security policy forbids a `style` attribute.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Record<string, string | number>} variables
 */
export function setVariables(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, String(value));
  }
  return element;
}

/**
 * Sets text only if it differs, since a screen reader repeats a live region whenever it is set.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Replaces only the children that differ, so that the focus and a click in progress survive.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function updateChildren(parent, children) {
  const present = [...parent.children];
  children.forEach((child, place) => {
    if (!present[place]) parent.append(child);
    else if (!present[place].isEqualNode(child)) present[place].replaceWith(child);
  });
  for (const extra of present.slice(children.length)) extra.remove();
}

/**
 * Runs a button's action once at a time. Unlike `disabled`, this keeps the focus on the button.
 * @param {Element} button
 * @param {() => unknown} action
 */
export async function whileBusy(button, action) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    await action();
  } finally {
    button.ariaBusy = null;
  }
}

/**
 * Shows a button with this action, or hides it.
 * @param {HTMLElement} element
 * @param {boolean} isOffered
 * @param {() => unknown} action
 */
export function offer(element, isOffered, action) {
  element.hidden = !isOffered;
  element.onclick = () => whileBusy(element, action);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", class: "button", ...attributes }, label);
  element.onclick = () => whileBusy(element, action);
  return element;
}

/**
 * Animates, unless the player has asked for less motion.
 * @param {Element} element
 * @param {Keyframe[]} keyframes
 * @param {KeyframeAnimationOptions} timing
 */
export function animate(element, keyframes, timing) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  element.animate(keyframes, {
    easing: "cubic-bezier(.2, .7, .2, 1)",
    fill: "backwards",
    ...timing,
  });
}
