import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { type TestContext, test } from "node:test";
import { ConnectionFailed, type Game, NotFound, Sevens, Unauthorized } from "sevens-client";
import { WebSocket } from "ws";
import { all, dealt, firstLegal, plan, sent, sevens } from "./harness.js";

async function connect(t: TestContext, game: Game, after?: number) {
  const socket = await game.connect({ after });
  t.after(() => socket.close());
  const views = socket[Symbol.asyncIterator]();
  return { socket, next: async () => (await views.next()).value };
}

const redis = (...command: string[]) =>
  execFileSync("redis-cli", ["-u", process.env.STORE_URL!, ...command], { encoding: "utf-8" });

test("seats play a game with no request but their sockets", async (t) => {
  const game = await dealt();
  const seats = game.seatTokens.map((token) => sevens.handle(game.id, token));
  const playing = seats.map(async (seat) => {
    const { socket } = await connect(t, seat);
    for await (const view of socket) {
      if (view.turn === view.you) await socket.move(await firstLegal(view));
    }
    return seat.lastView;
  });
  const views = await Promise.all(playing);
  assert.equal((await sent("GET|/play|/pass")).length, 4);
  assert.equal(views[0]?.status, "finished");
  assert.deepEqual(views, await Promise.all(seats.map((seat) => seat.view())));
});

test("a refused move throws, and the socket goes on", async (t) => {
  const game = await sevens.createGame({ seed: 42 });
  const { socket, next } = await connect(t, game);
  assert.equal((await socket.deal()).turn, 2);
  await assert.rejects(socket.play("7D", { seat: 0 }), { name: "Conflict", code: "not_your_turn" });
  await sevens.handle(game.id, game.token).play("7D");
  await assert.rejects(socket.pass(), { code: "stale_version" });
  while (!(await next()).moves.length);
  assert.deepEqual((await socket.pass({ idempotencyKey: "one" })).moves, ["7D", "pass"]);
  assert.deepEqual((await game.pass({ idempotencyKey: "one" })).moves, ["7D", "pass"]);
  assert.equal((await sent("/socket")).length, 1);
});

for (const fault of ["lose_request", "lose_reply", "hang"]) {
  test(`a move is sent again under its id after ${fault}`, async (t) => {
    const game = await dealt(new Sevens(sevens.url, { timeout: 1, WebSocket }));
    await plan({ fault, on: "MESSAGE play" });
    const { socket, next } = await connect(t, game, 0);
    assert.deepEqual((await socket.play("7D")).moves, ["7D"]);
    assert.deepEqual((await next()).moves, ["7D"]);
    assert.deepEqual(socket.events, await all(game.events()));
    const [first, again] = await sent("MESSAGE play");
    assert.deepEqual(first.body, again.body);
  });
}

test("a long history comes whole, and iterating again waits for the rematch", async (t) => {
  const [seats, rules] = [Array(4).fill({ bot: "random" }), { hands_to_win: 10 }];
  const game = await sevens.createGame({ seats, rules, seed: 1, auto_deal: true });
  const { socket } = await connect(t, game, 5);
  assert.equal((await all(socket)).length, 1);
  assert.ok(socket.events.length > 1000);
  assert.deepEqual(socket.events, await all(game.events({ after: 5 })));
  const [[view], again] = await Promise.all([all(socket), game.rematch()]);
  assert.equal(view.next_game_id, again.id);
});

test("a revoked token or a deleted game ends it", async (t) => {
  const game = await dealt();
  const [seat, host] = [await connect(t, game.seat(0)), await connect(t, game)];
  await game.updateSeat(0, { new_token: true });
  await assert.rejects(all(seat.socket), Unauthorized);
  await game.delete();
  await assert.rejects(all(host.socket), NotFound);
  await assert.rejects(host.socket.play("7D"), NotFound);
  await assert.rejects(game.connect(), NotFound);
  assert.equal((await sent("/socket")).length, 3);
});

test("it follows a store that has lost writes", async (t) => {
  const game = await dealt();
  const other = sevens.handle(game.id, game.token);
  const keys = [`sevens:{${game.id}}`, `sevens:{${game.id}}:log`];
  for (const key of keys) redis("COPY", key, `backup:${key}`);
  const { socket, next } = await connect(t, game, 0);
  await socket.play("7D");
  assert.deepEqual([(await next()).version, (await other.view()).version], [2, 2]);
  for (const key of keys) redis("RENAME", `backup:${key}`, key);
  redis("CLIENT", "KILL", "TYPE", "pubsub");

  assert.deepEqual([(await next()).version, game.version], [1, 1]);
  assert.deepEqual([await other.view(), other.version], [other.lastView, 1]);
  await socket.play("7D");
  assert.deepEqual([(await next()).moves, socket.events.map(({ seq }) => seq)], [["7D"], [2]]);
});

test("closing ends the iteration, and a signal throws from it", async () => {
  const game = await dealt();
  const controller = new AbortController();
  const [closed, aborted] = [await game.connect(), await game.connect(controller)];
  const iterations = [all(closed), assert.rejects(all(aborted), /enough/)];
  closed.close();
  controller.abort(new Error("enough"));
  await Promise.all(iterations);
  await assert.rejects(closed.play("7D"), /socket is closed/);
});

test("a full server uses no retries", async () => {
  const url = process.env.STRICT_SEVENS_URL;
  const game = await new Sevens(url, { apiKey: "sesame" }).createGame();
  const opening = new Sevens(url, { retries: 0, WebSocket }).handle(game.id);
  await assert.rejects(opening.connect({ signal: AbortSignal.timeout(1500) }), {
    name: "TimeoutError",
  });
});

test("a socket that cannot be had is one clear error", async (t) => {
  const game = await dealt();
  await plan({ fault: "drop_upgrade", on: "/socket", times: 9 });
  await assert.rejects(game.connect(), { name: "NotFound", message: /needs `sevens serve`/ });

  await plan({ fault: "lose_request", on: "/socket", times: 2 });
  const hasty = new Sevens(sevens.url, { retries: 0, WebSocket });
  await assert.rejects(hasty.handle(game.id).connect(), ConnectionFailed);

  // A server that comes up between a handshake and the request that asks why it failed.
  await plan({ fault: "lose_request", on: "/socket" });
  await connect(t, game);

  Reflect.deleteProperty(globalThis, "WebSocket");
  await assert.rejects(new Sevens().handle(game.id).connect(), /no WebSocket here/);
});
