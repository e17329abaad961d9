import assert from "node:assert/strict";
import { test } from "node:test";
import { Sevens } from "sevens-client";
import { plan, problem, sent, sevens } from "./harness.js";

test("a fork takes a hinted move back", async () => {
  const app = new Sevens(process.env.APP_SEVENS_URL, { apiKey: "chat-key" });
  const game = await app.createGame({ seed: 42, setup: { moves: ["7D", "pass"] } });
  const seat = game.seat(game.lastView!.turn!);
  const { move } = await seat.hint({ bot: "heuristic" });
  assert.equal((await seat.move(move)).moves.length, 3);
  const fork = await game.fork({ at_version: 3 });
  assert.deepEqual((await fork.seat(0).view()).moves, ["7D", "pass"]);
  assert.equal((await app.getTokens(fork.id)).host_token, fork.token);
});

test("each game and record has its own result", async () => {
  const [made, refused] = await sevens.createGames([{}, { players: 9 }]);
  assert.deepEqual([refused!.game, refused!.error?.code], [null, "invalid_request"]);
  const [missing, found] = await sevens.getRecords(["gone", made!.game!.id]);
  assert.deepEqual([missing!.error?.code, found!.record?.id], ["game_not_found", made!.game!.id]);
});

test("games that were put off are tried again under the same key", async () => {
  const body = { results: [{ error: problem(429, "rate_limited") }] };
  await plan({ fault: "answer", on: "/v1/bulk/games", status: 200, body });
  assert.equal((await sevens.createGames([{}]))[0]!.error, null);
  const [first, second] = await sent("/v1/bulk/games");
  assert.equal(first!.key, second!.key);
});

test("more than a request holds is split", async () => {
  const large = { metadata: { note: "x".repeat(2000) } };
  const made = await sevens.createGames([...Array(501).fill({}), ...Array(140).fill(large)]);
  const ids = made.map(({ game }) => game!.id);
  const read = (await sevens.getRecords(ids)).map(({ record }) => record!.id);
  assert.deepEqual(read, ids);
  assert.equal((await sent("/v1/bulk/games")).length, 3);
});
