/** Checks on what a caller configures, for mistakes that would otherwise fail obscurely. */

/** The server's address. In a page, it may be relative. */
export function serverUrl(url: string): URL {
  const page = globalThis.location?.href;
  try {
    const parsed = new URL(url, page);
    if (/^https?:$/.test(parsed.protocol) && !parsed.search && !parsed.hash) return parsed;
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

/** The caller's own idempotency key, or else a random one. */
export function keyOrNew(key?: string): string {
  // A page served over plain HTTP has no `crypto.randomUUID`.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0"));
  return secret("idempotency key", key) ?? hex.join("");
}

/** Whether a move, as a bot or a person gives it, is a pass. */
export function isPass(move: string): boolean {
  if (typeof move !== "string") throw new TypeError(`A move is a card or "pass", not ${move}.`);
  return move.trim().toLowerCase() === "pass";
}
