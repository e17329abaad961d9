"""Takes a user out of one game. Its log cannot change, so their names are hidden as it is read."""

from sevens_engine import Occupant
from sevens_engine.events import Event
from sevens_service.games import tokens
from sevens_service.games.game import Game
from sevens_service.games.roster import Holder, Roster


def erase_user(game: Game, user_id: str) -> bool:
    """Forget a user's id and names, with no event. Says whether the game had any.

    Another user of the same name keeps it, except in the events so far.
    """
    if not (names := {alias.name for alias in game.aliases() if alias.user_id == user_id}):
        return False

    def erased(holder: Holder) -> Holder:
        is_theirs = holder.user_id == user_id or (not holder.user_id and holder.name in names)
        return Holder(None, None, holder.bot) if is_theirs else holder

    for seat, (occupant, person) in enumerate(zip(game.occupants, game.people, strict=True)):
        holder = erased(Holder(person.user_id, occupant.name, occupant.bot))
        game.occupants[seat] = occupant._replace(name=holder.name)
        game.people[seat] = person._replace(user_id=holder.user_id)
    roster = game.roster
    hidden = {_digest(game, name): game.version for name in names if name}
    game.roster = Roster(
        tuple(each._replace(holder=erased(each.holder)) for each in roster.leavers),
        tuple(alias for alias in roster.aliases if alias.user_id != user_id),
        tuple((dict(roster.erased_names) | hidden).items()),
    )
    game.presence_changes += 1  # A new version would make the players' moves stale.
    return True


def hide_erased_names(game: Game, event: Event) -> None:
    """Take out of one of a game's events any name that has been erased since it happened."""

    def as_shown(occupant: Occupant) -> Occupant:
        last_seq = dict(game.roster.erased_names).get(_digest(game, occupant.name or ""), 0)
        return occupant._replace(name=None) if event.seq <= last_seq else occupant

    event.occupant = event.occupant and as_shown(event.occupant)
    event.replaced = event.replaced and [*map(as_shown, event.replaced)]


def _digest(game: Game, name: str) -> bytes:
    return tokens.derive(game.secret, f"name:{name}", 8)
