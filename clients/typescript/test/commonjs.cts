/** The client in a CommonJS project. pytest runs this. */

import { Sevens } from "sevens-client";
import { getHealth } from "sevens-client/generated";
import { createClient } from "sevens-client/generated/client";

async function main() {
  const sevens = new Sevens();
  const game = await sevens.createGame();
  const view = await game.run((view) => view.legal_moves.cards[0] ?? "pass");
  const { data } = await getHealth({ client: createClient({ baseUrl: sevens.url }) });
  console.log(view.status, data?.status);
}

main();
