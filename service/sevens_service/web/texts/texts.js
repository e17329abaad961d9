/** The table's language: its texts, plurals, numbers, lists and times. */

import english from "./en.js";

/** @typedef {keyof typeof english} Key */
/** @typedef {string | {[Form in Intl.LDMLPluralRule]?: string} & {other: string}} Text */
/** @typedef {Record<Key, Text>} Catalogue */

/** @type {Record<string, () => Promise<{default: Catalogue}>>} */
const CATALOGUES = {
  en: async () => ({ default: english }),
  de: () => import("./de.js"),
  es: () => import("./es.js"),
  ja: () => import("./ja.js"),
};

/** @type {Catalogue} */
let catalogue = english;
let locale = "en";
let plurals = new Intl.PluralRules(locale);
let numbers = new Intl.NumberFormat(locale);

/** Whether the texts come from one of the translations beside this file. */
export let isTranslated = false;

/**
 * Uses the first of these languages that there are texts for, or else English.
 * @param {readonly string[]} tags
 * @param {object} [messages] Texts that replace the catalogue's, in the first of the languages.
 */
export async function chooseLanguage(tags, messages = {}) {
  const wanted = tags.flatMap(parseTag);
  const own = Object.entries(messages).filter(isUsable);
  const shipped = wanted.find(({ language }) => Object.hasOwn(CATALOGUES, language));
  const loaded = shipped && (await CATALOGUES[shipped.language]().catch(() => undefined));
  catalogue = { ...(loaded?.default ?? english), ...Object.fromEntries(own) };
  isTranslated = Boolean(loaded) && loaded?.default !== english;
  locale = String((loaded ? shipped : own.length > 0 && wanted[0]) || "en");
  [plurals, numbers] = [new Intl.PluralRules(locale), new Intl.NumberFormat(locale)];
  document.documentElement.lang = locale;
}

/** @param {string} tag */
function parseTag(tag) {
  try {
    return [new Intl.Locale(tag.trim().replaceAll("_", "-"))];
  } catch {
    return [];
  }
}

/** @param {[string, any]} entry One of a page's `messages`. */
function isUsable([key, text]) {
  const forms = typeof text === "string" ? [text] : [text?.other, ...Object.values(text ?? {})];
  if (!isKey(key)) console.warn(`sevens-table has no text named "${key}".`);
  else if (forms.every((form) => typeof form === "string")) return true;
  else console.warn(`The text "${key}" must be a string, or plural forms that include "other".`);
  return false;
}

/**
 * @param {string} key
 * @returns {key is Key}
 */
export const isKey = (key) => Object.hasOwn(english, key);

/**
 * A text, with each `{placeholder}` filled. `count` chooses among plural forms.
 * @param {Key} key
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const text = catalogue[key];
  const form =
    typeof text === "string" ? text : (text[plurals.select(Number(values.count))] ?? text.other);
  return form.replace(/\{(\w+)\}/g, (placeholder, name) => {
    const value = Object.hasOwn(values, name) ? values[name] : placeholder;
    return typeof value === "number" ? number(value) : value;
  });
}

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** @param {string[]} items */
export const list = (items) => new Intl.ListFormat(locale).format(items);

/**
 * @param {number} value
 * @param {string} unit
 */
const measure = (value, unit) =>
  new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay: "long" }).format(value);

/**
 * An exact length of time, in the largest unit that it is a whole number of.
 * @param {number} seconds
 */
export function duration(seconds) {
  if (seconds % 3600 === 0) return measure(seconds / 3600, "hour");
  return seconds % 60 === 0 ? measure(seconds / 60, "minute") : measure(seconds, "second");
}

/**
 * A length of time as a number under 100, and its unit.
 * @param {number} seconds
 * @returns {[number, "second" | "minute" | "hour"]}
 */
export function roughly(seconds) {
  if (seconds <= 99) return [Math.ceil(seconds), "second"];
  return seconds < 5970
    ? [Math.round(seconds / 60), "minute"]
    : [Math.round(seconds / 3600), "hour"];
}

/** @param {number} seconds */
export const timeLeft = (seconds) => measure(...roughly(seconds));

/** @param {number} seconds */
export function ago(seconds) {
  const format = new Intl.RelativeTimeFormat(locale);
  if (seconds >= 48 * 3600) return format.format(-Math.floor(seconds / 86_400), "day");
  const [value, unit] = roughly(Math.max(seconds, 1));
  return format.format(-value, unit);
}

/**
 * Fills in a template: `data-text` names an element's text, and `data-text-X` its attribute X.
 * @param {Element} root
 */
export function translate(root) {
  for (const element of [root, ...root.querySelectorAll("*")]) {
    for (const { name, value } of [...element.attributes]) {
      const key = /** @type {Key} */ (value);
      if (name === "data-text") element.prepend(t(key));
      else if (name.startsWith("data-text-")) element.setAttribute(name.slice(10), t(key));
    }
  }
}
