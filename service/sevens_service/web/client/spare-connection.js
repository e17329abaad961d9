/**
 * A browser opens six HTTP/1.1 connections to a host, for all of its tabs together.
 * If six tabs each held one, no move could be sent.
 */

const MAX_LONG_POLLS = 3;

/**
 * Runs a request that holds a connection, or returns null if this tab should not hold one.
 * @template T
 * @param {() => Promise<T>} hold
 * @returns {Promise<T | null>}
 */
export async function withSpareConnection(hold) {
  // Plain HTTP has no Web Locks. There the only limit is that most hidden tabs do not long-poll.
  const usable = await navigator.locks?.query().catch(() => null);
  if (!usable) return hold();

  for (let spare = 0; spare < MAX_LONG_POLLS; spare++) {
    const name = `sevens.connection.${spare}`;
    const answer = await navigator.locks.request(name, { ifAvailable: true }, (lock) =>
      lock ? hold() : null,
    );
    if (answer) return answer;
  }
  return null;
}
