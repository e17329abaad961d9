import assert from "node:assert/strict";
import { test } from "node:test";
import { NotFound, Sevens } from "sevens-client";
import { all } from "./harness.js";

const app = new Sevens(process.env.APP_SEVENS_URL, { apiKey: "chat-key" });

test("results, totals and a leaderboard last until a user is erased", async () => {
  const [tag, ids] = [crypto.randomUUID(), [] as string[]];
  const user_id = `${tag} &/?é`;
  for (const n of [0, 1, 2]) {
    const seats = [{ user_id, name: "North" }, { user_id: `${tag}${n}` }];
    const game = await app.createGame({ seats, tag, leaderboard: tag, auto_deal: true });
    await game.seat(1).resign();
    ids.unshift(game.id);
    while ((await app.getStats(user_id)).games <= n) await new Promise((go) => setTimeout(go, 20));
  }
  const results = await all(app.listResults({ user_id, tag, leaderboard: tag, pageSize: 2 }));
  assert.deepEqual(
    results.map((each) => each.game_id),
    ids,
  );
  assert.deepEqual(await all(app.listResults({ tag, after: 0 })), [...results].reverse());
  assert.deepEqual((await app.getResult(ids[0])).result, results[0]);
  await assert.rejects(app.getResult("0".repeat(22)), NotFound);
  assert.deepEqual(await app.getStats(user_id), { user_id, games: 3, wins: 3, left: 0 });
  const [first, ...others] = await all(app.getLeaderboard(tag, { pageSize: 3 }));
  assert.deepEqual([first.rank, first.user_id, others.length], [1, user_id, 3]);
  assert.deepEqual(await all(app.getLeaderboard(tag, { user_id })), [first]);

  await app.eraseUser(user_id);
  assert.equal((await all(app.getLeaderboard(tag))).length, 3);
  assert.equal((await app.getResult(ids[0])).result.players[0].name, null);
});
