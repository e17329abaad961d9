/** The link that seats a friend or, once the table is full, lets them watch. */

import { addressOf } from "../play/address.js";
import { find, fromTemplate } from "./dom.js";
import { notify } from "./notices.js";

/** @param {string} gameId */
export function drawInvitation(gameId) {
  const invitation = fromTemplate("invitation");
  const link = find("input", invitation);
  link.value = addressOf(gameId);
  link.onfocus = () => link.select();

  const copy = find("button", invitation);
  copy.onclick = async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
    } catch {
      // Plain http has only the old way.
      if (!document.execCommand("copy")) return notify("The link is selected: copy it from there.");
    }
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy link"), 2000);
  };
  return invitation;
}
