import assert from "node:assert/strict";
import { test } from "node:test";
import { ConnectionFailed, NotFound, Sevens } from "sevens-client";
import { all, dealt, firstLegal, plan, sent, sevens, untilSent } from "./harness.js";

test("a seat waits for its turn in one request", async () => {
  const game = await dealt();
  const waiting = game.seat(3).wait();
  await untilSent("wait=20");
  await game.play("7D");
  assert.equal((await waiting).turn, 3);
  assert.equal((await sent("GET")).length, 1);
});

test("a wait may outlast the time-out, and ends with the game as it is", async () => {
  const game = await dealt(new Sevens(sevens.url, { timeout: 1, retries: 0 }));
  assert.equal((await game.wait({ after: 1, timeout: 1.2 })).version, 1);
});

test("a wait that is cut short is no busy loop", async () => {
  const game = await dealt();
  await plan({ fault: "skip_wait", on: "wait=", times: 500 });
  assert.equal((await game.seat(3).wait({ timeout: 0.8 })).turn, 2);
  assert.ok((await sent("wait=")).length <= 4);
});

test("a wait outlasts a load balancer that times out every long poll", async () => {
  const game = await dealt(new Sevens(sevens.url, { retries: 1 }));
  await plan({ fault: "time_out", on: "wait=", times: 99 });
  const playing = game.seat(2).play("7D", { wait: 600 });
  await untilSent("wait=", 3);
  for (let view = await game.view(); view.turn !== 2;)
    view = await game.move(await firstLegal(view));
  assert.equal((await playing).turn, 2);
  assert.equal((await sent("wait=20$")).length, (await sent("wait=")).length);
});

test("a wait notices a store that has lost writes", async () => {
  const game = await dealt();
  const earlier = await game.view();
  await game.play("7D");
  await plan({ fault: "answer", on: "wait=", status: 200, body: earlier });
  assert.equal((await game.wait({ after: 2 })).version, 1);
});

test("a full waiting room uses no retries", async () => {
  const url = process.env.STRICT_SEVENS_URL;
  const host = await dealt(new Sevens(url, { apiKey: "sesame" }));
  const game = await new Sevens(url, { retries: 0 }).game(host.id, host.seatTokens[3]);
  const streaming = all(game.stream());
  assert.equal((await game.wait({ timeout: 0.5 })).turn, 2);
  await Promise.all([assert.rejects(streaming, NotFound), host.delete()]);
});

test("a stream follows a game live to its end", async () => {
  const game = await dealt();
  const stream = (await sevens.game(game.id)).stream();
  assert.equal((await stream.next()).value.type, "dealt");
  await game.play("7D");
  assert.equal((await stream.next()).value.card, "7D");
  await game.run(firstLegal);
  assert.deepEqual(await all(stream), await all(game.events({ after: 2 })));
  assert.deepEqual(await all(game.stream({ after: game.version })), []);
});

test("a stream that is cut resumes with no gap or repeat", async () => {
  const seats = [{ bot: "random" }, { bot: "random" }] as const;
  const game = await sevens.createGame({ seats: [...seats], seed: 1, auto_deal: true });
  await plan(
    { fault: "relay", on: "/stream", limit: 1000 },
    { fault: "answer", on: "/stream", status: 502, body: "<h1>Bad Gateway</h1>" },
    { fault: "relay", on: "/stream", limit: 1000, length: 2000 },
  );
  assert.deepEqual(await all(game.stream()), await all(game.events()));
  assert.equal((await sent("/stream")).length, 4);
});

test("a stream ends in an error when the game or the server is gone", async () => {
  const game = await dealt(new Sevens(sevens.url, { retries: 1 }));
  await plan({ fault: "lose_request", on: "/stream", times: 2 });
  await assert.rejects(game.stream().next(), ConnectionFailed);

  const stream = game.stream();
  await stream.next();
  await game.delete();
  await assert.rejects(stream.next(), NotFound);
});

test("a stream that is left or aborted lets the program end", async () => {
  const game = await dealt();
  for await (const _ of game.stream()) break;

  const controller = new AbortController();
  const stream = game.stream({ signal: controller.signal });
  await stream.next();
  const next = stream.next();
  controller.abort();
  await assert.rejects(next, { name: "AbortError" });
});
