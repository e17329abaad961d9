// A bot as a program: one view a line of JSON in, and one move a line out. It needs no package.
//
//   sevens arena 'exec:node examples/exec-bot.mjs' heuristic
//
// Standard output is for moves alone. Use console.error to debug.

import { createInterface } from "node:readline";

/** Play in the suit that we hold most of, since that frees most of our own cards. */
function choose(view) {
  const mine = view.seats[view.you].cards;
  const inSuit = (card) => mine.filter((other) => other.at(-1) === card.at(-1)).length;
  return view.legal_moves.cards.sort((a, b) => inSuit(b) - inSuit(a))[0] ?? "pass";
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(choose(JSON.parse(line)));
}
