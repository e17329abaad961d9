/** A link in a field, with a button that copies it. */

import { t } from "../texts/texts.js";
import { find, fromTemplate } from "./dom.js";
import { notify } from "./notices.js";

/**
 * @param {string} address
 * @param {string} label
 */
export function copyableLink(address, label) {
  const field = fromTemplate("copyable-link");
  const link = find("input", field);
  link.value = address;
  link.ariaLabel = label;
  link.onfocus = () => link.select();

  const copy = find("button", field);
  copy.onclick = async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
    } catch {
      // Plain HTTP has no `navigator.clipboard`.
      if (!document.execCommand("copy")) return notify(t("link.selected"));
    }
    copy.textContent = t("link.copied");
    setTimeout(() => (copy.textContent = t("link.copy")), 2000);
  };
  return field;
}
