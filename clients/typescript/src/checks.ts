/** Checks on what a caller configures, for mistakes that would otherwise fail obscurely. */

/** The address with no slash at its end. In a page, it may be relative. */
export function serverUrl(url: string): string {
  const page = globalThis.location?.href;
  try {
    const { protocol, origin, pathname, username, search, hash } = new URL(url, page);
    if (/^https?:$/.test(protocol) && !username && !search && !hash) {
      return origin + pathname.replace(/\/+$/, "");
    }
  } catch {
    // Refused below, with a clearer message.
  }
  throw new TypeError("The server's URL must look like http://127.0.0.1:8000.");
}

/** A token or a key, checked here because `fetch` would quote a bad one in its error. */
export function secret(what: string, value?: string | null): string | null {
  if (value == null || /^[!-~]([ -~]*[!-~])?$/.test(value)) return value ?? null;
  throw new TypeError(`The ${what} must be printable ASCII, with no space or newline around it.`);
}
