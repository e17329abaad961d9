"""A site with its own users and ranked games of Sevens. Its database has nothing about games."""

import os
import sqlite3
from contextlib import closing
from itertools import islice
from typing import Any

from flask import Flask, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue as Page
from werkzeug.security import check_password_hash, generate_password_hash

from sevens_client import GameView, Sevens, SevensError

app = Flask(__name__)
app.config.update(SECRET_KEY=os.environ["SITE_SECRET"], SESSION_COOKIE_SAMESITE="Lax")
sevens = Sevens()  # It reads SEVENS_URL and SEVENS_API_KEY.

SEASON = "season-1"
# A leaderboard makes a game ranked. Whoever is gone for a minute resigns.
OPTIONS: dict[str, Any] = {"leaderboard": SEASON, "absence_seconds": 60, "turn_seconds": 60}


def query(sql: str, *values: str) -> Any:
    """The first row that a statement gives, if any."""
    with closing(sqlite3.connect(os.environ["SITE_DATABASE"])) as database, database:
        return database.execute(sql, values).fetchone()


def find_user(name: str) -> tuple[str, str, str] | None:
    """A user's id, name and password hash."""
    row = query("SELECT id, name, hash FROM users WHERE name = ?", name)
    return (str(row[0]), row[1], row[2]) if row else None


def my_seat(game: GameView) -> Any:
    return next((seat for seat in game["seats"] if seat["user_id"] == session["user_id"]), None)


def my_games() -> list[GameView]:
    return [*sevens.list_games(user_id=session["user_id"], finished=False)]


def me() -> dict[str, Any]:
    return {"user_id": session["user_id"], "name": session["name"]}


query("""CREATE TABLE IF NOT EXISTS users (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE COLLATE NOCASE, hash TEXT)""")


@app.before_request
def require_user() -> Page | None:
    if request.method == "POST" and request.origin not in (None, request.host_url.rstrip("/")):
        abort(403)
    is_public = request.endpoint in ("sign_in", "static")
    return None if is_public or "user_id" in session else redirect(url_for("sign_in"))


@app.errorhandler(SevensError)
def explain(error: SevensError) -> Page:
    text = "That game is no longer there." if error.code == "game_not_found" else error.detail
    return render_template("base.html", problem=text), error.status or 503


@app.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> Page:
    """A name that nobody has becomes a new account."""
    name, password = request.form.get("name", "").strip(), request.form.get("password", "")
    if 0 < len(name) <= 40 and name.isprintable() and password:
        if not find_user(name):
            query(
                "INSERT OR IGNORE INTO users VALUES (NULL, ?, ?)",
                name,
                generate_password_hash(password),
            )
        if (user := find_user(name)) and check_password_hash(user[2], password):
            session.update(user_id=user[0], name=user[1])
            return redirect(url_for("lobby"))
        flash("That name is taken, and has another password.")
    elif request.method == "POST":
        flash("Give a name of up to 40 characters, and a password.")
    return render_template("sign-in.html")


@app.post("/sign-out")
def sign_out() -> Page:
    session.clear()
    return redirect(url_for("sign_in"))


@app.get("/")
def lobby() -> Page:
    return render_template(
        "lobby.html",
        games=[(game, my_seat(game)) for game in my_games()],
        stats=sevens.get_stats(session["user_id"]),
        results=[*islice(sevens.list_results(user_id=session["user_id"], page_size=10), 10)],
        leaders=[*islice(sevens.get_leaderboard(SEASON, page_size=10), 10)],
    )


@app.post("/queue")
def queue() -> Page:
    """A user who is already waiting gets the same seat again."""
    game = sevens.quick_match(players=2, auto_pass=True, **me(), **OPTIONS)
    return redirect(url_for("table", game_id=game.id))


@app.post("/challenge")
def challenge() -> Page:
    rival = find_user(request.form["name"].strip())
    if not rival or rival[0] == session["user_id"]:
        flash("No other player has that name.")
        return redirect(url_for("lobby"))
    for game in my_games():
        if any(seat["user_id"] == rival[0] for seat in game["seats"]):
            return redirect(url_for("table", game_id=game["id"]))
    seats: Any = [me(), {"user_id": rival[0], "name": rival[1], "reserved": True}]
    host = sevens.create_game(seats=seats, auto_deal=True, auto_pass=True, **OPTIONS)
    return redirect(url_for("table", game_id=host.id))


@app.post("/games/<game_id>/<any(accept, cancel):answer>")
def respond(game_id: str, answer: str) -> Page:
    host = sevens.host(game_id)
    if not my_seat(game := host.view()):
        abort(403)
    if answer == "accept":
        host.join(**me())
    elif game["status"] == "waiting":
        host.delete()
        return redirect(url_for("lobby"))
    return redirect(url_for("table", game_id=game_id))


@app.get("/games/<game_id>")
def table(game_id: str) -> Page:
    """The page gets this user's own token, and never the host's. With none, it watches."""
    host = sevens.host(game_id)
    seat = my_seat(host.view())
    token = seat and host.seat_tokens[seat["seat"]]
    return render_template("game.html", url=sevens.url, game_id=game_id, seat=seat, token=token)
