/** Bulk requests: many games created, or many records read, with few requests. */

import type { Connection, Operation, Sending } from "./connection.js";
import { SevensError, fromProblem } from "./errors.js";
import type { Problem } from "./generated/index.js";
import { sleep } from "./time.js";

const BULK_ENTRIES = 500;
/** What a server takes in one request, less some room for what surrounds the entries. */
const BULK_BYTES = 250 * 1024;

/**
 * For each entry, its result or its error. Retryable errors are tried again.
 *
 * `operationFor` is given some entries, and the place of their group's first. A keyed request is
 * repeated whole. A failure of a whole request is thrown only while there is no result to lose.
 */
export async function sendBulk<Entry, Result extends { error: Problem | null }>(
  connection: Connection,
  entries: Entry[],
  operationFor: (entries: Entry[], start: number) => Operation<{ results: Result[] }>,
  { isKeyed, ...sending }: Sending & { isKeyed: boolean },
): Promise<(Result | SevensError)[]> {
  const results: (Result | SevensError)[] = [];
  for (const group of groups(entries)) {
    const backoff = connection.backoff();
    let pending = group;
    while (pending.length) {
      const sent = isKeyed ? group : pending;
      const chosen = sent.map((place) => entries[place]!);
      let answers: (Result | SevensError)[];
      try {
        const answer = await connection.sendOnce(operationFor(chosen, group[0]!), sending);
        answers = answer.results.map((each) => (each.error ? fromProblem(each.error) : each));
      } catch (failure) {
        if (!(failure instanceof SevensError)) throw failure;
        if (!results.length) {
          await sleep(backoff.delayAfter(failure), sending.signal);
          continue;
        }
        answers = sent.map(() => failure);
      }
      for (const place of pending) results[place] = answers[sent.indexOf(place)]!;
      pending = pending.filter((place) => backoff.allows(results[place]));
      if (pending.length) await sleep(backoff.delayAfter(results[pending[0]!]), sending.signal);
    }
  }
  return results;
}

/** The places of the entries that go in each request. */
function* groups(entries: unknown[]): Generator<number[]> {
  let [group, size] = [[] as number[], 0];
  for (const [place, entry] of entries.entries()) {
    const length = new TextEncoder().encode(JSON.stringify(entry)).length;
    if (group.length && (group.length === BULK_ENTRIES || size + length > BULK_BYTES)) {
      yield group;
      [group, size] = [[], 0];
    }
    group.push(place);
    size += length;
  }
  if (group.length) yield group;
}
