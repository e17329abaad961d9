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
  return key == null ? randomKey() : secret("idempotency key", String(key))!;
}

/** A random (version 4) UUID, for an idempotency key that you keep in order to repeat a write. */
export function randomKey(): string {
  // A page served over plain HTTP has no `crypto.randomUUID`.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = 0x40 | (bytes[6]! & 0x0f);
  bytes[8] = 0x80 | (bytes[8]! & 0x3f);
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/**
 * The key for one of the requests that a call is split into. A UUID stays one, since a server ties
 * other keys to the caller's address, which can change.
 */
export function keyForPart(key: string, part: number): string {
  if (!part) return key;
  if (!/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(key)) return `${key}-${part}`;
  return key.slice(0, -7) + (parseInt(key.slice(-7), 16) ^ part).toString(16).padStart(7, "0");
}

/** Whether a move, as a bot or a person gives it, is a pass. */
export function isPass(move: string): boolean {
  if (typeof move !== "string") throw new TypeError(`A move is a card or "pass", not ${move}.`);
  return move.trim().toLowerCase() === "pass";
}
