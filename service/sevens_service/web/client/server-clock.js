/** The server's time. Deadlines are on its clock, and this device's may be hours out. */

const JUMP_MS = 3000;

/** How many milliseconds the server's clock is ahead. @type {number | null} */
let ahead = null;

/** @param {string | null} date An answer's `Date` header. */
export function noteServerTime(date) {
  const sample = Date.parse(date ?? "") - Date.now();
  if (Number.isNaN(sample)) return;
  // The header is rounded down and arrives late, so the greatest sample is the most accurate.
  // A much smaller one means that one of the clocks was reset.
  if (ahead === null || sample > ahead || sample < ahead - JUMP_MS) ahead = sample;
}

/** @param {string} time A time that the server wrote. */
export const secondsUntil = (time) => (Date.parse(time) - Date.now() - (ahead ?? 0)) / 1000;
