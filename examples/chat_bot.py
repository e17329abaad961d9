"""A chat bot that runs a game in each room, and stores nothing. docs/apps.md explains it.

The terminal stands in for the chat service: type `ROOM USER /start`, and so on.
"""

import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from uuid import uuid4

from standardwebhooks import Webhook, WebhookVerificationError

from sevens_client import GameView, Sevens, SevensError
from sevens_engine import describe

sevens = Sevens()  # It reads SEVENS_URL and SEVENS_API_KEY.
webhook = Webhook(os.environ["WEBHOOK_SECRET"])
JOIN_SECONDS = int(os.environ.get("JOIN_SECONDS", "60"))


def say(to: str | None, text: str) -> None:
    print(f"To {to}: {text}\n", end="", flush=True)


def on_message(message_id: str, room: str, user: str, text: str) -> None:
    """Each write has the message's id as its key, so a redelivery does nothing twice."""
    key, command = f"chat-message-{room}-{message_id}", text.split()[0]
    player = user if command in ("/play", "/pass") else None
    game = next(sevens.list_games(tag=room, user_id=player, finished=False), None)
    if command == "/start" and not game:
        sevens.create_game(
            seats=[{"open": True}] * 6,
            tag=room,
            auto_deal=True,
            start_after_seconds=JOIN_SECONDS,
            turn_seconds=3600,
            idempotency_key=key,
        )
        say(room, f"Say /join within {JOIN_SECONDS} s.")
    elif game and (command == "/join" or player):
        # A user who is already seated gets that seat again, so this also finds a player's seat.
        seat = sevens.host(game["id"]).join(name=user, user_id=user, idempotency_key=key)
        if player:
            seat.move(text.split()[-1].removeprefix("/"), idempotency_key=key)
        say(room, f"{user}: {text}")
    elif command in ("/start", "/join", "/play", "/pass"):
        say(user, "A game is already on." if game else "You have no game here. Say /start.")


def on_change(game: GameView) -> None:
    """A webhook has no hand in it, so the player's cards are read with the seat's token."""
    if game["winner"] is not None:
        say(game["tag"], describe(game).rstrip())
    elif (turn := game["turn"]) is not None:
        view = sevens.host(game["id"]).seat(turn).view()
        if view["version"] == game["version"]:  # Or else a later webhook is on its way.
            moves = [f"/play {card}" for card in view["legal_moves"]["cards"]] or ["/pass"]
            say(game["seats"][turn]["user_id"], f"{describe(view)}Your turn: {', '.join(moves)}")


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            on_change(webhook.verify(body, dict(self.headers))["data"])
            self.send_response_only(204)
        except WebhookVerificationError:
            self.send_response_only(401)
        self.end_headers()


if __name__ == "__main__":
    receiver = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", "8001"))), Receiver)
    Thread(target=receiver.serve_forever, daemon=True).start()
    for line in sys.stdin:
        if len(words := line.strip().split(maxsplit=2)) == 3:
            try:
                on_message(str(uuid4()), *words)
            except SevensError as error:
                say(words[1], error.detail)
