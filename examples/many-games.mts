// Play 200 games at once at SEVENS_URL: one request makes them all, and one moves in them all.
// Copy it into a project that has the client (see docs/clients.md), and run: npx tsx many-games.mts

import { type Game, type GameView, type NewGame, Sevens } from "sevens-client";

const GAMES = 200;

const choose = (view: GameView) => view.legal_moves.cards[0] ?? "pass";

const sevens = new Sevens();
const table: NewGame = {
  seats: [{}, { bot: "random" }, { bot: "random" }, { bot: "random" }],
  auto_deal: true,
  auto_pass: true,
};
const wanted = Array.from({ length: GAMES }, (_, seed) => ({ ...table, seed }));
const views = new Map<Game, GameView>();
for (const { game, error } of await sevens.createGames(wanted)) {
  if (!game?.lastView) throw error;
  views.set(game, game.lastView);
}

// The server's bots move inside each request, so a game is either our turn or over.
const onTurn = () => [...views].filter(([, view]) => view.turn === 0);
let batches = 0;
for (; onTurn().length > 0; batches++) {
  const results = await sevens.makeMoves(onTurn().map(([game, view]) => [game, choose(view)]));
  for (const [game, { view, error }] of results) {
    if (error || !view) throw error;
    views.set(game, view);
  }
}

const results = await sevens.getRecords([...views.keys()].map((game) => game.id));
const records = results.flatMap(({ record }) => record ?? []);
const wins = records.filter((record) => record.winner === 0).length;
console.log(`Won ${wins} of ${records.length} games, in ${batches} batches.`);
