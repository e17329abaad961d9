import assert from "node:assert/strict";
import { test } from "node:test";
import { ConnectionFailed, type Game, Sevens } from "sevens-client";
import { all, dealt, firstLegal, plan, sent, sevens } from "./harness.js";

test("a handle needs no request, and keeps its last view", async () => {
  const game = await dealt();
  const seat = sevens.handle(game.id, game.seatTokens[2]);
  assert.deepEqual([seat.you, seat.version, seat.lastView], [null, 0, null]);
  const view = await seat.play("7D");
  assert.deepEqual([seat.you, seat.version, seat.lastView], [2, 2, view]);
  assert.equal((await sent()).length, 2);
  assert.equal(game.seat(3).lastView, null);
});

test("a redelivered event does nothing twice", async () => {
  const secret = crypto.randomUUID();
  async function handleEvents() {
    const options = { seats: [{ open: true }, {}, {}, {}], seed: 42 };
    const created = await sevens.createGame(options, { idempotencyKey: secret });
    const host = sevens.handle(created.id, created.token);
    const guest = await host.join({ name: "North", idempotencyKey: "join:message-1041" });
    await host.updateSeat(1, { name: "East" }, { idempotencyKey: "rename" });
    await host.deal(undefined, { idempotencyKey: "deal" });
    await host.move("7D", { idempotencyKey: "play" });
    await host.move("pass", { idempotencyKey: "pass" });
    return { id: host.id, token: guest.token, events: await all(host.events()) };
  }
  const first = await handleEvents();
  assert.deepEqual(await handleEvents(), first);
  assert.equal(first.events.length, 5);
  await assert.rejects(sevens.createGame({}, { idempotencyKey: "♥" }), /must be printable/);
});

test("the host moves for one seat only", async () => {
  const game = await dealt();
  await assert.rejects(game.move("7D", { seat: 1 }), { code: "not_your_turn" });
  await game.move("7D", { seat: 2 });
  await assert.rejects(game.move("pass", { seat: 2 }), { code: "not_your_turn" });
});

for (const method of ["game", "handle"] as const) {
  test(`a host made by ${method}() has its seats`, async () => {
    const game = await dealt();
    const host = await sevens[method](game.id, game.token);
    await assert.rejects(host.seat(0).play("7D"), { code: "not_your_turn" });
    const seat = host.seat(2);
    assert.deepEqual([seat.you, seat.token], [2, null]);
    assert.deepEqual(await seat.legalMoves(), await game.seat(2).legalMoves());
    assert.deepEqual(await seat.play("7D"), await game.seat(2).view());
    assert.deepEqual(await host.seat(3).wait(), await game.seat(3).view());
    await assert.rejects(seat.connect(), /seat 2's own token/);
    await host.view();
    assert.throws(() => host.seat(4), /no token for seat 4/);
  });
}

test("such a seat plays a bot and a rematch", async () => {
  const game = await sevens.createGame({ seats: [{}, { bot: "random" }], seed: 1 });
  const host = await sevens.game(game.id, game.token);
  assert.deepEqual(await host.seat(0).run(firstLegal), await game.seat(0).view());
  assert.equal((await (await host.rematch()).seat(0).view()).you, 0);
});

test("new handles can change seats, and move in a batch", async () => {
  const game = await dealt();
  const [seat, host] = [game.seatTokens[1], game.token].map((it) => sevens.handle(game.id, it));
  await seat.updateSeat(1, { bot: "random" });
  await host.updateSeat(1, { bot: null });
  assert.deepEqual([seat.token, host.token], [null, game.token]);
  assert.equal((await sevens.game(game.id, host.seat(1).token)).you, 1);

  const [found, missing] = [game.id, "0".repeat(22)].map((id) => sevens.handle(id, game.token));
  const results = await sevens.makeMoves([found, missing].map((each) => [each, "7D"]));
  assert.deepEqual(found.lastView?.moves, ["7D"]);
  assert.equal(results.get(missing)?.error?.code, "game_not_found");
});

test("the API key is read from the environment", async () => {
  process.env.SEVENS_API_KEY = "sesame";
  const keyed = new Sevens(process.env.STRICT_SEVENS_URL);
  delete process.env.SEVENS_API_KEY;
  assert.ok((await keyed.createGame()).token);
});

const LONG_CALLS: Record<string, (game: Game) => Promise<unknown>> = {
  run: (game) => game.run(firstLegal),
  wait: (game) => game.wait(),
  stream: async (game) => {
    for await (const _ of game.stream()) break;
  },
  connect: async (game) => (await game.connect()).close(),
};

for (const [name, call] of Object.entries(LONG_CALLS)) {
  test(`${name} outlasts two minutes, and gives up after three`, async (t) => {
    // The client's delays pass at once, and move its clock on.
    let seconds = 0;
    const { setTimeout } = globalThis;
    t.mock.method(performance, "now", () => 1000 * seconds);
    t.mock.method(Math, "random", () => 1);
    t.mock.method(globalThis, "setTimeout", (callback: () => void, ms: number, ...rest: []) => {
      if (callback.name !== "wake") return setTimeout(callback, ms, ...rest);
      seconds += ms / 1000;
      return setTimeout(callback);
    });
    const game = await dealt();

    // After each failed handshake, `connect` also asks why.
    await plan({ fault: "lose_request", on: "GET", times: name === "connect" ? 40 : 20 });
    await call(game);
    assert.ok(seconds > 120);

    await plan({ fault: "lose_request", on: "GET", times: 99 });
    seconds = 0;
    await assert.rejects(call(game), ConnectionFailed);
    assert.ok(seconds >= 180 && seconds < 190);
    seconds = 0;
    await assert.rejects(game.view(), ConnectionFailed);
    assert.ok(seconds < 8);
  });
}
