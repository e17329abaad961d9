/** Brief messages: refusals, the state of the connection, and news for screen readers. */

import { connection, isProblem } from "../client/http.js";
import { find, html, setText } from "./dom.js";
import { withCardNames } from "./words.js";

const NOTICE_MS = 6000;
const MAX_ANNOUNCEMENTS = 12;

/** Messages for players, by error code, where the server's own is meant for programmers. */
const PLAINER = {
  hand_in_play: "The cards have just been dealt. Have another look.",
  seats_open: "A seat has just been opened. Have another look.",
  table_full: "Someone else took the last seat. You can still watch.",
};

let timer = 0;
let isRefusal = false;

/** @param {string} text */
export function notify(text) {
  const notice = find("#notice");
  notice.textContent = text;
  isRefusal = false;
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

/** @param {unknown} error */
export function report(error) {
  const plainer = Object.entries(PLAINER).find(([code]) => isProblem(error, code));
  refuse(plainer?.[1] ?? withCardNames(error instanceof Error ? error.message : String(error)));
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

connection.addEventListener("lost", () => showConnection("Connection lost. Reconnecting…"));
connection.addEventListener("found", () => showConnection(""));
addEventListener("hashchange", () => showConnection(""));
