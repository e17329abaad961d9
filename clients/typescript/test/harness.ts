/** pytest starts a server and the proxy of tests/clients/proxy.py, and passes their addresses. */

import { beforeEach } from "node:test";
import { setTimeout } from "node:timers/promises";
import { type Bot, Sevens } from "sevens-client";
import { WebSocket } from "ws";

export const sevens = new Sevens(undefined, { WebSocket });

export const firstLegal: Bot = (view) => view.legal_moves.cards[0] ?? "pass";

/** Four seats, just dealt. Seat 2 holds the 7 of diamonds. */
export const dealt = (on = sevens) => on.createGame({ seed: 42, auto_deal: true });

export const problem = (status: number, code: string) => ({ status, code, detail: "Trouble." });

type Fault = { fault: string; on: string; [detail: string]: unknown };
type Sent = {
  line: string;
  key: string | null;
  token_headers: string[];
  body: unknown;
  at: number;
};

/** Replace the proxy's faults, and empty its log. */
export async function plan(...faults: Fault[]): Promise<void> {
  const body = JSON.stringify(faults);
  await (await fetch(`${sevens.url}/_proxy`, { method: "POST", body })).text();
}

export async function sent(on = ""): Promise<Sent[]> {
  const log: Sent[] = await (await fetch(`${sevens.url}/_proxy`)).json();
  return log.filter(({ line }) => new RegExp(on).test(line));
}

export async function untilSent(on: string, times = 1): Promise<void> {
  while ((await sent(on)).length < times) await setTimeout(20);
}

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

beforeEach(() => plan());
