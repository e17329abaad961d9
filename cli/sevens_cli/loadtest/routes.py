"""The routes that a load test calls, as its reports name them."""

from typing import NamedTuple


class Route(NamedTuple):
    method: str
    path: str

    @property
    def waits(self) -> bool:
        """Whether the service holds the answer until the client's turn."""
        return self.path.endswith("?wait")

    def waiting(self) -> "Route":
        return Route(self.method, f"{self.path}?wait")


CREATE = Route("POST", "/v1/games")
GET_GAME = Route("GET", "/v1/games/{game_id}")
WAIT = GET_GAME.waiting()
PLAY = Route("POST", "/v1/games/{game_id}/play")
PASS = Route("POST", "/v1/games/{game_id}/pass")
RECORD = Route("GET", "/v1/games/{game_id}/record")
BATCH = Route("POST", "/v1/moves")
