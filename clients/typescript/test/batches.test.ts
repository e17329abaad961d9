import assert from "node:assert/strict";
import { test } from "node:test";
import type { Game, MoveResult } from "sevens-client";
import { dealt, plan, problem, sent, sevens } from "./harness.js";

const threeGames = () => Promise.all([dealt(), dealt(), dealt()]);

async function makeMoves(games: Game[], ...moves: string[]): Promise<string[]> {
  const results = await sevens.makeMoves(games.map((game, place) => [game, moves[place] ?? "7D"]));
  const summary = ({ view, error }: MoveResult) => `${view?.moves ?? "no view"}: ${error?.code}`;
  return games.map((game) => summary(results.get(game)!).replace("undefined", "ok"));
}

test("each move has its own result", async () => {
  const games = await threeGames();
  await games[2].delete();
  const results = await makeMoves(games, "7D", "pass", "7D");
  assert.deepEqual(results, ["7D: ok", ": must_play", "no view: game_not_found"]);
  assert.deepEqual(await makeMoves([games[0]], "pass"), ["7D,pass: ok"]);
});

test("after a lost reply, moves that were made are successes", async () => {
  const games = await threeGames();
  await games[1].play("7D");
  await (await sevens.game(games[2].id, games[2].token)).updateSeat(0, { name: "North" });
  await plan({ fault: "lose_reply", on: "/v1/moves" });
  const results = await makeMoves(games, "7d", "pass", "7D");
  assert.deepEqual(results, ["7D: ok", "7D,pass: ok", ": stale_version"]);
});

test("only the moves that were put off are sent again", async () => {
  const games = await threeGames();
  const errors = [problem(429, "rate_limited"), problem(404, "gone"), problem(503, "storage_full")];
  const body = { results: errors.map((error) => ({ game: null, error })) };
  await plan({ fault: "answer", on: "/v1/moves", status: 200, body });
  assert.deepEqual(await makeMoves(games), ["7D: ok", "no view: gone", "7D: ok"]);
});

async function manyGames(): Promise<Game[]> {
  const made = await sevens.createGames(Array(501).fill({ auto_deal: true }));
  return made.map(({ game }) => game!);
}

test("more than a request holds is split, and each key is a random UUID", async () => {
  assert.deepEqual(await makeMoves(await manyGames()), Array(501).fill("7D: ok"));
  assert.equal((await sent("/v1/moves")).length, 2);
  const keys = new Set((await sent("/bulk/games")).map(({ key }) => key!));
  assert.equal(keys.size, 2);
  for (const key of keys) assert.match(key, /^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$/);
});

test("a request that is refused whole loses no result of an earlier one", async () => {
  const games = await manyGames();
  await assert.rejects(makeMoves(games, "seven"), { name: "InvalidRequest" });
  const results = await makeMoves(games, ...Array(500).fill("7D"), "seven");
  assert.deepEqual(results, [...Array(500).fill("7D: ok"), "no view: invalid_request"]);
});
