"""Uses every method of the Python client, sync and async. A release's own Python runs it."""

import asyncio
import inspect
import sys

import sevens_client
from sevens_client import AsyncSevens, Conflict, NotFound, Sevens, Unauthorized
from sevens_client.generated import AuthenticatedClient, Client
from sevens_client.generated.api.events import get_record, list_events
from sevens_client.generated.api.games import create_game
from sevens_client.generated.api.moves import play_card
from sevens_client.generated.models import NewGame, PlayRequest


def bot(view):
    return next(iter(view["legal_moves"]["cards"]), "pass")


async def call(result):
    """The result of a method of either client."""
    if inspect.isasyncgen(result):
        return [item async for item in result]
    if inspect.isgenerator(result):
        return list(result)
    return await result if inspect.isawaitable(result) else result


async def refusal(kind, method, *arguments):
    try:
        await call(method(*arguments))
    except kind as error:
        return error.code
    raise AssertionError(f"{method.__name__} was not refused")


async def use(sevens):
    seats = [{"name": "North"}, {"open": True}, {"bot": "expert"}]
    rules = {"hands_to_win": 2, "voluntary_passes": 1}
    game = await call(sevens.create_game(seats=seats, rules=rules, metadata={"room": "1"}))
    guest = await call(sevens.join(game.id, name="East"))
    assert (await call(guest.wait(timeout=5)))["you"] == 1
    assert await refusal(Conflict, guest.play, "7D") == "no_hand_in_play"
    assert (await call(game.deal()))["status"] == "playing"
    assert (await call(game.legal_moves()))["turn"] in (0, 1)

    revoked = game.seat(0)
    await call(game.update_seat(0, new_token=True))
    assert await refusal(Unauthorized, revoked.view) == "invalid_token"
    await call(game.update_seat(0, bot="heuristic"))
    end = await call(guest.run(bot))
    assert end["status"] == "finished"
    events = await call(game.events())
    assert len(events) == end["version"]
    assert await call(game.stream()) == events
    assert len((await call(game.record()))["hands"]) == end["hand_number"]
    again = await call(guest.rematch())
    assert (await call(again.view()))["seats"][again.you]["name"] == "East"
    await call(game.delete())
    assert await refusal(NotFound, game.view) == "game_not_found"

    games = [await call(sevens.create_game(seed=42, auto_deal=True)) for _ in range(3)]
    await call(sevens.make_moves(dict.fromkeys(games, "7D")))
    for game in games:
        assert (await call(game.pass_turn()))["moves"] == ["7D", "pass"]


async def main(url):
    with Sevens(url) as sevens:
        await use(sevens)
    async with AsyncSevens(url) as sevens:
        await use(sevens)
    with Client(url) as anyone:
        created = create_game.sync(client=anyone, body=NewGame(auto_deal=True))
    with AuthenticatedClient(url, created.host_token) as host:
        assert play_card.sync(created.game.id, client=host, body=PlayRequest("7D")).moves == ["7D"]
        assert len(list_events.sync(created.game.id, client=host).events) == 2
        assert get_record.sync(created.game.id, client=host).hands == []
    print(sevens_client.__file__)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
