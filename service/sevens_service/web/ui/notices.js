/** Brief messages: refusals, the state of the connection, and news for screen readers. */

import { connection } from "../client/sevens.js";
import { SevensError } from "../generated/client.js";
import { cardBefore, PACK } from "../play/cards.js";
import { isKey, t } from "../texts/texts.js";
import { find, html, setText } from "./dom.js";
import { cardName } from "./words.js";

const NOTICE_MS = 6000;
const MAX_ANNOUNCEMENTS = 12;

let timer = 0;
let isRefusal = false;
/** The address that the notice is about. At another it may be untrue. */
let shownAt = "";

/** @param {string} text */
export function notify(text) {
  const notice = find("#notice");
  notice.textContent = text;
  isRefusal = false;
  shownAt = location.hash;
  clearTimeout(timer);
  timer = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
}

/**
 * Says why an action failed. The next action that succeeds clears it.
 * @param {string} text
 */
export function refuse(text) {
  notify(text);
  isRefusal = true;
}

export function clearRefusal() {
  if (isRefusal) notify("");
}

/**
 * @param {unknown} error
 * @param {string} [move] The one that was refused.
 */
export function report(error, move) {
  showConnection(""); // Nothing is being sent again.
  refuse(problemText(error, move));
}

/**
 * The server's own messages are for programmers, and in English, so this goes by the code.
 * @param {unknown} error
 * @param {string} [move]
 */
export function problemText(error, move = "") {
  if (!(error instanceof SevensError))
    return error instanceof Error ? error.message : String(error);
  const key = `problem.${error.code}`;
  if (!isKey(key)) return t("problem.other", { code: error.code });
  if (!PACK.includes(move)) return t(key);
  return t(key, { card: cardName(move), needed: cardName(cardBefore(move) ?? move) });
}

/**
 * Adds a line to the hidden log that screen readers read out.
 * @param {string} text
 */
export function announce(text) {
  const log = find("#announcements");
  if (text) log.append(html("p", {}, text.trim()));
  if (log.children.length > MAX_ANNOUNCEMENTS) log.firstChild?.remove();
}

/** @param {string} text */
const showConnection = (text) => setText(find("#connection"), text);

connection.addEventListener("lost", () => showConnection(t("connection.lost")));
connection.addEventListener("busy", () => showConnection(t("connection.busy")));
connection.addEventListener("found", () => showConnection(""));
addEventListener("hashchange", () => {
  showConnection("");
  if (location.hash !== shownAt) notify("");
});
