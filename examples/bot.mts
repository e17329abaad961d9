// A bot that plays a match against the server's own, at SEVENS_URL.
// Copy it into a project that has the client (see docs/clients.md), and run: npx tsx bot.mts

import { type GameView, Sevens } from "sevens-client";

/** Play in the suit that we hold most of, since that frees most of our own cards. */
function choose(view: GameView): string {
  const held = view.seats.flatMap((seat) => seat.cards ?? []);
  const suitLength = (card: string) => held.filter((own) => own.at(-1) === card.at(-1)).length;
  return [...view.legal_moves.cards].sort((a, b) => suitLength(b) - suitLength(a))[0] ?? "pass";
}

const game = await new Sevens().createGame({
  seats: [{ name: "Long suit" }, { bot: "random" }, { bot: "heuristic" }],
  rules: { hands_to_win: 3 },
});
const view = await game.seat(0).run(choose);

for (const seat of view.seats) {
  console.log(`${seat.name ?? seat.bot}: ${seat.hands_won} of ${view.hand_number} hands`);
}
console.log(`Seat ${view.winner} wins.`);
