import assert from "node:assert/strict";
import { test } from "node:test";
import { type Bot, Conflict, Forbidden, NotFound, Unauthorized } from "sevens-client";
import { getHealth } from "sevens-client/generated";
import { createClient } from "sevens-client/generated/client";
import { all, dealt, firstLegal, sent, sevens } from "./harness.js";

test("a script deals, plays and passes", async () => {
  const game = await sevens.createGame({ seed: 42 });
  const [opener, next] = [game.seat(2), game.seat(3)];
  assert.equal((await game.deal()).turn, 2);
  assert.deepEqual((await opener.legalMoves()).cards, ["7D"]);
  assert.deepEqual((await opener.play("7d")).layout.diamonds, ["7D"]);
  assert.deepEqual((await next.pass()).moves, ["7D", "pass"]);
  const types = (await all(game.events())).map((event) => event.type);
  assert.deepEqual(types, ["dealt", "played", "passed"]);
});

test("a token decides who a handle is", async () => {
  const game = await dealt();
  async function handsSeen(token: string | null) {
    const { seats } = await (await sevens.game(game.id, token)).view();
    return seats.filter((seat) => seat.cards).map((seat) => seat.seat);
  }
  assert.deepEqual(await handsSeen(game.token), [0, 1, 2, 3]);
  assert.deepEqual(await handsSeen(game.seatTokens[1]), [1]);
  assert.deepEqual(await handsSeen(null), []);
});

test("the host can stack a deal", async () => {
  const hands = (await (await dealt()).view()).seats.map((seat) => seat.cards!).reverse();
  const { seats } = await (await sevens.createGame()).deal(hands);
  assert.deepEqual(
    seats.map((seat) => seat.cards),
    hands,
  );
});

test("a bot plays a seat with one request a move", async () => {
  const game = await sevens.createGame({
    seats: [{}, { bot: "random" }],
    auto_deal: true,
    seed: 1,
  });
  const view = await game.seat(0).run(firstLegal);
  assert.equal(view.status, "finished");
  assert.equal((await sent()).length, (await sent("/play|/pass")).length + 2);
  assert.equal((await game.record()).winner, view.winner);
});

test("on the host's handle a bot sees one seat at a time", async () => {
  const bot: Bot = async (view) => {
    const shown = view.seats.filter((seat) => seat.cards).map((seat) => seat.seat);
    assert.deepEqual(shown, [view.you]);
    return firstLegal(view);
  };
  assert.equal((await (await dealt()).run(bot)).status, "finished");
});

for (const auto_deal of [true, false]) {
  test(`remote bots finish a match with no busy loop, auto_deal ${auto_deal}`, async () => {
    const seats = [{ open: true }, { open: true }];
    const game = await sevens.createGame({ seats, rules: { hands_to_win: 2 }, seed: 3, auto_deal });
    const views = await Promise.all(
      seats.map(async () => (await sevens.join(game.id)).run(firstLegal)),
    );
    assert.deepEqual(views.map((view) => view.you).sort(), [0, 1]);
    assert.equal(views[0].seats[views[1].winner!].hands_won, 2);
    assert.ok((await sent()).length < views[0].version + 30);
  });
}

test("a bot plays a match on points to its last hand", async () => {
  const game = await sevens.createGame({
    seats: [{}, { bot: "random" }],
    rules: { leftover_points: "pips", hands_to_play: 2 },
  });
  const view = await game.seat(0).run(firstLegal);
  const record = await game.record();
  assert.deepEqual([view.hand_number, view.rules.points_limit], [2, null]);
  assert.deepEqual([record.format, record.id, record.rules.hands_to_play], [2, game.id, 2]);
});

test("a bot whose view goes stale plays on", async () => {
  const game = await sevens.createGame({ seats: [{}, { bot: "random" }], seed: 1 });
  let renamed: unknown;
  const view = await game.seat(0).run(async (view) => {
    renamed ??= await game.updateSeat(1, { name: "East" });
    return firstLegal(view);
  });
  assert.deepEqual([view.status, view.seats[1].name], ["finished", "East"]);
});

test("a bot's mistake stops the run, and a spectator cannot start one", async () => {
  const game = await dealt();
  const [passes, forgets] = [() => "pass", () => undefined as never];
  await assert.rejects(game.seat(2).run(passes), Conflict);
  await assert.rejects(game.seat(2).run(forgets), /a card or "pass", not undefined/);
  await assert.rejects((await sevens.game(game.id)).run(firstLegal), Unauthorized);
});

test("a seat renames itself, leaves and is handed back", async () => {
  const game = await dealt();
  const seat = game.seat(1);
  assert.equal((await seat.updateSeat(1, { name: "East" })).seats[1].name, "East");
  await assert.rejects(seat.updateSeat(0, { name: "North" }), Forbidden);
  await seat.updateSeat(1, { bot: "random" });
  assert.deepEqual([seat.token, seat.you], [null, null]);
  await game.updateSeat(1, { bot: null });
  assert.equal((await game.seat(1).view()).you, 1);
});

test("a rematch gives everyone their own place", async () => {
  const game = await sevens.createGame({ seats: [{}, {}, { open: true }], seed: 1 });
  const guest = await sevens.join(game.id, { name: "Guest", seat: 2 });
  await game.seat(1).updateSeat(1, { bot: "random" });
  await game.run(firstLegal);

  const [again, guestAgain] = [await game.rematch(), await guest.rematch()];
  assert.deepEqual([guestAgain.id, guestAgain.you], [again.id, 2]);
  assert.equal((await again.seat(0).view()).you, 0);
  assert.throws(() => again.seat(1), /no token for seat 1/);
});

test("a deleted game is not found", async () => {
  const game = await dealt();
  await game.delete();
  await assert.rejects(game.view(), NotFound);
});

test("events come page after page", async () => {
  const seats = Array(4).fill({ bot: "random" });
  const rules = { hands_to_win: 3 };
  const game = await sevens.createGame({ seats, rules, seed: 1, auto_deal: true });
  const events = await all(game.events({ after: 5 }));
  assert.ok(events.length > 200 && events.length === game.version - 5);
  assert.ok(events.every((event, place) => event.seq === place + 6));
});

test("the generated operations can be called bare", async () => {
  const { data } = await getHealth({ client: createClient({ baseUrl: sevens.url }) });
  assert.deepEqual(data, { status: "ok" });
});
