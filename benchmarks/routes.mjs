// Times calls of the TypeScript client, for routes.py. It answers each line with its seconds.
import { createInterface } from "node:readline";

const [url, apiKey] = process.argv.slice(2);
const source = await (await fetch(`${url}/client.js`)).text();
const { Sevens } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
const sevens = new Sevens(url, { apiKey });

for await (const line of createInterface({ input: process.stdin })) {
  const { name, game, args, options, moves } = JSON.parse(line);
  const target = game ? await sevens.game(...game) : sevens;
  if (moves) {
    const pairs = moves.map(async ([id, token, move]) => [await sevens.game(id, token), move]);
    args.push(new Map(await Promise.all(pairs)));
  }
  const method = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const started = performance.now();
  const result = await target[method](...args, options);
  if (result?.[Symbol.asyncIterator]) for await (const _ of result);
  console.log((performance.now() - started) / 1000);
}
