/** Requests with many entries: new games, records to read, or one move in each of many games. */

import { SevensError, fromProblem } from "./errors.js";
import type { Problem } from "./generated/index.js";
import type { Operation, Sender, Sending } from "./sender.js";
import { sleep } from "./time.js";

const MOST_ENTRIES = 500;
/** What a server takes in one request, less some room for what surrounds the entries. */
const MOST_BYTES = 250 * 1024;

/** What became of one entry. It has no `fields` if its whole request failed. */
interface EntryResult<Fields> {
  fields?: Fields;
  error: SevensError | null;
  wasRetried: boolean;
}

/**
 * A result for each entry. Those that fail with a retryable error are sent again.
 *
 * `operationFor` is given some entries, and the place of their group's first. A keyed request is
 * repeated whole. A failure of a whole request is thrown only while there is no result to lose.
 */
export async function sendBulk<Entry, Fields extends { error: Problem | null }>(
  sender: Sender,
  entries: Entry[],
  operationFor: (entries: Entry[], start: number) => Operation<{ results: Fields[] }>,
  { isKeyed, ...sending }: Sending & { isKeyed: boolean },
): Promise<EntryResult<Fields>[]> {
  const results: EntryResult<Fields>[] = [];
  for (const group of groups(entries)) {
    const backoff = sender.backoff();
    let pending = group;
    while (pending.length) {
      const sent = isKeyed ? group : pending;
      const chosen = sent.map((place) => entries[place]!);
      const wasRetried = backoff.failures > 0;
      let answers: EntryResult<Fields>[];
      try {
        const answer = await sender.sendOnce(operationFor(chosen, group[0]!), sending);
        answers = answer.results.map((fields) => {
          return { fields, error: fields.error && fromProblem(fields.error), wasRetried };
        });
      } catch (error) {
        if (!(error instanceof SevensError)) throw error;
        if (!results.length) {
          await sleep(backoff.delayAfter(error), sending.signal);
          continue;
        }
        answers = sent.map(() => ({ error, wasRetried }));
      }
      for (const place of pending) results[place] = answers[sent.indexOf(place)]!;
      pending = pending.filter((place) => backoff.allows(results[place]!.error));
      if (pending.length)
        await sleep(backoff.delayAfter(results[pending[0]!]!.error), sending.signal);
    }
  }
  return results;
}

/** The places of the entries that go in each request. */
function* groups(entries: unknown[]): Generator<number[]> {
  let [group, size] = [[] as number[], 0];
  for (const [place, entry] of entries.entries()) {
    const length = new TextEncoder().encode(JSON.stringify(entry)).length;
    if (group.length && (group.length === MOST_ENTRIES || size + length > MOST_BYTES)) {
      yield group;
      [group, size] = [[], 0];
    }
    group.push(place);
    size += length;
  }
  if (group.length) yield group;
}
