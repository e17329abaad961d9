// Play 300 games at once at SEVENS_URL, with one request for a move in all of them.
// Copy it into a project that has the client (see docs/clients.md), and run: npx tsx many-games.mts

import { type Game, type GameView, Sevens } from "sevens-client";

const GAMES = 300;

const choose = (view: GameView) => view.legal_moves.cards[0] ?? "pass";

const sevens = new Sevens();
const views = new Map<Game, GameView>();
for (let seed = 0; seed < GAMES; seed++) {
  const game = await sevens.createGame({ seats: [{}, { bot: "random" }], seed, auto_deal: true });
  const seat = game.seat(0);
  views.set(seat, await seat.view());
}

// The server's bots move inside each request, so a game is either our turn or over.
const onTurn = () => [...views].filter(([, view]) => view.turn === 0);
let batches = 0;
for (; onTurn().length > 0; batches++) {
  const results = await sevens.makeMoves(onTurn().map(([seat, view]) => [seat, choose(view)]));
  for (const [seat, { view, error }] of results) {
    if (error || !view) throw error;
    views.set(seat, view);
  }
}

const wins = [...views.values()].filter((view) => view.winner === 0).length;
console.log(`Won ${wins} of ${GAMES} games, in ${batches} batches.`);
