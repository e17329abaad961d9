import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { InvalidRequest, Sevens } from "sevens-client";
import { WebSocket } from "ws";
import { all, dealt, firstLegal, plan, problem, sent, sevens, untilSent } from "./harness.js";

for (const fault of ["lose_reply", "lose_request", "hang"]) {
  test(`a move applies once after ${fault}`, async () => {
    const game = await dealt(new Sevens(sevens.url, { timeout: 1 }));
    await plan({ fault, on: "/play" });
    assert.deepEqual((await game.play("7D")).moves, ["7D"]);
    const [first, again] = await sent("/play");
    assert.ok(first.key && first.key === again.key);
    assert.deepEqual(again.body, { card: "7D", expected_version: 1 });
  });
}

test("every other write survives a lost reply", async () => {
  const writes = ["POST /v1/games$", "/join", "/deal", "/pass", "PATCH", "/rematch", "DELETE"];
  await plan(...writes.map((on) => ({ fault: "lose_reply", on })));
  const game = await sevens.createGame({ seats: [{ open: true }, {}, {}, {}], seed: 42 });
  const guest = await sevens.join(game.id);
  await game.deal();
  await game.play("7D");
  await game.pass();
  await guest.updateSeat(0, { bot: "random" });
  const happened = (await all(game.events())).map((event) => event.type).join(" ");
  assert.equal(happened, "seat_changed dealt played passed seat_changed passed");
  await game.run(firstLegal);
  assert.equal((await game.rematch()).id, (await game.view()).next_game_id);
  await game.delete();
  const [created, again] = await sent("POST /v1/games$");
  assert.equal(created.key, again.key);
});

test("a move made on an old view is refused, and not retried", async () => {
  const game = await dealt();
  const other = await sevens.game(game.id, game.token);
  await game.play("7D");
  await assert.rejects(other.pass(), { name: "Conflict", code: "stale_version", status: 409 });
  assert.equal((await sent("/pass")).length, 1);
  await other.view();
  assert.deepEqual((await other.pass()).moves, ["7D", "pass"]);
});

test("a misspelt option is named", async () => {
  // @ts-expect-error: the compiler sees it first.
  const error = await sevens.createGame({ seats: [{}, { bots: "random" }] }).catch((e) => e);
  assert.ok(error instanceof InvalidRequest);
  assert.equal(error.errors[0].field, "seats.1.bots");
});

test("a 429, a 503 and a gateway's page are retried after the time asked for", async () => {
  const game = await dealt();
  const answer = { fault: "answer", on: "/play" };
  await plan(
    { ...answer, status: 429, body: problem(429, "rate_limited"), retry_after: 1 },
    { ...answer, status: 503, body: problem(503, "storage_full") },
    { ...answer, status: 502, body: "<h1>Bad Gateway</h1>" },
  );
  assert.deepEqual((await game.play("7D")).moves, ["7D"]);
  const [first, second] = await sent("/play");
  assert.ok(second.at - first.at >= 1);
});

test("retries run out, and a long Retry-After uses none", async () => {
  const body = problem(429, "rate_limited");
  await plan({ fault: "answer", on: "POST", status: 429, body, retry_after: 3000 });
  await assert.rejects(sevens.createGame(), { name: "RateLimited", retryAfter: 3000 });

  await plan({ fault: "lose_request", on: "POST", times: 9 });
  await assert.rejects(new Sevens(sevens.url, { retries: 1 }).createGame(), {
    name: "ConnectionFailed",
    message: /^No answer from http:.*\(connection_failed\)$/,
  });
  assert.equal((await sent()).length, 2);
});

test("some other program's answer is one clear error", async () => {
  await plan({ fault: "answer", on: "POST", status: 200, body: "<h1>Hello</h1>" });
  await assert.rejects(sevens.createGame(), { code: "unexpected_response", status: 200 });
});

test("new fields and codes are accepted", async () => {
  await plan({ fault: "add_fields", on: "", times: 500 });
  const game = await sevens.createGame({ seats: [{}, { bot: "random" }], seed: 1 });
  assert.ok("novelty" in (await game.seat(0).run(firstLegal)));
  await plan({ fault: "answer", on: "GET", status: 409, body: problem(409, "table_on_fire") });
  await assert.rejects(game.view(), { name: "Conflict", code: "table_on_fire" });
});

test("a signal ends a call that waits, or that is between retries", async () => {
  const game = await dealt();
  const body = problem(503, "storage_full");
  await plan({ fault: "answer", on: "/play", status: 503, body, retry_after: 60 });
  const controller = new AbortController();
  const { signal } = controller;
  const calls = [game.play("7D", { signal }), game.seat(0).run(firstLegal, { signal })];
  await untilSent("wait=20");
  controller.abort(new Error("enough"));
  await Promise.all(calls.map((call) => assert.rejects(call, /enough/)));
});

test("the API key makes games, and stays out of logs with the tokens", async () => {
  const url = process.env.STRICT_SEVENS_URL;
  await assert.rejects(new Sevens(url).createGame(), { code: "invalid_api_key" });
  const keyed = new Sevens(url, { apiKey: "sesame" });
  const game = await keyed.createGame();
  const refusals = [`${game.token}\nx`, `${game.token}x`].map((wrong) =>
    keyed.game(game.id, wrong).then(assert.ifError, (error) => error),
  );
  const shown = [keyed, game, game.seat(0), await Promise.all(refusals)];
  const logged = inspect(shown, { depth: null }) + JSON.stringify(shown);
  for (const secret of ["sesame", game.token!, game.seatTokens[0]!]) {
    assert.ok(!logged.includes(secret));
  }
});

test("a token goes in one header, and past a proxy's password in the other", async () => {
  await (await dealt()).play("7D");
  assert.deepEqual((await sent("/play"))[0].token_headers, ["Authorization"]);

  const staging = new Sevens(process.env.STAGING_URL, { WebSocket });
  assert.match(staging.url, /^http:\/\/127.0.0.1:\d+\/sevens$/);
  const game = await dealt(staging);
  assert.equal((await game.seat(2).play("7D")).you, 2);
  assert.equal((await (await staging.game(game.id)).view()).you, null);
  const socket = await game.seat(3).connect();
  await socket.pass().finally(() => socket.close());
  await game.run(firstLegal);
  assert.deepEqual(await all(game.stream()), await all(game.events()));
  await assert.rejects(staging.game(game.id, `${game.token}0`), { code: "invalid_token" });
});

test("a URL that is not one is refused at once", () => {
  for (const url of [
    "localhost:8000",
    "ftp://localhost",
    "http://",
    "http://localhost/?a=1",
    "/sevens",
  ]) {
    assert.throws(() => new Sevens(url), /must look like http:/);
  }
});

test("a redirect is not followed, and says where to", async () => {
  await plan({ fault: "redirect", on: "POST /v1", location: `${sevens.url}/moved` });
  await assert.rejects(sevens.createGame(), /redirects \(308\) to ".*\/moved"/);
  assert.equal((await sent()).length, 1);
});
