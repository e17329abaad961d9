import assert from "node:assert/strict";
import { test } from "node:test";
import { type Game, type ListOptions, NotFound, Sevens } from "sevens-client";
import { all, firstLegal, sevens } from "./harness.js";

const app = new Sevens(process.env.APP_SEVENS_URL, { apiKey: "chat-key" });
const open = { open: true };

/** People in seats 1, 3 and 4, of five. */
const lobby = () => sevens.createGame({ seats: [open, {}, open, {}, {}] });
const drop = (game: Game) => game.deal(undefined, { openSeats: "drop" });

test("a list pages by itself", async () => {
  const [tag, made] = [crypto.randomUUID(), [] as Game[]];
  for (const n of [0, 1, 2, 3, 4]) {
    made.push(await app.createGame({ tag, seats: [{ user_id: `${tag}${n % 2}` }, {}] }));
  }
  await made[0].run(firstLegal);
  async function listed(options: ListOptions) {
    const views = await all(app.listGames({ ...options, pageSize: 2 }));
    return views.map((view) => made.findIndex((game) => game.id === view.id)).sort();
  }
  assert.deepEqual(await listed({ tag }), [0, 1, 2, 3, 4]);
  assert.deepEqual(await listed({ tag, finished: true }), [0]);
  assert.deepEqual(await listed({ user_id: `${tag}0`, finished: false }), [2, 4]);
});

test("an id is enough to act for anyone", async () => {
  const game = await app.createGame({ seats: [{}, open] });
  const guest = await game.join({ name: "South", user_id: "south" });
  assert.equal((await game.join({ user_id: "south" })).token, guest.token);
  const tokens = { host_token: game.token, seat_tokens: game.seatTokens };
  assert.deepEqual(await app.getTokens(game.id), tokens);
  assert.deepEqual(await (await app.host(game.id)).seat(1).view(), await guest.view());
  await assert.rejects(app.host("0".repeat(22)), NotFound);
});

test("a quick match seats two callers, and a repeat gets its seat again", async () => {
  const queue = crypto.randomUUID();
  const ask = () => app.quickMatch({ queue, players: 2, name: "North", idempotencyKey: queue });
  const [first, again] = [await ask(), await ask()];
  const second = await app.quickMatch({ queue, players: 2, user_id: "south" });
  assert.deepEqual([again.token, first.you, second.you, second.id], [first.token, 0, 1, first.id]);
  const views = await Promise.all([first.run(firstLegal), second.run(firstLegal)]);
  assert.ok(views.every((view) => view.status === "finished"));
});

const dropElsewhere = (game: Game) => drop(sevens.handle(game.id, game.token));
const WAYS_TO_LEARN: Record<string, (host: Game) => Promise<unknown>> = {
  deal: drop,
  async socket(host) {
    const socket = await host.connect();
    await socket.deal(undefined, { openSeats: "drop" }).finally(() => socket.close());
  },
  view: (host) => dropElsewhere(host).then(() => host.view()),
  "a seat's view": (host) => dropElsewhere(host).then(() => host.seat(4).view()),
  events: (host) => dropElsewhere(host).then(() => all(host.events())),
};

for (const [name, learn] of Object.entries(WAYS_TO_LEARN)) {
  test(`handles follow their holders when seats are dropped, by ${name}`, async () => {
    const host = await lobby();
    const tokens = host.seatTokens.filter(Boolean);
    const seats = [1, 3, 4].map((seat) => host.seat(seat));
    await learn(host);
    assert.equal(seats.map((seat) => seat.you).join(), "0,1,2");
    await all(host.events());
    assert.deepEqual(host.seatTokens, tokens);
    for (const [you, seat] of seats.entries()) assert.equal((await seat.view()).you, you);
  });
}

for (const [old, now] of [
  [1, 0],
  [4, 2],
]) {
  test(`seat ${old}, with no token of its own, follows too`, async () => {
    const host = await lobby();
    const act = async () => (await sevens.game(host.id, host.token)).seat(old);
    const [reader, mover] = [await act(), await act()];
    let view = await drop(host);
    while (view.turn !== now) view = await host.move(await firstLegal(view));
    assert.deepEqual(await reader.view(), await host.seat(now).view());
    assert.equal((await mover.move(await firstLegal(view), { idempotencyKey: "move" })).you, now);
  });
}

test("a seat marks another away, and stays itself", async () => {
  const game = await sevens.createGame({ seed: 42, auto_deal: true, patience_seconds: 1 });
  const waiting = game.seat(3);
  await waiting.wait({ timeout: 1.1 });
  assert.deepEqual((await waiting.updateSeat(2, { away: true })).moves, ["7D"]);
  assert.deepEqual([waiting.you, waiting.token], [3, game.seatTokens[3]]);
  assert.equal((await game.seat(2).updateSeat(2, { away: false })).seats[2].away, false);
});
