/** Passing words: refusals, the state of the connection, and news for screen readers. */

import { connection, isProblem } from "../client/http.js";
import { find, html, setText } from "./dom.js";
import { withCardNames } from "./words.js";

const NOTICE_MS = 6000;
const MOST_ANNOUNCEMENTS = 12;

/** The server's words are for programmers where a player needs only these. */
const PLAINER = {
  stale_version: "The table changed before your move arrived. Have another look.",
  table_full: "Someone else took the last seat. You can still watch.",
};

let timer = 0;

/** @param {string} text */
export function notify(text) {
  const notice = find("#notice");
  notice.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
}

/** @param {unknown} error */
export function report(error) {
  const plainer = Object.entries(PLAINER).find(([code]) => isProblem(error, code));
  notify(plainer?.[1] ?? withCardNames(error instanceof Error ? error.message : String(error)));
}

/**
 * Read out, and never seen.
 * @param {string} text
 */
export function announce(text) {
  const log = find("#announcements");
  if (text) log.append(html("p", {}, text.trim()));
  if (log.children.length > MOST_ANNOUNCEMENTS) log.firstChild?.remove();
}

/** @param {string} text */
const showConnection = (text) => setText(find("#connection"), text);

connection.addEventListener("lost", () => showConnection("Connection lost. Reconnecting…"));
connection.addEventListener("found", () => showConnection(""));
addEventListener("hashchange", () => showConnection(""));
