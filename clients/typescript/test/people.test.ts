import assert from "node:assert/strict";
import { test } from "node:test";
import { Sevens } from "sevens-client";
import { WebSocket } from "ws";
import { all, dealt, firstLegal, plan, sevens, untilSent } from "./harness.js";

async function finished() {
  const game = await sevens.createGame({ players: 2, auto_deal: true });
  await game.resign({ seat: 1 });
  return game;
}

test("the text is of the caller's own view", async () => {
  const game = await dealt();
  assert.match(await game.seat(2).text(), /Legal moves: 7D/);
  await assert.rejects(sevens.handle(game.id, game.token).seat(2).text(), /own token/);
});

test("a resignation applies once, and the last seat wins", async () => {
  const game = await dealt();
  await plan({ fault: "lose_reply", on: "/resign" });
  assert.ok((await game.seat(0).resign()).seats[0]!.resigned);
  assert.equal((await sevens.handle(game.id, game.token).seat(1).resign()).you, 1);
  const { winner, ended_by } = await game.resign({ seat: 3 });
  assert.deepEqual([winner, ended_by], [2, "resignation"]);
});

test("a run whose seat resigns while its bot thinks waits for the end", async () => {
  const game = await sevens.createGame({ players: 3, rules: { hands_to_win: 2 }, seed: 1 });
  const quitter = game.seat(0).run(async (view) => {
    await sevens.handle(game.id, game.seatTokens[0]).resign();
    return firstLegal(view);
  });
  const views = await Promise.all([quitter, ...[1, 2].map((n) => game.seat(n).run(firstLegal))]);
  assert.ok(views.every(({ status }) => status === "finished"));
});

test("a rematch waits for a seat that the host does not accept for", async () => {
  const game = await finished();
  const running = (await game.seat(0).rematch()).run(firstLegal);
  await untilSent("wait=");
  const host = await game.rematch();
  assert.deepEqual([(await host.view()).seats[1]!.reserved, host.seatTokens[1]], [true, null]);
  const view = await (await game.seat(1).rematch()).run(firstLegal);
  assert.equal(view.winner, (await running).winner);
});

test("a rematch is declined", async () => {
  const game = await finished();
  await game.seat(0).rematch();
  assert.ok((await game.seat(1).declineRematch()).seats[1]!.open);
});

test("an app reads its private game, and a stranger is refused", async () => {
  const url = process.env.APP_SEVENS_URL;
  const app = new Sevens(url, { apiKey: "chat-key" });
  const game = await app.createGame({ players: 2, private: true, auto_deal: true, tag: "room" });
  await game.resign({ seat: 0 });
  const reader = await app.game(game.id);
  assert.equal(reader.lastView!.tag, "room");
  assert.deepEqual(await all(reader.stream()), await all(reader.events()));
  assert.deepEqual((await app.getRecords([game.id]))[0]!.record, await reader.record());
  assert.equal((await game.fork({ at_version: 1, private: false })).lastView!.private, false);
  const stranger = new Sevens(url, { WebSocket }).handle(game.id);
  await assert.rejects(stranger.connect(), { code: "token_required" });
});

test("a seat stays connected while its bot thinks", async () => {
  const game = await sevens.createGame({ seats: [{}, { bot: "random" }], absence_seconds: 60 });
  const view = await game.seat(0).run(async (view) => {
    await untilSent("/legal-moves");
    return firstLegal(view);
  });
  assert.equal(view.status, "finished");
});

test("a socket shows a change of presence at the same version", async (t) => {
  const game = await sevens.createGame({ players: 2, absence_seconds: 3600 });
  const socket = await game.connect();
  t.after(() => socket.close());
  for await (const view of socket) if (!view.seats[1]!.connected) break;
  await game.seat(1).view();
  for await (const view of socket) if (view.seats[1]!.connected) break;
  assert.equal(game.version, 0);
});

test("a run waits until everyone at a ranked game is connected", async (t) => {
  const game = await sevens.createGame({ players: 2, ranked: true, absence_seconds: 3600 });
  const socket = await game.connect();
  t.after(() => socket.close());
  for await (const view of socket) if (!view.seats[1]!.connected) break;
  const first = game.seat(0).run(firstLegal);
  await untilSent(`${game.id}.wait=`);
  assert.equal((await game.seat(1).run(firstLegal)).winner, (await first).winner);
});
