/** Batches: one move in each of many games, in one request. */

import type { Cancellable, Connection } from "./connection.js";
import { type SevensError, fromProblem } from "./errors.js";
import * as api from "./generated/index.js";
import { sleep } from "./time.js";

/** The most moves that a server takes in one request. */
export const BATCH_SIZE = 500;

/** What became of one move in a batch. A `Conflict` comes with a view, and no other error. */
export interface MoveResult {
  view: api.Game | null;
  error: SevensError | null;
}

/** A result for each move. Those that fail with a retryable error are sent again. */
export async function sendBatch(
  connection: Connection,
  moves: api.BatchMove[],
  { signal }: Cancellable,
): Promise<MoveResult[]> {
  const results: MoveResult[] = [];
  const pending = new Map(moves.entries());
  const backoff = connection.backoff();
  while (pending.size) {
    const body = { moves: [...pending.values()] };
    let answer: api.BatchResults;
    try {
      answer = await connection.sendOnce((via) => api.makeMoves({ ...via, body }), { signal });
    } catch (failure) {
      await sleep(backoff.delayAfter(failure), signal);
      continue;
    }

    let retryable: SevensError | undefined;
    for (const [index, [place, move]] of [...pending].entries()) {
      const { game: view, error: problem } = answer.results[index]!;
      const mayBeRepeat = backoff.failures > 0 && problem?.code === "stale_version";
      const made = !problem || (mayBeRepeat && (await wasApplied(connection, move, signal)));
      const error = made ? null : fromProblem(problem);
      results[place] = { view, error };
      if (backoff.allows(error)) retryable = error;
      else pending.delete(place);
    }
    if (retryable) await sleep(backoff.delayAfter(retryable), signal);
  }
  return results;
}

/** Whether the events show that an earlier attempt made this move. A batch has no key. */
async function wasApplied(connection: Connection, move: api.BatchMove, signal?: AbortSignal) {
  const path = { game_id: move.game_id };
  const query = { after: move.expected_version, limit: 1 };
  const page = await connection.send((via) => api.listEvents({ ...via, path, query }), { signal });
  return page.events.some(
    ({ type, timed_out, card }) =>
      (type === "played" || type === "passed") &&
      !timed_out &&
      (card ?? "PASS") === move.move.trim().toUpperCase(),
  );
}
