#!/usr/bin/env bash
# Play a whole game with curl and jq. The host's token moves for whichever seat is on turn.
set -euo pipefail
url=${SEVENS_URL:-http://127.0.0.1:8000}

created=$(curl -fsS "$url/v1/games" -d '{"players": 4}')
game=$url/v1/games/$(jq -r .game.id <<<"$created")
token=$(jq -r .host_token <<<"$created")
post() { curl -fsS "$game/$1" -H "Authorization: Bearer $token" -d "$2"; }

view=$(post deal '{}')
while true; do
  read -r status seat move < <(jq -r '"\(.status) \(.turn) \(.legal_moves.cards[0])"' <<<"$view")
  if [[ $status != playing ]]; then
    break
  elif [[ $move == null ]]; then
    view=$(post pass '{}')
    echo "Seat $seat passes."
  else
    view=$(post play "{\"card\": \"$move\"}")
    echo "Seat $seat plays $move."
  fi
done
echo "Seat $(jq .winner <<<"$view") wins."
